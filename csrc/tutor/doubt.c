#include "tutor/doubt.h"

#define AROUND 10U
#define LARGEST_GAP (60 * GR_NAT)

static int32_t log_q8(int32_t value, int32_t divisor) {
    return ((gr_log2_q8((uint32_t)(value + divisor)) - gr_log2_q8((uint32_t)divisor)) * 177) >> 8;
}

void gr_signs_of(const gr_word_mark *marks, uint32_t count, uint32_t word, int32_t *signs_q8) {
    const gr_word_mark *mark = &marks[word];
    (void)count;
    signs_q8[GR_SIGN_GAP] = log_q8(gr_min(mark->gap, LARGEST_GAP), GR_NAT);
    signs_q8[GR_SIGN_BROKEN] = mark->is_whole ? 0 : 256;
    signs_q8[GR_SIGN_GRAPHEMES] = 0;
    signs_q8[GR_SIGN_FRAMES] = 0;
    signs_q8[GR_SIGN_READER] = 0;
}

uint16_t gr_doubt_q15(const int32_t *signs_q8) {
    const int32_t logit = ((signs_q8[0] * 2) + (signs_q8[1] * 5) - (5 * 256)) / 4;
    const uint32_t odds_q16 = gr_probability_q16((logit < 0) ? -logit : logit);
    return (uint16_t)(((logit < 0) ? (odds_q16 << 15) : (uint32_t)(1UL << 31)) /
                      (65536U + odds_q16));
}
