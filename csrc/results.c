/* What an utterance has come to. */
#include "recognizer.h"

#define ACCEPTED_Q15 16384U
#define WORTH_A_LIST_Q15 4096U
#define SURE_Q15 24576U /* enough to go ahead without the list */

static const gr_result *all_results(gr_recognizer *recognizer, uint32_t *count) {
    const gr_phase phase = gr_progress_of(recognizer).phase;
    *count = 0U;
    if ((phase != GR_HEARING) && (phase != GR_FINISHED) && (phase != GR_CUT_OFF)) {
        return NULL;
    }
    return gr_name_graph_results(&recognizer->names, &recognizer->search, count);
}

uint32_t gr_results(gr_recognizer *recognizer, gr_result *results, uint32_t capacity) {
    uint32_t count = 0U;
    const gr_result *best = all_results(recognizer, &count);
    if ((results == NULL) || (count == 0U)) {
        return 0U;
    }
    count = (count < capacity) ? count : capacity;
    (void)memcpy(results, best, count * sizeof *results);
    return count;
}

const gr_result *gr_judged_result(gr_recognizer *recognizer, int32_t *features_q8) {
    uint32_t count = 0U;
    const gr_result *best = all_results(recognizer, &count);
    if (count == 0U) {
        return NULL;
    }
    gr_features_of(&recognizer->evidence, &recognizer->names, &recognizer->search, best, count,
                   features_q8);
    return best;
}

gr_decision gr_decide(gr_recognizer *recognizer) {
    int32_t features_q8[GR_FEATURE_COUNT];
    const gr_result *best = gr_judged_result(recognizer, features_q8);
    if ((best == NULL) || (recognizer->evidence.heard_count == 0U)) {
        return (gr_decision){0U, false, GR_ASK_AGAIN};
    }
    const uint32_t confidence_q15 = gr_confidence_q15(recognizer->image, features_q8);
    const uint32_t same_sound_q15 = (uint32_t)features_q8[GR_FEATURE_STABILITY] << 7;
    gr_decision decision = {(uint16_t)confidence_q15, confidence_q15 >= ACCEPTED_Q15, GR_ASK_AGAIN};
    if (confidence_q15 >= WORTH_A_LIST_Q15) {
        /* Namesakes call for the list, unless their priors are tiny beside the first one's. */
        const bool stands_alone = (16U * best->probability_q15) >= (15U * same_sound_q15);
        decision.advice = (stands_alone && (confidence_q15 >= SURE_Q15)) ? GR_ACCEPT : GR_SHOW_LIST;
    }
    return decision;
}
