#include "phrases/slots.h"

#include "lexicon/forms.h"

/* A name costs 0.4 ln(names), so that a command beats a village that sounds much like it. */
#define COST_A_DOUBLING 18

static bool binding_is_sound(const gr_slot *binding, uint32_t slot, uint32_t count) {
    const bool tie_is_sound = (binding->group_slot < count) && (binding->group_slot != slot) &&
                              ((binding->group_penalty <= (uint32_t)GR_MAX_PENALTY) ||
                               (binding->group_penalty == (uint32_t)GR_ONLY));
    return (binding->unknown_penalty <= (uint32_t)GR_MAX_PENALTY) &&
           ((binding->group_penalty == 0U) || tie_is_sound);
}

gr_status gr_slots_bind(gr_slots *slots, const gr_slot *bindings, uint32_t count,
                        const gr_alphabet *alphabet) {
    (void)memset(slots, 0, sizeof *slots);
    for (uint32_t i = 0U; i < count; i++) {
        const gr_slot *binding = &bindings[i];
        gr_bound_slot *slot = &slots->at[i];
        gr_status status = binding_is_sound(binding, i, count) ? GR_OK : GR_ERROR_ARGUMENT;
        if ((status == GR_OK) && (binding->list.image != NULL)) {
            status = gr_list_activate(&slot->names, &binding->list, alphabet);
        }
        if (status != GR_OK) {
            return status;
        }
        if ((slot->names.tree.size >> GR_FILL_OFFSET_BITS) != 0U) {
            return GR_ERROR_TOO_LONG;
        }
        slot->group_slot =
            (binding->group_penalty > 0U) ? binding->group_slot : (uint32_t)GR_NO_SLOT;
        slot->group_penalty = binding->group_penalty;
        slot->cost = (gr_log2_q8(slot->names.list.name_count) * COST_A_DOUBLING) >> 8;
        slot->unknown_cost = (int32_t)binding->unknown_penalty * GR_NAT;
        if (binding->group_penalty == (uint32_t)GR_ONLY) {
            slot->has_strict_tie = true;
            slots->at[binding->group_slot].has_strict_tie = true;
        }
    }
    return GR_OK;
}

uint32_t gr_find_partner(const gr_fills *path, uint32_t index, const gr_fills *other,
                         uint32_t slot) {
    const uint32_t own = gr_fill_slot(path->fills[index]);
    uint32_t earlier = 0U;
    for (size_t i = 0U; i < index; i++) {
        earlier += (gr_fill_slot(path->fills[i]) == own) ? 1U : 0U;
    }
    for (uint32_t i = 0U; i < other->count; i++) {
        if (gr_fill_slot(other->fills[i]) == slot) {
            if (earlier == 0U) {
                return (gr_fill_offset(other->fills[i]) != 0U) ? i : other->count;
            }
            earlier--;
        }
    }
    return other->count;
}

uint32_t gr_partner_of(const gr_fills *path, uint32_t index, uint32_t slot) {
    const uint32_t at = gr_find_partner(path, index, path, slot);
    return (at < path->count) ? path->fills[at] : 0U;
}

/* The node that holds a fill's entries. Only labels lie between its start and them. */
static gr_node leaf_of(const gr_slots *slots, uint32_t fill) {
    const gr_tree *tree = &slots->at[gr_fill_slot(fill)].names.tree;
    const uint32_t offset = gr_fill_offset(fill);
    gr_node node = {0U, 0U, 0U, false};
    uint32_t at = 0U;
    while ((at < offset) && (at < tree->size)) {
        at++;
        if (tree->bytes[at - 1U] == GR_BRANCH) {
            node.end = at;
            while ((node.end <= offset) && gr_tree_node(tree, node.end, &node)) {
                at = node.start;
            }
        }
    }
    return node;
}

static uint32_t memo_index(uint32_t question) {
    return (question * 2654435761U) >> (32U - GR_MEMO_BITS);
}

static uint32_t end_of(gr_slots *slots, uint32_t fill) {
    const uint32_t at = memo_index(fill);
    if (slots->questions[at] != fill) {
        slots->questions[at] = fill;
        slots->answers[at] = leaf_of(slots, fill).end;
    }
    return slots->answers[at];
}

