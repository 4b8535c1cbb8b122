/* What can change between two utterances. */
#include "recognizer.h"

gr_decoder *gr_begin_change(gr_recognizer *recognizer, bool arguments_are_sound,
                            gr_status *status) {
    if ((recognizer == NULL) || !arguments_are_sound) {
        *status = GR_ERROR_ARGUMENT;
        return NULL;
    }
    if (gr_is_listening(recognizer)) {
        *status = GR_ERROR_ORDER;
        return NULL;
    }
    gr_cancel(recognizer); /* the last results refer to the old settings */
    *status = GR_OK;
    return &recognizer->decoder;
}

gr_decoder *gr_begin_method(gr_recognizer *recognizer, const void *memory, size_t size,
                            size_t needed, gr_status *status) {
    gr_decoder *decoder = gr_begin_change(recognizer, (memory != NULL) && (needed > 0U), status);
    if ((decoder != NULL) && (size < needed)) {
        *status = GR_ERROR_MEMORY;
        return NULL;
    }
    return decoder;
}

gr_decoder *gr_begin_list_method(gr_recognizer *recognizer, const void *memory, size_t size,
                                 size_t needed, gr_status *status) {
    gr_decoder *decoder = gr_begin_method(recognizer, memory, size, needed, status);
    if ((decoder != NULL) && (decoder->names.count == 0U)) {
        *status = GR_ERROR_ORDER;
        return NULL;
    }
    return decoder;
}

gr_status gr_set_sample_rate(gr_recognizer *recognizer, uint32_t hertz) {
    const bool is_known = (hertz == 8000U) || (hertz == 16000U) || (hertz == 48000U);
    gr_status status = GR_OK;
    if (gr_begin_change(recognizer, is_known, &status) != NULL) {
        recognizer->sample_rate = hertz;
        recognizer->resample =
            (hertz == 16000U) ? NULL : ((hertz == 8000U) ? gr_resample_8k : gr_resample_48k);
    }
    return status;
}

gr_status gr_use_lists(gr_recognizer *recognizer, const gr_list *lists, uint32_t count) {
    gr_status status = GR_OK;
    gr_decoder *decoder = gr_begin_change(recognizer, gr_lists_are_sound(lists, count), &status);
    if (decoder != NULL) {
        status = gr_name_graph_use(&decoder->names, lists, count, decoder->alphabet);
        if (status == GR_OK) {
            decoder->method = (count > 0U) ? gr_tree_method() : NULL;
            decoder->filter = NULL;
        }
    }
    return status;
}

gr_status gr_prefer_group(gr_recognizer *recognizer, uint32_t list, uint32_t group,
                          uint32_t penalty) {
    const bool is_sound = (recognizer != NULL) &&
                          gr_preference_is_sound(&recognizer->decoder.names, list, group, penalty);
    gr_status status = GR_OK;
    gr_decoder *decoder = gr_begin_change(recognizer, is_sound, &status);
    if (decoder != NULL) {
        gr_list_prefer(&decoder->names.lists[list], group, penalty);
    }
    return status;
}
