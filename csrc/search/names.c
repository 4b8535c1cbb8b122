#include "search/names.h"

#include "lexicon/forms.h"

/* A state's history: the prior paid so far, two flags, and the list. */
#define PRIOR_BITS 0xFFU
#define OUTSIDE_MASK 0x100U
#define ENDED 0x200U
#define LIST_SHIFT 10U

#define PRIOR_SCALE (GR_NAT / (int32_t)GR_LIST_NAT)

static inline void follow(const gr_tree *tree, gr_state from, int32_t cost, gr_arc *arc) {
    arc->to = from;
    arc->cost = (int16_t)cost;
    arc->label = (uint16_t)gr_tree_label(tree, &arc->to.position);
    arc->to.history |= (arc->label == GR_LABEL_END) ? ENDED : 0U;
}

static uint32_t children_of(const gr_active_list *active, gr_state state, gr_arc *arcs) {
    const int32_t paid = (int32_t)(state.history & PRIOR_BITS);
    const bool masked = (active->penalty > 0U) && ((state.history & OUTSIDE_MASK) == 0U);
    gr_node node = {0U, gr_offset_of(state.position) + 1U, 0U, false};
    uint32_t count = 0U;
    for (uint32_t seen = 0U;
         (seen < GR_MAX_ARCS) && !node.is_last && gr_tree_node(&active->tree, node.end, &node);
         seen++) {
        gr_state child = {gr_position_at(node.start), (state.history & ~PRIOR_BITS) | node.cost};
        int32_t cost = gr_max((int32_t)node.cost - paid, 0) * PRIOR_SCALE;
        if (masked && !gr_mask_touches(active->mask, node.start, node.end)) {
            if (active->penalty == (uint32_t)GR_ONLY) {
                continue;
            }
            child.history |= OUTSIDE_MASK;
            cost += (int32_t)active->penalty * GR_NAT;
        }
        follow(&active->tree, child, cost, &arcs[count]);
        count++;
    }
    return count;
}

static uint32_t arcs_from(const void *graph, gr_state state, gr_arc *arcs) {
    const gr_name_graph *names = graph;
    const gr_active_list *active = &names->lists[state.history >> LIST_SHIFT];
    const uint32_t offset = gr_offset_of(state.position);
    if (((state.history & ENDED) != 0U) || (offset >= active->tree.size)) {
        return 0U;
    }
    if (active->tree.bytes[offset] == GR_BRANCH) {
        return children_of(active, state, arcs);
    }
    follow(&active->tree, state, 0, arcs);
    return 1U;
}

void gr_name_graph_start(const gr_name_graph *names, gr_viterbi *search) {
    search->graph = (gr_graph){arcs_from, names, false};
    gr_viterbi_reset(search);
    for (uint32_t list = 0U; list < names->count; list++) {
        gr_viterbi_add_start(search, (gr_state){0U, list << LIST_SHIFT});
    }
}

typedef struct {
    gr_result *results;
    uint32_t count;
} ranking;

/* Ties go by list and row, so that the order does not depend on that of the tokens. */
static bool is_better(const gr_result *a, const gr_result *b) {
    if (a->cost != b->cost) {
        return a->cost < b->cost;
    }
    return (a->list != b->list) ? (a->list < b->list) : (a->row < b->row);
}

static bool has_room_for(const ranking *best, const gr_result *result) {
    return (best->count < (uint32_t)GR_MAX_RESULTS) ||
           is_better(result, &best->results[best->count - 1U]);
}

/* Keeps a row's best spoken form only. */
static void offer(ranking *best, const gr_result *result) {
    gr_result *results = best->results;
    uint32_t at = 0U;
    while ((at < best->count) &&
           ((results[at].row != result->row) || (results[at].list != result->list))) {
        at++;
    }
    if (at == (uint32_t)GR_MAX_RESULTS) {
        at--;
    } else if (at == best->count) {
        best->count++;
    } else if (!is_better(result, &results[at])) {
        return;
    }
    for (; (at > 0U) && is_better(result, &results[at - 1U]); at--) {
        results[at] = results[at - 1U];
    }
    results[at] = *result;
}

static void offer_entries(const gr_name_graph *names, const gr_token *token, ranking *best) {
    const uint32_t list = token->state.history >> LIST_SHIFT;
    const gr_active_list *active = &names->lists[list];
    const bool masked = (active->penalty > 0U) && ((token->state.history & OUTSIDE_MASK) == 0U);
    const uint32_t paid = token->state.history & PRIOR_BITS;
    gr_entry entry = {0U, paid, 0U, {NULL, 0U}, gr_offset_of(token->state.position), false};
    uint32_t next_masked = gr_mask_find(active->mask, entry.end);
    gr_result result = {.handle = entry.end, .list = (uint8_t)list};
    const bool went_outside = (token->state.history & OUTSIDE_MASK) != 0U;
    for (; !entry.is_last && gr_tree_entry(&active->tree, entry.end, &entry);
         result.handle = entry.end) {
        result.row = entry.row;
        result.cost = gr_token_cost(token) + (((int32_t)entry.cost - (int32_t)paid) * PRIOR_SCALE);
        if (!has_room_for(best, &result)) {
            return; /* entries are sorted, so none of the rest would fit */
        }
        const bool inside = !masked || ((next_masked < active->mask.count) &&
                                        (active->mask.offsets[next_masked] == result.handle));
        next_masked += inside ? 1U : 0U;
        result.cost += inside ? 0 : ((int32_t)active->penalty * GR_NAT);
        result.prior =
            (uint16_t)((entry.cost * (uint32_t)PRIOR_SCALE) +
                       ((inside && !went_outside) ? 0U : (active->penalty * (uint32_t)GR_NAT)));
        if ((inside || (active->penalty != (uint32_t)GR_ONLY)) && has_room_for(best, &result)) {
            offer(best, &result);
        }
    }
}

const gr_result *gr_name_graph_results(const gr_name_graph *names, gr_viterbi *search,
                                       uint32_t *count) {
    ranking best = {(void *)search->movers, 0U};
    for (size_t i = 0U; i < search->count; i++) {
        if (gr_token_is_final(search, &search->tokens[i])) {
            offer_entries(names, &search->tokens[i], &best);
        }
    }
    const int32_t least = (best.count > 0U) ? best.results[0].cost : 0;
    uint32_t total_q16 = 0U;
    for (size_t i = 0U; i < best.count; i++) {
        total_q16 += gr_probability_q16(gr_min(best.results[i].cost - least, INT16_MAX));
    }
    for (size_t i = 0U; i < best.count; i++) {
        gr_result *result = &best.results[i];
        const uint32_t own_q16 = gr_probability_q16(gr_min(result->cost - least, INT16_MAX));
        result->probability_q15 = (uint16_t)((own_q16 << 15) / total_q16);
        result->cost = (int32_t)((uint32_t)result->cost + (uint32_t)search->offset);
        result->id = gr_list_id(&names->lists[result->list].list, result->row);
    }
    *count = best.count;
    return best.results;
}
