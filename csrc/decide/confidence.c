#include "decide/confidence.h"

#include "decide/classifier.h"

#define MOST_FRAMES 10000 /* keeps the sums within 32 bits */
#define ACCEPTED_Q15 16384U
#define WORTH_A_LIST_Q15 4096U
#define SURE_Q15 24576U /* enough to go ahead without the list */
#define PAUSE_FRAMES 10
#define LARGEST_DROP (18 * GR_NAT)
#define LARGEST_GAP (10000 * GR_NAT)
#define NEGLIGIBLE (5 * GR_NAT)

static void add_to_chain(gr_evidence *evidence, uint32_t label) {
    if (evidence->chain_length < GR_MAX_CHAIN) {
        evidence->chain[evidence->chain_length] = (uint8_t)label;
        evidence->chain_length++;
    }
}

static int32_t spread_of(const gr_costs *costs, uint32_t contexts, int32_t least) {
    uint32_t sum_q16 = 0U;
    for (size_t grapheme = 0U; grapheme < contexts; grapheme++) {
        const int32_t above = costs->best_unit[grapheme] - least;
        if (above < NEGLIGIBLE) {
            sum_q16 += gr_probability_q16(above);
        }
    }
    return -gr_cost_of(sum_q16);
}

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
        evidence->running.spread += spread_of(costs, search->units->contexts, least);
        if (is_new) {
            if ((evidence->running.frames - evidence->spoken.frames) > PAUSE_FRAMES) {
                add_to_chain(evidence, GR_LABEL_SPACE);
            }
            add_to_chain(evidence, likeliest);
            evidence->heard_count++;
            evidence->spoken = evidence->running;
        }
    }
}

static int32_t acoustic_cost(const gr_result *result) {
    return (int32_t)((uint32_t)result->cost - result->prior);
}

static int32_t difference(int32_t a, uint32_t b) {
    return (int32_t)((uint32_t)a - b);
}

static int32_t part_of(int32_t value, int32_t share_q8) {
    return (int32_t)(((int64_t)value * share_q8) >> 8);
}

int32_t gr_gap_to_loop(const gr_evidence *evidence, const gr_result *result) {
    return difference(acoustic_cost(result), evidence->loop_cost);
}

int32_t gr_shortfall(const gr_viterbi *search, const gr_claim *claim) {
    const uint32_t best_token = (uint32_t)search->offset + (uint32_t)search->best;
    return (claim->count > 0U) ? difference(claim->results[0].cost, best_token) : 0;
}

void gr_features_of(const gr_evidence *evidence, const gr_claim *claim, int32_t *features_q8) {
    const gr_result *results = claim->results;
    const uint32_t count = claim->count;
    const int32_t graphemes = gr_max((int32_t)claim->graphemes, 1);
    const int32_t others = (int32_t)claim->other_graphemes;
    const int32_t gap = gr_clamp(claim->gap, -LARGEST_GAP, LARGEST_GAP);
    int32_t stability_q15 = 0;
    int32_t drop = LARGEST_DROP;
    for (size_t i = 0U; i < count; i++) {
        if (acoustic_cost(&results[i]) == acoustic_cost(results)) {
            stability_q15 += results[i].probability_q15;
        } else {
            drop = gr_min(drop, difference(results[i].cost, (uint32_t)results[0].cost));
        }
    }
    const int32_t heard = (int32_t)evidence->heard_count;
    features_q8[GR_FEATURE_GAP] = gr_log1p_q8(gap, GR_NAT);
    features_q8[GR_FEATURE_GAP_A_GRAPHEME] = gr_log1p_q8(gap, GR_NAT * graphemes);
    features_q8[GR_FEATURE_DROP] = gr_log1p_q8(drop, GR_NAT);
    features_q8[GR_FEATURE_STABILITY] = stability_q15 >> 7;
    features_q8[GR_FEATURE_UNFINISHED] = gr_log1p_q8(claim->shortfall, GR_NAT);
    features_q8[GR_FEATURE_DOUBT] = gr_log1p_q8(evidence->spoken.doubt, GR_NAT * gr_max(heard, 1));
    features_q8[GR_FEATURE_GRAPHEMES] = gr_log1p_q8(graphemes, 1);
    features_q8[GR_FEATURE_HEARD] = gr_log1p_q8(heard - others, 1);
    features_q8[GR_FEATURE_DURATION] = gr_log1p_q8(evidence->spoken.frames, graphemes + others);
    features_q8[GR_FEATURE_DENSITY] =
        gr_log1p_q8(evidence->spoken.tokens, gr_max(evidence->spoken.frames, 1));
    features_q8[GR_FEATURE_END_DENSITY] = gr_log1p_q8((int32_t)count, 1);
    features_q8[GR_FEATURE_LIST_SIZE] = gr_log1p_q8((int32_t)claim->choices, 1);
    /* In a phrase, the name has its share of what all frames add up to. */
    const int32_t share_q8 = (graphemes * 256) / (graphemes + others);
    const int32_t frames = gr_max(part_of(evidence->spoken.frames, share_q8), 1);
    const int32_t spread = part_of(evidence->spoken.spread, share_q8);
    const int32_t net_gap = gap - spread;
    features_q8[GR_FEATURE_SCORE] =
        gr_log1p_q8(gap + part_of(evidence->spoken.doubt, share_q8), (GR_NAT / 4) * frames);
    features_q8[GR_FEATURE_SPREAD] = gr_log1p_q8(spread, GR_NAT);
    features_q8[GR_FEATURE_NET_GAP] =
        gr_log1p_q8(net_gap, 2 * GR_NAT) - gr_log1p_q8(-net_gap, 2 * GR_NAT);
}

gr_decision gr_judge(const void *image, const gr_evidence *evidence, const gr_claim *claim) {
    if ((claim->count == 0U) || (evidence->heard_count == 0U)) {
        return (gr_decision){0U, false, GR_ASK_AGAIN};
    }
    int32_t features_q8[GR_FEATURE_COUNT];
    gr_features_of(evidence, claim, features_q8);
    const uint32_t same_sound_q15 = (uint32_t)features_q8[GR_FEATURE_STABILITY] << 7;
    gr_classifier classifier;
    const uint32_t sound_q15 = gr_classifier_open(&classifier, image, claim->classifier)
                                   ? gr_classify_q15(&classifier, features_q8)
                                   : same_sound_q15;
    const uint32_t own_q15 = claim->results[0].probability_q15;
    const uint32_t confidence_q15 =
        claim->is_completed ? ((sound_q15 * own_q15) / (same_sound_q15 + 128U)) : sound_q15;
    gr_decision decision = {(uint16_t)confidence_q15, confidence_q15 >= ACCEPTED_Q15, GR_ASK_AGAIN};
    if (sound_q15 >= WORTH_A_LIST_Q15) {
        /* Namesakes call for the list, unless their priors are tiny beside the first one's. */
        const bool stands_alone = (16U * own_q15) >= (15U * same_sound_q15);
        decision.advice = (stands_alone && (confidence_q15 >= SURE_Q15)) ? GR_ACCEPT : GR_SHOW_LIST;
    }
    return decision;
}