/* The group of slot `member` that is written like this entry of its group slot. */
static uint32_t group_named(gr_slots *slots, uint32_t member, uint32_t handle) {
    const uint32_t question = gr_fill_of(member, handle) & ~GR_FILL;
    const uint32_t at = memo_index(question);
    if (slots->questions[at] != question) {
        const gr_bound_slot *slot = &slots->at[member];
        char name[GR_MAX_NAME_BYTES + 1];
        (void)gr_list_name(&slots->at[slot->group_slot].names.list, handle, name, sizeof name);
        uint32_t size = 0U;
        while (name[size] != '\0') {
            size++;
        }
        slots->questions[at] = question;
        slots->answers[at] = gr_list_find_group(&slot->names.list, name, size);
    }
    return slots->answers[at];
}

uint32_t gr_groups_named(gr_slots *slots, uint32_t member, uint32_t fill, uint32_t *groups) {
    const gr_tree *tree = &slots->at[gr_fill_slot(fill)].names.tree;
    gr_entry entry = {.end = gr_fill_offset(fill)};
    uint32_t count = 0U;
    for (uint32_t seen = 0U; (seen < GR_MAX_NAMESAKES) && !entry.is_last; seen++) {
        const uint32_t handle = entry.end;
        if (!gr_tree_entry(tree, handle, &entry)) {
            break;
        }
        groups[count] = group_named(slots, member, handle);
        uint32_t first = 0U;
        while (groups[first] != groups[count]) {
            first++;
        }
        if ((first == count) && (groups[count] < slots->at[member].names.list.group_count)) {
            count++;
        }
    }
    return count;
}

static bool exist_together(gr_slots *slots, uint32_t member_fill, uint32_t group_fill) {
    const uint32_t member = gr_fill_slot(member_fill);
    const gr_bound_slot *slot = &slots->at[member];
    if ((slot->group_penalty != (uint32_t)GR_ONLY) ||
        (slot->group_slot != gr_fill_slot(group_fill))) {
        return true;
    }
    uint32_t groups[GR_MAX_NAMESAKES];
    const uint32_t count = gr_groups_named(slots, member, group_fill, groups);
    bool found = false;
    for (size_t i = 0U; !found && (i < count); i++) {
        found = gr_mask_touches(gr_list_group_mask(&slot->names.list, groups[i]),
                                gr_fill_offset(member_fill), end_of(slots, member_fill));
    }
    return found;
}

bool gr_last_fill_fits(gr_slots *slots, const gr_fills *path) {
    const uint32_t last = path->count - 1U;
    const uint32_t fill = path->fills[last];
    bool fits = true;
    for (size_t i = 0U; fits && (i < last); i++) {
        const uint32_t other = path->fills[i];
        fits = (other != gr_partner_of(path, last, gr_fill_slot(other))) ||
               (exist_together(slots, fill, other) && exist_together(slots, other, fill));
    }
    return fits;
}

int32_t gr_fill_prior(const gr_slots *slots, uint32_t fill) {
    return (int32_t)leaf_of(slots, fill).cost * GR_PRIOR_SCALE;
}

/* Whether all of a fill's entries have the prior of their node. */
static bool weigh_alike(gr_slots *slots, uint32_t fill, const gr_node *leaf) {
    const uint32_t question = fill + 1U; /* no entry starts there */
    const uint32_t at = memo_index(question);
    if (slots->questions[at] != question) {
        const gr_tree *tree = &slots->at[gr_fill_slot(fill)].names.tree;
        gr_entry entry = {.cost = leaf->cost, .end = gr_fill_offset(fill)};
        bool goes_on = true;
        while (goes_on) {
            goes_on = gr_tree_entry(tree, entry.end, &entry) && !entry.is_last;
        }
        slots->questions[at] = question;
        slots->answers[at] = (entry.cost == leaf->cost) ? 1U : 0U;
    }
    return slots->answers[at] != 0U;
}

/* A common street has thousands of entries, so only the stretch within the mask is read. An entry's
 * prior may be that of the one before, so the start can move only if all are alike. False if the
 * mask has none of them. */
static bool narrow_to_mask(gr_slots *slots, uint32_t fill, const gr_node *leaf,
                           gr_active_list *names, gr_state *state) {
    const uint32_t first = gr_mask_find(names->mask, gr_fill_offset(fill));
    const uint32_t after = gr_mask_find(names->mask, leaf->end);
    gr_entry last = {0};
    if ((first >= after) || !gr_tree_entry(&names->tree, names->mask.offsets[after - 1U], &last)) {
        return false;
    }
    names->tree.size = last.end;
    if (weigh_alike(slots, fill, leaf)) {
        state->position = gr_position_at(names->mask.offsets[first]);
    }
    return true;
}

