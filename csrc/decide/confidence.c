#include "decide/confidence.h"

#define MOST_FRAMES 10000 /* keeps the sums within 32 bits */
#define LARGEST_STANDARD_Q8 (8 * 256)

void gr_evidence_add(gr_evidence *evidence, const gr_costs *costs, const gr_viterbi *search) {
    int32_t least = costs->best_unit[GR_BLANK];
    uint32_t likeliest = GR_BLANK;
    for (uint32_t grapheme = 1U; grapheme < search->units->contexts; grapheme++) {
        least = gr_min(least, costs->best_unit[grapheme]);
        if (costs->context_free[grapheme] < costs->context_free[likeliest]) {
            likeliest = grapheme;
        }
    }
    evidence->loop_cost += (uint32_t)least;
    const bool is_new = (likeliest != GR_BLANK) && (likeliest != evidence->last_heard);
    evidence->last_heard = likeliest;
    if ((is_new || (evidence->heard_count > 0U)) && (evidence->running.frames < MOST_FRAMES)) {
        evidence->running.frames++;
        evidence->running.tokens += (int32_t)search->count;
        evidence->running.doubt += costs->context_free[likeliest];
        if (is_new) {
            evidence->heard_count++;
            evidence->spoken = evidence->running;
        }
    }
}

/* ln(1 + value / divisor). */
static int32_t log_q8(int32_t value, int32_t divisor) {
    const uint32_t sum = (uint32_t)gr_max(value, 0) + (uint32_t)divisor;
    return ((gr_log2_q8(sum) - gr_log2_q8((uint32_t)divisor)) * 177) >> 8;
}

static int32_t acoustic_cost(const gr_result *result) {
    return (int32_t)((uint32_t)result->cost - result->prior);
}

static int32_t difference(int32_t a, uint32_t b) {
    return (int32_t)((uint32_t)a - b);
}

void gr_features_of(const gr_evidence *evidence, const gr_name_graph *names,
                    const gr_viterbi *search, const gr_result *results, uint32_t count,
                    int32_t *features_q8) {
    gr_text labels;
    (void)gr_tree_path(&names->lists[results[0].list].tree, results[0].handle, &labels);
    int32_t graphemes = 0;
    for (size_t i = 0U; i < labels.length; i++) {
        graphemes += gr_is_letter(labels.codes[i]) ? 1 : 0;
    }
    graphemes = gr_max(graphemes, 1);
    int32_t stability_q15 = 0;
    int32_t drop = search->beam;
    for (size_t i = 0U; i < count; i++) {
        if (acoustic_cost(&results[i]) == acoustic_cost(results)) {
            stability_q15 += results[i].probability_q15;
        } else {
            drop = gr_min(drop, difference(results[i].cost, (uint32_t)results[0].cost));
        }
    }
    int32_t list_size = 0;
    for (size_t i = 0U; i < names->count; i++) {
        const gr_active_list *active = &names->lists[i];
        const bool limited = active->penalty == (uint32_t)GR_ONLY;
        list_size += (int32_t)(limited ? active->mask.count : active->list.name_count);
    }
    const int32_t gap = difference(acoustic_cost(results), evidence->loop_cost);
    const uint32_t best_token = (uint32_t)search->offset + (uint32_t)search->best;
    const int32_t heard = (int32_t)evidence->heard_count;
    features_q8[GR_FEATURE_GAP] = log_q8(gap, GR_NAT);
    features_q8[GR_FEATURE_GAP_A_GRAPHEME] = log_q8(gap, GR_NAT * graphemes);
    features_q8[GR_FEATURE_DROP] = log_q8(drop, GR_NAT);
    features_q8[GR_FEATURE_STABILITY] = stability_q15 >> 7;
    features_q8[GR_FEATURE_UNFINISHED] = log_q8(difference(results[0].cost, best_token), GR_NAT);
    features_q8[GR_FEATURE_DOUBT] = log_q8(evidence->spoken.doubt, GR_NAT * gr_max(heard, 1));
    features_q8[GR_FEATURE_GRAPHEMES] = log_q8(graphemes, 1);
    features_q8[GR_FEATURE_HEARD] = log_q8(heard, 1);
    features_q8[GR_FEATURE_DURATION] = log_q8(evidence->spoken.frames, graphemes);
    features_q8[GR_FEATURE_DENSITY] =
        log_q8(evidence->spoken.tokens, gr_max(evidence->spoken.frames, 1));
    features_q8[GR_FEATURE_END_DENSITY] = log_q8((int32_t)count, 1);
    features_q8[GR_FEATURE_LIST_SIZE] = log_q8(list_size, 1);
}

uint32_t gr_confidence_q15(const void *image, const int32_t *features_q8) {
    const size_t size = (size_t)GR_FEATURE_COUNT;
    gr_bytes rest = gr_image_section(image, GR_TAG('C', 'O', 'N', 'F'));
    const gr_classifier *classifier = gr_bytes_take(&rest, sizeof *classifier);
    const int16_t *centres =
        (classifier == NULL)
            ? NULL
            : gr_bytes_take(&rest, classifier->centre_count * 2U * (GR_FEATURE_COUNT + 1U));
    if (centres == NULL) {
        return (uint32_t)features_q8[GR_FEATURE_STABILITY] << 7;
    }
    int32_t standard_q8[GR_FEATURE_COUNT];
    int64_t logit_q24 = (int64_t)classifier->bias_q8 * 65536;
    for (size_t i = 0U; i < size; i++) {
        const int32_t centred = features_q8[i] - classifier->means_q8[i];
        standard_q8[i] = gr_clamp((centred * classifier->scales_q8[i]) >> 8, -LARGEST_STANDARD_Q8,
                                  LARGEST_STANDARD_Q8);
        logit_q24 += (int64_t)standard_q8[i] * classifier->weights_q8[i] * 256;
    }
    for (size_t k = 0U; k < classifier->centre_count; k++) {
        const int16_t *centre = &centres[k * (size + 1U)];
        uint64_t distance_q16 = 0U;
        for (size_t i = 0U; i < size; i++) {
            const int32_t step = standard_q8[i] - centre[i];
            distance_q16 += (uint32_t)(step * step);
        }
        const int32_t cost =
            (int32_t)(((distance_q16 * classifier->gamma_q12) + (1UL << 21)) >> 22);
        logit_q24 += (int64_t)centre[size] * (int32_t)gr_probability_q16(gr_min(cost, INT16_MAX));
    }
    const int32_t logit = gr_clamp((int32_t)(logit_q24 >> 18), -INT16_MAX, INT16_MAX);
    const uint32_t odds_q16 = gr_probability_q16((logit < 0) ? -logit : logit);
    return ((logit < 0) ? (odds_q16 << 15) : (uint32_t)(1UL << 31)) / (65536U + odds_q16);
}
