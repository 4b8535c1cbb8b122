/* What an utterance has come to. */
#include "recognizer.h"

gr_decoder *gr_decoder_with_results(gr_recognizer *recognizer) {
    const gr_phase phase = gr_progress_of(recognizer).phase;
    const bool has_any = (phase == GR_HEARING) || (phase == GR_FINISHED) || (phase == GR_CUT_OFF);
    return has_any ? &recognizer->decoder : NULL;
}

uint32_t gr_results(gr_recognizer *recognizer, gr_result *results, uint32_t capacity) {
    gr_decoder *decoder = gr_decoder_with_results(recognizer);
    if ((decoder == NULL) || (results == NULL)) {
        return 0U;
    }
    const gr_claim *claim = gr_decoder_claim(decoder);
    const uint32_t count = (claim->count < capacity) ? claim->count : capacity;
    if (count > 0U) {
        (void)memcpy(results, claim->results, count * sizeof *results);
    }
    return count;
}

gr_decision gr_decide(gr_recognizer *recognizer) {
    gr_decoder *decoder = gr_decoder_with_results(recognizer);
    if (decoder == NULL) {
        return (gr_decision){0U, false, GR_ASK_AGAIN};
    }
    return gr_judge(decoder->image, &decoder->evidence, gr_decoder_claim(decoder));
}

gr_status gr_heard(gr_recognizer *recognizer, char *text, size_t capacity) {
    if ((recognizer == NULL) || (text == NULL) || (capacity == 0U)) {
        return GR_ERROR_ARGUMENT;
    }
    gr_text labels;
    labels.length = 0U;
    gr_decoder *decoder = gr_decoder_with_results(recognizer);
    if (decoder != NULL) {
        gr_decoder_heard(decoder, &labels);
    }
    return gr_labels_write(recognizer->decoder.alphabet, (gr_bytes){labels.codes, labels.length},
                           text, capacity);
}
