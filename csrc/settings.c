/* What can change between two utterances. */
#include "recognizer.h"

#define MAX_GROUP_PENALTY 50U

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
    const bool is_sound = ((lists != NULL) || (count == 0U)) && (count <= (uint32_t)GR_MAX_LISTS);
    gr_status status = GR_OK;
    gr_decoder *decoder = gr_begin_change(recognizer, is_sound, &status);
    gr_name_graph names = {.count = count};
    for (size_t i = 0U; (status == GR_OK) && (i < count); i++) {
        status = gr_list_activate(&names.lists[i], &lists[i], decoder->alphabet);
    }
    if (status == GR_OK) {
        decoder->names = names;
        decoder->method = (count > 0U) ? gr_tree_method() : NULL;
    }
    return status;
}

gr_status gr_prefer_group(gr_recognizer *recognizer, uint32_t list, uint32_t group,
                          uint32_t penalty) {
    const bool is_sound = (recognizer != NULL) && (list < recognizer->decoder.names.count) &&
                          (group < recognizer->decoder.names.lists[list].list.group_count) &&
                          ((penalty <= MAX_GROUP_PENALTY) || (penalty == (uint32_t)GR_ONLY));
    gr_status status = GR_OK;
    gr_decoder *decoder = gr_begin_change(recognizer, is_sound, &status);
    if (decoder != NULL) {
        gr_active_list *active = &decoder->names.lists[list];
        active->mask = gr_list_group_mask(&active->list, group);
        active->penalty = penalty;
    }
    return status;
}
