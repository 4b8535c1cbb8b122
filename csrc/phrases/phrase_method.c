#include "phrases/phrase_method.h"

static void start_phrase(gr_decoder *decoder) {
    gr_phrases *self = decoder->state;
    gr_phrase_graph_start(&self->graph, &decoder->search, &decoder->costs);
}

static void step_phrase(gr_decoder *decoder) {
    gr_phrases *self = decoder->state;
    gr_phrase_graph_step(&self->graph, &decoder->search);
}

static void take_preferred_groups(gr_phrase_graph *graph, const gr_name_graph *names) {
    for (size_t slot = 0U; slot < graph->automaton.slot_count; slot++) {
        for (size_t i = 0U; i < names->count; i++) {
            if (graph->slots.at[slot].names.list.image == names->lists[i].list.image) {
                graph->slots.at[slot].names = names->lists[i];
            }
        }
    }
}

size_t gr_phrases_size(void) {
    gr_trace traces[2];
    gr_arena arena = gr_arena_at(NULL);
    (void)gr_arena_take(&arena, sizeof(gr_phrases));
    gr_phrase_traces_init(&traces[0], &traces[1], &arena);
    return arena.used;
}

gr_status gr_use_phrases(gr_recognizer *recognizer, void *memory, size_t size,
                         const gr_grammar *grammar, const gr_slot *slots) {
    static const gr_method phrases = {start_phrase, step_phrase, gr_decoder_complete_search,
                                      gr_phrases_claim, NULL};
    gr_status status = GR_OK;
    const size_t needed = (grammar != NULL) ? gr_phrases_size() : 0U;
    gr_decoder *decoder = gr_begin_method(recognizer, memory, size, needed, &status);
    if (decoder == NULL) {
        return status;
    }
    gr_arena arena = gr_arena_at(memory);
    gr_phrases *self = gr_arena_take(&arena, sizeof *self);
    gr_phrase_traces_init(&self->graph.meanings, &self->graph.steps, &arena);
    status = gr_phrase_graph_bind(&self->graph, grammar, slots, decoder->alphabet);
    if (status == GR_OK) {
        take_preferred_groups(&self->graph, &decoder->names);
    }
    /* The memory may have held the last method's state, so after a failure there is none. */
    decoder->method = (status == GR_OK) ? &phrases : NULL;
    decoder->state = self;
    return status;
}
