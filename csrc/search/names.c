#include "search/names.h"

#include "lexicon/forms.h"

gr_status gr_list_activate(gr_active_list *active, const gr_list *list,
                           const gr_alphabet *alphabet) {
    *active = (gr_active_list){.list = *list};
    if (gr_tree_open(&active->tree, list->image) != GR_OK) {
        return GR_ERROR_ARGUMENT;
    }
    return gr_alphabets_agree(active->tree.alphabet, alphabet) ? GR_OK : GR_ERROR_ALPHABET;
}

void gr_list_prefer(gr_active_list *active, uint32_t group, uint32_t penalty) {
    active->mask = gr_list_group_mask(&active->list, group);
    active->penalty = penalty;
}

int32_t gr_list_prior_scale(const gr_active_list *active) {
    return active->without_priors ? 0 : GR_PRIOR_SCALE;
}

gr_status gr_name_graph_use(gr_name_graph *names, const gr_list *lists, uint32_t count,
                            const gr_alphabet *alphabet) {
    gr_name_graph fresh = {.count = count};
    gr_status status = GR_OK;
    for (size_t i = 0U; (status == GR_OK) && (i < count); i++) {
        status = gr_list_activate(&fresh.lists[i], &lists[i], alphabet);
    }
    if (status == GR_OK) {
        *names = fresh;
    }
    return status;
}

static inline void follow(const gr_tree *tree, gr_state from, int32_t cost, gr_arc *arc) {
    arc->to = from;
    arc->cost = (int16_t)cost;
    arc->label = (uint16_t)gr_tree_label(tree, &arc->to.position);
    arc->to.history |= (arc->label == GR_LABEL_END) ? GR_LIST_ENDED : 0U;
}

static uint32_t children_of(const gr_active_list *active, gr_state state, gr_arc *arcs) {
    const int32_t paid = (int32_t)(state.history & GR_LIST_PRIOR);
    const int32_t scale = gr_list_prior_scale(active);
    const bool masked = (active->penalty > 0U) && ((state.history & GR_LIST_OUTSIDE_MASK) == 0U);
    gr_node node = {0U, gr_offset_of(state.position) + 1U, 0U, false};
    uint32_t count = 0U;
    for (uint32_t seen = 0U;
         (seen < GR_MAX_ARCS) && !node.is_last && gr_tree_node(&active->tree, node.end, &node);
         seen++) {
        gr_state child = {gr_position_at(node.start), (state.history & ~GR_LIST_PRIOR) | node.cost};
        int32_t cost = gr_max((int32_t)node.cost - paid, 0) * scale;
        if (masked && !gr_mask_touches(active->mask, node.start, node.end)) {
            if (active->penalty == (uint32_t)GR_ONLY) {
                continue;
            }
            child.history |= GR_LIST_OUTSIDE_MASK;
            cost += (int32_t)active->penalty * GR_NAT;
        }
        follow(&active->tree, child, cost, &arcs[count]);
        count++;
    }
    return count;
}

static GR_INLINE uint32_t walk(const gr_active_list *active, gr_state state, gr_arc *arcs) {
    const uint32_t offset = gr_offset_of(state.position);
    if (((state.history & GR_LIST_ENDED) != 0U) || (offset >= active->tree.size)) {
        return 0U;
    }
    if (active->tree.bytes[offset] == GR_BRANCH) {
        return children_of(active, state, arcs);
    }
    follow(&active->tree, state, 0, arcs);
    return 1U;
}

uint32_t gr_list_arcs(const gr_active_list *active, gr_state state, gr_arc *arcs) {
    return walk(active, state, arcs);
}

static uint32_t arcs_from(void *graph, gr_state state, gr_arc *arcs) {
    const gr_name_graph *names = graph;
    return walk(&names->lists[state.history >> GR_LIST_HISTORY_BITS], state, arcs);
}

void gr_name_graph_start(gr_name_graph *names, gr_viterbi *search) {
    search->graph = (gr_graph){.arcs_from = arcs_from, .graph = names};
    gr_viterbi_reset(search);
    for (uint32_t list = 0U; list < names->count; list++) {
        gr_viterbi_add_start(search, (gr_state){0U, list << GR_LIST_HISTORY_BITS});
    }
}

void gr_list_offer(const gr_active_list *active, uint32_t index, gr_state state, int32_t cost,
                   gr_ranking *best) {
    const bool went_outside = (state.history & GR_LIST_OUTSIDE_MASK) != 0U;
    const bool masked = (active->penalty > 0U) && !went_outside;
    const int32_t scale = gr_list_prior_scale(active);
    const uint32_t paid = state.history & GR_LIST_PRIOR;
    gr_entry entry = {0U, paid, 0U, {NULL, 0U}, gr_offset_of(state.position), false};
    uint32_t next_masked = gr_mask_find(active->mask, entry.end);
    gr_result result = {.handle = entry.end, .list = (uint8_t)index};
    for (; !entry.is_last && gr_tree_entry(&active->tree, entry.end, &entry);
         result.handle = entry.end) {
        result.row = entry.row;
        result.cost = cost + (((int32_t)entry.cost - (int32_t)paid) * scale);
        if (!gr_ranking_has_room_for(best, &result) &&
            (result.cost > best->results[best->count - 1U].cost)) {
            return; /* entries are sorted, so none of the rest would fit */
        }
        const bool inside = !masked || ((next_masked < active->mask.count) &&
                                        (active->mask.offsets[next_masked] == result.handle));
        next_masked += inside ? 1U : 0U;
        result.cost += inside ? 0 : ((int32_t)active->penalty * GR_NAT);
        result.prior =
            (uint16_t)((entry.cost * (uint32_t)scale) +
                       ((inside && !went_outside) ? 0U : (active->penalty * (uint32_t)GR_NAT)));
        if (inside || (active->penalty != (uint32_t)GR_ONLY)) {
            result.id = gr_list_id(&active->list, result.row);
            gr_ranking_offer(best, &result);
        }
    }
}

uint32_t gr_list_choices(const gr_active_list *active) {
    return (active->penalty == (uint32_t)GR_ONLY) ? active->mask.count : active->list.name_count;
}

uint32_t gr_list_graphemes(const gr_active_list *active, uint32_t handle) {
    gr_text labels;
    (void)gr_tree_path(&active->tree, handle, &labels);
    uint32_t count = 0U;
    for (size_t i = 0U; i < labels.length; i++) {
        count += gr_is_letter(labels.codes[i]) ? 1U : 0U;
    }
    return count;
}

gr_ranking gr_name_graph_results(const gr_name_graph *names, gr_viterbi *search) {
    gr_ranking best = {(void *)search->movers, GR_MAX_RESULTS, 0U};
    for (size_t i = 0U; i < search->count; i++) {
        const gr_token *token = &search->tokens[i];
        if (gr_token_is_final(search, token)) {
            const uint32_t list = token->state.history >> GR_LIST_HISTORY_BITS;
            gr_list_offer(&names->lists[list], list, token->state, gr_token_cost(token), &best);
        }
    }
    gr_ranking_close(&best, search->offset);
    return best;
}
