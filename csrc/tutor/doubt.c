#include "tutor/doubt.h"

#include "decide/classifier.h"

#define WORDS_AROUND 10U
#define LARGEST_GAP (40 * GR_NAT)
#define LARGEST_COST (100 * GR_NAT)
#define GAP_IF_BROKEN (4 * GR_NAT) /* for each grapheme */

/* By how much a word's gap exceeds the reader's usual one. */
#define LEAST_SLIP (5 * GR_NAT)
#define SURE_SLIP (16 * GR_NAT)

typedef struct {
    int32_t gap;
    int32_t frames;
    int32_t graphemes;
} sums;

int32_t gr_blur_of(const gr_units *units, const gr_costs *costs) {
    int16_t plain[GR_MAX_GRAPHEMES + 1U];
    int32_t least = INT16_MAX;
    for (size_t grapheme = 0U; grapheme < units->contexts; grapheme++) {
        size_t unit = units->first_units[grapheme];
        while (((unit + 1U) < units->first_units[grapheme + 1U]) &&
               (costs->units[unit] > costs->best_unit[grapheme])) {
            unit++;
        }
        const int32_t cost = costs->units[unit] - units->biases[unit];
        plain[grapheme] = (int16_t)gr_clamp(cost, -LARGEST_COST, LARGEST_COST);
        least = gr_min(least, plain[grapheme]);
    }
    uint32_t sum_q16 = 0U;
    for (size_t grapheme = 0U; grapheme < units->contexts; grapheme++) {
        sum_q16 += gr_probability_q16(plain[grapheme] - least);
    }
    return -gr_cost_of(sum_q16);
}

static int32_t gap_of(const gr_word_mark *mark) {
    const int32_t more = mark->is_whole ? 0 : (GAP_IF_BROKEN * mark->graphemes);
    return gr_min(gr_min(mark->gap, LARGEST_GAP) + more, LARGEST_GAP);
}

static sums around(const gr_word_mark *marks, uint32_t count, uint32_t word) {
    sums all = {0, 0, 0};
    for (uint32_t at = (word > WORDS_AROUND) ? (word - WORDS_AROUND) : 0U;
         (at <= (word + WORDS_AROUND)) && (at < count); at++) {
        if (marks[at].tries > 0U) {
            all.gap += gap_of(&marks[at]);
            all.frames += marks[at].frames;
            all.graphemes += marks[at].graphemes;
        }
    }
    return all;
}

void gr_signs_of(const gr_word_mark *marks, uint32_t count, uint32_t word, int32_t *signs_q8) {
    const gr_word_mark *mark = &marks[word];
    const sums all = around(marks, count, word);
    signs_q8[GR_SIGN_GAP] = gr_log1p_q8(gap_of(mark), GR_NAT);
    signs_q8[GR_SIGN_GRAPHEMES] = gr_log1p_q8(mark->graphemes, 1);
    signs_q8[GR_SIGN_FRAMES] = gr_log1p_q8(mark->frames, 1);
    signs_q8[GR_SIGN_BLUR] = gr_log1p_q8(mark->blur, GR_NAT);
    signs_q8[GR_SIGN_READERS_GAP] = gr_log1p_q8(all.gap, GR_NAT * gr_max(all.graphemes, 1));
    signs_q8[GR_SIGN_READERS_FRAMES] = gr_log1p_q8(all.frames, gr_max(all.graphemes, 1));
}

/* A logistic regression on learners. `python -m benchmarks.reading --fit` fits one; these numbers,
 * from a network that knew its speakers less well, do better on held-out ones. */
static int32_t learnt_q15(const int32_t *signs_q8) {
    static const int16_t means_q8[GR_SIGN_COUNT] = {0};
    static const int16_t scales_q8[GR_SIGN_COUNT] = {256, 256, 256, 256, 256, 256};
    static const int16_t weights_q8[GR_SIGN_COUNT] = {459, 173, -16, -232, 554, 516};
    static const gr_classifier_terms terms = {-2733, 0U, 0U};
    const gr_classifier classifier = {GR_SIGN_COUNT, means_q8, scales_q8, weights_q8, &terms, NULL};
    return (int32_t)gr_classify_q15(&classifier, signs_q8);
}

/* The regression trusts a fluent reader, whose one slip stands out all the more. */
static int32_t slip_q15(const gr_word_mark *mark, sums all) {
    const int32_t others = all.graphemes - mark->graphemes;
    const int32_t usual = ((all.gap - gap_of(mark)) * mark->graphemes) / gr_max(others, 1);
    const int32_t slip = gr_clamp(gap_of(mark) - usual, LEAST_SLIP, SURE_SLIP);
    return ((slip - LEAST_SLIP) * GR_CERTAIN_Q15) / (SURE_SLIP - LEAST_SLIP);
}

uint16_t gr_doubt_q15(const gr_word_mark *marks, uint32_t count, uint32_t word) {
    if (!marks[word].is_whole) {
        return GR_CERTAIN_Q15;
    }
    int32_t signs_q8[GR_SIGN_COUNT];
    gr_signs_of(marks, count, word, signs_q8);
    return (uint16_t)gr_max(learnt_q15(signs_q8),
                            slip_q15(&marks[word], around(marks, count, word)));
}