/* For a slot with a mask of its own, which the group's cannot replace. */
static void offer_in_both(const gr_bound_slot *slot, uint32_t group, const gr_ranking *masked,
                          gr_ranking *best) {
    for (size_t i = 0U; i < masked->count; i++) {
        gr_result result = masked->results[i];
        const bool inside = gr_list_group_of(&slot->names.list, result.row) == group;
        const int32_t penalty = inside ? 0 : ((int32_t)slot->group_penalty * GR_NAT);
        result.cost += penalty;
        result.prior = (uint16_t)(result.prior + penalty);
        if (inside || (slot->group_penalty != (uint32_t)GR_ONLY)) {
            gr_ranking_offer(best, &result);
        }
    }
}

/* With the group that entry `group_handle` of the group slot names; with none if that is 0. */
static void offer_in_group(gr_slots *slots, uint32_t fill, uint32_t group_handle, int32_t cost,
                           gr_ranking *best) {
    const uint32_t slot = gr_fill_slot(fill);
    const gr_node leaf = leaf_of(slots, fill);
    gr_active_list names = slots->at[slot].names;
    gr_state state = {gr_position_at(gr_fill_offset(fill)), leaf.cost};
    if ((names.penalty > 0U) && !gr_mask_touches(names.mask, leaf.start, leaf.end)) {
        state.history |= GR_LIST_OUTSIDE_MASK;
    }
    if (group_handle == 0U) {
        gr_list_offer(&names, slot, state, cost, best);
    } else if (names.penalty > 0U) {
        gr_result kept[GR_MAX_NAMESAKES];
        gr_ranking masked = {kept, GR_MAX_NAMESAKES, 0U};
        gr_list_offer(&names, slot, state, cost, &masked);
        offer_in_both(&slots->at[slot], group_named(slots, slot, group_handle), &masked, best);
    } else {
        names.mask = gr_list_group_mask(&names.list, group_named(slots, slot, group_handle));
        names.penalty = slots->at[slot].group_penalty;
        if ((names.penalty != (uint32_t)GR_ONLY) ||
            narrow_to_mask(slots, fill, &leaf, &names, &state)) {
            gr_list_offer(&names, slot, state, cost, best);
        }
    }
}

/* A fill's names, each in the best of the groups that were named with it. */
static void offer_as_member(gr_slots *slots, const gr_fills *path, uint32_t index, int32_t cost,
                            gr_ranking *best) {
    const uint32_t fill = path->fills[index];
    const uint32_t partner = gr_partner_of(path, index, slots->at[gr_fill_slot(fill)].group_slot);
    if (partner == 0U) {
        offer_in_group(slots, fill, 0U, cost, best);
        return;
    }
    gr_result named[GR_MAX_NAMESAKES];
    gr_ranking groups = {named, GR_MAX_NAMESAKES, 0U};
    offer_in_group(slots, partner, 0U, cost, &groups);
    for (size_t i = 0U; i < groups.count; i++) {
        offer_in_group(slots, fill, named[i].handle, named[i].cost, best);
    }
}

/* The same, plus the cost of each name's best member. Without one, the name is left out. */
static void offer_as_group(gr_slots *slots, const gr_fills *path, uint32_t index, uint32_t member,
                           int32_t cost, gr_ranking *best) {
    gr_result named[GR_MAX_NAMESAKES];
    gr_ranking groups = {named, GR_MAX_NAMESAKES, 0U};
    offer_as_member(slots, path, index, cost, &groups);
    for (size_t i = 0U; i < groups.count; i++) {
        gr_result first;
        gr_ranking members = {&first, 1U, 0U};
        offer_in_group(slots, member, named[i].handle, 0, &members);
        if (members.count > 0U) {
            named[i].cost += first.cost;
            named[i].prior = (uint16_t)(named[i].prior + first.cost);
            gr_ranking_offer(best, &named[i]);
        }
    }
}

void gr_offer_fill(gr_slots *slots, const gr_fills *path, uint32_t index, int32_t cost,
                   gr_ranking *best) {
    for (uint32_t slot = 0U; slot < (uint32_t)GR_MAX_GRAMMAR_SLOTS; slot++) {
        if ((slots->at[slot].group_penalty > 0U) &&
            (slots->at[slot].group_slot == gr_fill_slot(path->fills[index]))) {
            const uint32_t member = gr_partner_of(path, index, slot);
            if (member != 0U) {
                offer_as_group(slots, path, index, member, cost, best);
                return;
            }
        }
    }
    offer_as_member(slots, path, index, cost, best);
}
