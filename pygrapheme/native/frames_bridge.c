#include "frames_bridge.h"

#include <stdlib.h>

#include "recognizer.h"
#include "search/trace.h"

#define BY_GRAPHEME ((size_t)GR_MAX_GRAPHEMES + 1)

uint32_t bridge_frame_size(const gr_recognizer *recognizer) {
    return recognizer->decoder.units.header->unit_count + (2 * BY_GRAPHEME);
}

typedef struct {
    int16_t *next;
    uint32_t room;
} recording;

static void keep_frame(gr_decoder *decoder) {
    recording *kept = decoder->state;
    const size_t units = decoder->units.header->unit_count;
    if (kept->room > 0) {
        memcpy(kept->next, decoder->costs.units, units * sizeof(int16_t));
        memcpy(&kept->next[units], decoder->costs.best_unit, BY_GRAPHEME * sizeof(int16_t));
        memcpy(&kept->next[units + BY_GRAPHEME], decoder->costs.context_free,
               BY_GRAPHEME * sizeof(int16_t));
        kept->next += units + (2 * BY_GRAPHEME);
        kept->room--;
    }
}

static void load_frame(gr_recognizer *recognizer, const int16_t *frames, size_t index) {
    gr_costs *costs = &recognizer->decoder.costs;
    const size_t units = recognizer->decoder.units.header->unit_count;
    const int16_t *frame = &frames[index * bridge_frame_size(recognizer)];
    memcpy(costs->units, frame, units * sizeof *frame);
    memcpy(costs->best_unit, &frame[units], sizeof costs->best_unit);
    memcpy(costs->context_free, &frame[units + BY_GRAPHEME], sizeof costs->context_free);
}

uint32_t bridge_record(gr_recognizer *recognizer, const int16_t *pcm, size_t count, int16_t *frames,
                       uint32_t capacity) {
    static const gr_method recorder = {gr_decoder_rest, keep_frame, gr_decoder_rest, NULL, NULL};
    gr_decoder *decoder = &recognizer->decoder;
    const gr_decoder before = *decoder;
    recording kept = {frames, capacity};
    decoder->method = &recorder;
    decoder->state = &kept;
    decoder->filter = NULL;
    gr_start(recognizer, NULL);
    gr_feed(recognizer, pcm, count, NULL);
    gr_finish(recognizer);
    gr_cancel(recognizer);
    *decoder = before;
    return capacity - kept.room;
}

gr_status bridge_replay(gr_recognizer *recognizer, const int16_t *frames, uint32_t count,
                        int32_t *cutoffs) {
    gr_decoder *decoder = &recognizer->decoder;
    const gr_status status = gr_start(recognizer, NULL);
    if (status == GR_OK) {
        for (size_t frame = 0; frame < count; frame++) {
            load_frame(recognizer, frames, frame);
            gr_decoder_frame(decoder);
            cutoffs[frame] = decoder->search.offset + decoder->search.cutoff;
        }
        gr_decoder_finish(decoder);
        recognizer->progress.phase = GR_FINISHED;
    }
    return status;
}

/* A position counts the labels passed, and a link says in which frame one was entered. */
typedef struct {
    const uint8_t *labels;
    uint32_t length;
    uint32_t frame;
    gr_trace trace;
} form_graph;

static uint32_t next_label(void *graph, gr_state state, gr_arc *arcs) {
    form_graph *form = graph;
    if ((state.position == form->length) ||
        !gr_trace_extend(&form->trace, &state.history, form->frame)) {
        return 0;
    }
    arcs[0] = (gr_arc){{state.position + 1, state.history}, 0, form->labels[state.position]};
    return 1;
}

static bool follow(gr_recognizer *recognizer, form_graph *form, const int16_t *frames,
                   uint32_t count, int32_t *said, int32_t *costs, int32_t *by_position) {
    gr_viterbi search = recognizer->decoder.search;
    const size_t positions = form->length + 1;
    search.graph =
        (gr_graph){.arcs_from = next_label, .graph = form, .carried = gr_trace_mask(&form->trace)};
    search.beam = GR_MAX_BEAM * GR_NAT;
    gr_viterbi_reset(&search);
    gr_viterbi_add_start(&search, (gr_state){0, 0});
    uint32_t link = GR_ROOT_LINK;
    for (form->frame = 0; form->frame < count; form->frame++) {
        load_frame(recognizer, frames, form->frame);
        gr_viterbi_step(&search, &recognizer->decoder.costs);
        gr_trace_collect(&form->trace, &search);
        link = GR_ROOT_LINK;
        for (const gr_token *token = search.tokens; token < &search.tokens[search.count]; token++) {
            by_position[(form->frame * positions) + token->state.position] =
                search.offset + gr_token_cost(token);
            if (gr_token_is_final(&search, token)) {
                link = gr_trace_link_of(&form->trace, token->state.history);
            }
        }
    }
    const bool reached_the_end = link != GR_ROOT_LINK;
    uint32_t position = form->length;
    for (uint32_t frame = count; reached_the_end && (frame-- > 0);) {
        for (; (link != GR_ROOT_LINK) && (form->trace.whats[link] > frame); position--) {
            link = form->trace.previous[link];
        }
        said[frame] = gr_max((int32_t)position - 1, 0); /* a token is one label ahead */
        costs[frame] = by_position[(frame * positions) + position];
    }
    return reached_the_end;
}

bool bridge_align(gr_recognizer *recognizer, const int16_t *frames, uint32_t count,
                  const uint8_t *labels, uint32_t length, int32_t *said, int32_t *costs) {
    const uint32_t link_bits = 15;
    form_graph form = {.labels = labels, .length = length};
    gr_arena arena = gr_arena_at(NULL);
    gr_trace_init(&form.trace, link_bits, &arena);
    void *memory = malloc(arena.used);
    int32_t *by_position = calloc(((size_t)count * (length + 1)) + 1, sizeof *by_position);
    bool found = false;
    gr_cancel(recognizer);
    if ((memory != NULL) && (by_position != NULL)) {
        arena = gr_arena_at(memory);
        gr_trace_init(&form.trace, link_bits, &arena);
        gr_trace_reset(&form.trace);
        found = follow(recognizer, &form, frames, count, said, costs, by_position);
    }
    free(memory);
    free(by_position);
    return found;
}
