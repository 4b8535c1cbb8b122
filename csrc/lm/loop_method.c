#include "lm/loop_method.h"

#include "recognizer.h"

void gr_loop_method_start(gr_decoder *decoder) {
    gr_loop_start(decoder->state, &decoder->search);
}

void gr_loop_method_heard(gr_decoder *decoder, gr_text *labels) {
    (void)gr_loop_chain(decoder->state, &decoder->search, decoder->has_ended, labels);
}

size_t gr_loop_size(const gr_recognizer *recognizer) {
    if (recognizer == NULL) {
        return 0U;
    }
    const gr_loop_settings any = gr_default_loop(NULL);
    gr_loop trial;
    gr_arena arena = gr_arena_at(NULL);
    (void)gr_arena_take(&arena, sizeof trial);
    gr_loop_init(&trial, &any, &recognizer->decoder.search, &arena);
    return arena.used;
}

gr_status gr_use_loop(gr_recognizer *recognizer, void *memory, size_t size,
                      const gr_loop_settings *settings) {
    static const gr_method method = {gr_loop_method_start, gr_decoder_step_search, gr_decoder_rest,
                                     NULL, gr_loop_method_heard};
    gr_status status = GR_OK;
    gr_decoder *decoder =
        gr_begin_method(recognizer, memory, size, gr_loop_size(recognizer), &status);
    if (decoder == NULL) {
        return status;
    }
    status = gr_loop_check(settings, decoder->alphabet);
    if (status == GR_OK) {
        gr_arena arena = gr_arena_at(memory);
        gr_loop *loop = gr_arena_take(&arena, sizeof *loop);
        gr_loop_init(loop, settings, &decoder->search, &arena);
        decoder->method = &method;
        decoder->state = loop;
    }
    return status;
}
