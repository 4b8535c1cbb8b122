#include "tutor/doubt.h"

#include "decide/classifier.h"

#define WORDS_AROUND 10U
#define LARGEST_GAP (40 * GR_NAT)
#define GAP_IF_BROKEN (4 * GR_NAT) /* for each grapheme */

static int32_t log_q8(int32_t value, int32_t divisor) {
    return ((gr_log2_q8((uint32_t)(value + divisor)) - gr_log2_q8((uint32_t)divisor)) * 177) >> 8;
}

static int32_t gap_of(const gr_word_mark *mark) {
    const int32_t more = mark->is_whole ? 0 : (GAP_IF_BROKEN * mark->graphemes);
    return gr_min(gr_min(mark->gap, LARGEST_GAP) + more, LARGEST_GAP);
}

void gr_signs_of(const gr_word_mark *marks, uint32_t count, uint32_t word, int32_t *signs_q8) {
    int32_t gap = 0;
    int32_t frames = 0;
    int32_t graphemes = 0;
    for (uint32_t at = (word > WORDS_AROUND) ? (word - WORDS_AROUND) : 0U;
         (at <= (word + WORDS_AROUND)) && (at < count); at++) {
        if (marks[at].tries > 0U) {
            gap += gap_of(&marks[at]);
            frames += marks[at].frames;
            graphemes += marks[at].graphemes;
        }
    }
    const gr_word_mark *mark = &marks[word];
    signs_q8[GR_SIGN_GAP] = log_q8(gap_of(mark), GR_NAT);
    signs_q8[GR_SIGN_GRAPHEMES] = log_q8(mark->graphemes, 1);
    signs_q8[GR_SIGN_FRAMES] = log_q8(mark->frames, 1);
    signs_q8[GR_SIGN_BLUR] = log_q8(mark->blur, GR_NAT);
    signs_q8[GR_SIGN_READERS_GAP] = log_q8(gap, GR_NAT * gr_max(graphemes, 1));
    signs_q8[GR_SIGN_READERS_FRAMES] = log_q8(frames, gr_max(graphemes, 1));
}

/* A logistic regression; `python -m benchmarks.reading --fit` gives the numbers. */
uint16_t gr_doubt_q15(const int32_t *signs_q8) {
    static const int16_t means_q8[GR_SIGN_COUNT] = {0};
    static const int16_t scales_q8[GR_SIGN_COUNT] = {256, 256, 256, 256, 256, 256};
    static const int16_t weights_q8[GR_SIGN_COUNT] = {469, 14, 150, -263, 450, 520};
    static const gr_classifier_terms terms = {-2899, 0U, 0U};
    const gr_classifier classifier = {GR_SIGN_COUNT, means_q8, scales_q8, weights_q8, &terms, NULL};
    return (uint16_t)gr_classify_q15(&classifier, signs_q8);
}
