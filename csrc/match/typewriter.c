#include "grapheme/typewriter.h"

#include "lm/loop_method.h"
#include "match/mapper.h"
#include "recognizer.h"

typedef struct {
    gr_loop loop; /* first, as lm/loop_method.h wants it */
    gr_distance distance;
    uint32_t results;
} typewriter;

static void claim_nearest(gr_decoder *decoder, gr_claim *claim) {
    typewriter *self = decoder->state;
    gr_distance *distance = &self->distance;
    gr_text chain;
    const int32_t cost = gr_loop_chain(&self->loop, &decoder->search, decoder->has_ended, &chain);
    const uint32_t length =
        (chain.length < distance->max_slots) ? chain.length : distance->max_slots;
    const gr_edits edits = gr_chain_edits(decoder->image);
    gr_ranking best = {(void *)decoder->search.movers, self->results, 0U};
    (void)gr_distance_to_chain(distance, &edits, (gr_bytes){chain.codes, length});
    gr_distance_search(distance, &decoder->names, 0, &best);
    gr_ranking_close(&best, 0);
    gr_decoder_claim_names(decoder, best, claim);
    claim->classifier = GR_TAG('C', 'N', 'F', 'T');
    if (best.count > 0U) {
        /* The name is as far from the free loop as its chain is, n-gram and all, plus its edits. */
        claim->shortfall =
            best.results[0].cost - best.results[0].prior - (distance->offset * GR_EDIT_STEP);
        claim->gap =
            (int32_t)(((uint32_t)cost - decoder->evidence.loop_cost) + (uint32_t)claim->shortfall);
    }
}

gr_typewriter_settings gr_default_typewriter(const gr_ngram *ngram) {
    return (gr_typewriter_settings){gr_default_loop(ngram), 10U, 63U};
}

static typewriter *lay_out_typewriter(const gr_decoder *decoder,
                                      const gr_typewriter_settings *settings, gr_arena *arena) {
    const gr_mapper_config mapping = {.max_slots = settings->longest_chain};
    typewriter made = {.results = settings->results};
    typewriter *placed = gr_arena_take(arena, sizeof made);
    gr_loop_init(&made.loop, &settings->loop, &decoder->search, arena);
    gr_distance_init(&made.distance, decoder->units.contexts, &mapping, arena);
    if (placed != NULL) {
        *placed = made;
    }
    return placed;
}

size_t gr_typewriter_size(const gr_recognizer *recognizer, const gr_typewriter_settings *settings) {
    if ((recognizer == NULL) || (settings == NULL) ||
        ((settings->results - 1U) >= (uint32_t)GR_MAX_RESULTS) ||
        ((settings->longest_chain - 1U) >= (uint32_t)GR_MAX_SLOTS)) {
        return 0U;
    }
    gr_arena arena = gr_arena_at(NULL);
    (void)lay_out_typewriter(&recognizer->decoder, settings, &arena);
    return arena.used;
}

gr_status gr_use_typewriter(gr_recognizer *recognizer, void *memory, size_t size,
                            const gr_typewriter_settings *settings) {
    static const gr_method method = {gr_loop_method_start, gr_decoder_step_search, gr_decoder_rest,
                                     claim_nearest, gr_loop_method_heard};
    gr_status status = GR_OK;
    gr_decoder *decoder = gr_begin_method(recognizer, memory, size,
                                          gr_typewriter_size(recognizer, settings), &status);
    if (decoder == NULL) {
        return status;
    }
    status = gr_loop_check(&settings->loop, decoder->alphabet);
    if (status == GR_OK) {
        gr_arena arena = gr_arena_at(memory);
        decoder->state = lay_out_typewriter(decoder, settings, &arena);
        decoder->method = &method;
    }
    return status;
}
