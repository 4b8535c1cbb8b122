/* The grapheme loop as a method of its own. */
#include "recognizer.h"
#include "search/grapheme_loop.h"

typedef struct {
    gr_loop loop;
    bool has_ended;
} loop_method;

static void start(gr_decoder *decoder) {
    loop_method *self = decoder->state;
    self->has_ended = false;
    gr_loop_start(&self->loop, &decoder->search);
}

static void finish(gr_decoder *decoder) {
    loop_method *self = decoder->state;
    self->has_ended = true;
}

static void claim_nothing(gr_decoder *decoder, gr_claim *claim) {
    (void)decoder;
    (void)claim;
}

static void heard(gr_decoder *decoder, gr_text *labels) {
    const loop_method *self = decoder->state;
    (void)gr_loop_chain(&self->loop, &decoder->search, self->has_ended, labels);
}

size_t gr_loop_size(const gr_recognizer *recognizer) {
    if (recognizer == NULL) {
        return 0U;
    }
    const gr_loop_settings any = gr_default_loop(NULL);
    gr_loop trial;
    gr_arena arena = gr_arena_at(NULL);
    (void)gr_arena_take(&arena, sizeof(loop_method));
    gr_loop_init(&trial, &any, &recognizer->decoder.search, &arena);
    return arena.used;
}

gr_status gr_use_loop(gr_recognizer *recognizer, void *memory, size_t size,
                      const gr_loop_settings *settings) {
    static const gr_method method = {start, gr_decoder_step_search, finish, claim_nothing, heard};
    gr_status status = GR_OK;
    gr_decoder *decoder = gr_begin_change(recognizer, memory != NULL, &status);
    if (status == GR_OK) {
        status = (size < gr_loop_size(recognizer)) ? GR_ERROR_MEMORY
                                                   : gr_loop_check(settings, decoder->alphabet);
    }
    if (status == GR_OK) {
        gr_arena arena = gr_arena_at(memory);
        loop_method *self = gr_arena_take(&arena, sizeof *self);
        gr_loop_init(&self->loop, settings, &decoder->search, &arena);
        decoder->method = &method;
        decoder->state = self;
    }
    return status;
}
