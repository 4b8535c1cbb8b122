#include "match/distance.h"

#include "kernels/columns.h"

/* A child that has more than half of its parent's bytes goes last, in its parent's place. So each
 * level halves the bytes, of which there are GR_MAX_TREE_BYTES at most. */
#define LEVELS 30U

/* A branch whose children are being visited. */
typedef struct {
    uint32_t next; /* child, or `end` */
    uint32_t end;
    uint32_t half;    /* of its bytes */
    uint32_t largest; /* the child that was put off, or 0 */
    bool is_outside;  /* the mask */
} level;

typedef struct {
    const gr_distance *distance;
    const gr_active_list *list;
    uint32_t index;
    int32_t prior_scale;
    int32_t base;  /* of every cost */
    int32_t limit; /* the most that can still be among the best */
    gr_ranking *best;
} walk;

static uint32_t width_for(uint32_t slot_count) {
    return (slot_count + GR_CELL_MULTIPLE) & ~(GR_CELL_MULTIPLE - 1U);
}

static int32_t allowance(uint32_t cost) {
    return (cost == 0U) ? GR_DEAREST_EDIT : gr_min((int32_t)cost / GR_EDIT_STEP, GR_DEAREST_EDIT);
}

void gr_distance_init(gr_distance *distance, uint32_t labels, const gr_mapper_config *config,
                      gr_arena *arena) {
    const size_t column_bytes = width_for(config->max_slots) * sizeof(int16_t);
    distance->stray_cost = allowance(config->stray_cost);
    distance->cut_cost = allowance(config->cut_cost);
    distance->max_slots = config->max_slots;
    distance->rows = gr_arena_take(arena, 2U * column_bytes * labels);
    distance->most_deletion = gr_arena_take(arena, column_bytes);
    distance->columns = gr_arena_take(arena, column_bytes * (LEVELS + 1U));
}

static inline int16_t *takes_of(const gr_distance *self, uint32_t label) {
    return &self->rows[(size_t)2U * label * self->width];
}

static inline int16_t *skips_of(const gr_distance *self, uint32_t label) {
    return &takes_of(self, label)[self->width];
}

void gr_distance_begin(gr_distance *distance, const gr_edits *edits, uint32_t slot_count) {
    distance->edits = *edits;
    distance->slot_count = 0U;
    distance->width = width_for(slot_count);
    distance->offset = 0;
    for (uint32_t j = 0U; j < distance->width; j++) {
        distance->most_deletion[j] =
            (int16_t)((j == slot_count) ? distance->cut_cost : GR_DEAREST_EDIT);
    }
    for (uint32_t label = 0U; label < edits->labels; label++) {
        distance->deletions[label] = (int16_t)gr_max(gr_edit_cost(edits, GR_NOTHING, label), 0);
        for (size_t j = 0U; j < distance->width; j++) {
            takes_of(distance, label)[j] = GR_DEAREST_EDIT;
        }
        skips_of(distance, label)[0] = 0;
    }
}

void gr_distance_add(gr_distance *distance, gr_slot slot, bool continues) {
    int16_t costs[GR_MAX_GRAPHEMES + 1U];
    int32_t least = INT16_MAX;
    gr_explain_slot(&distance->edits, slot, costs);
    for (size_t label = 0U; label < distance->edits.labels; label++) {
        least = gr_min(least, costs[label]);
    }
    distance->offset += least;
    distance->slot_count++;
    const size_t j = distance->slot_count;
    const int32_t insertion = gr_min(costs[GR_NOTHING] - least, GR_DEAREST_EDIT);
    for (uint32_t label = 0U; label < distance->edits.labels; label++) {
        const int32_t take = gr_min(costs[label] - least, GR_DEAREST_EDIT);
        const int32_t repeat = continues ? take : GR_DEAREST_EDIT;
        const int32_t skip =
            gr_min(insertion, (label == GR_NOTHING) ? distance->stray_cost : repeat);
        int16_t *skips = skips_of(distance, label);
        takes_of(distance, label)[j] = (int16_t)take;
        skips[j] = (int16_t)(skips[j - 1U] + skip);
    }
}

static void set_limit(walk *self) {
    const gr_ranking *best = self->best;
    const bool is_full = best->count == best->capacity;
    self->limit = is_full ? (best->results[best->count - 1U].cost - self->base) : INT32_MAX;
}

/* The name ends, and what is left of the input is stray. */
static void end_name(walk *self, const int16_t *column, gr_state state, int32_t prior) {
    const gr_distance *distance = self->distance;
    const int16_t *strays = skips_of(distance, GR_NOTHING);
    int32_t least = INT16_MAX;
    for (size_t j = 0U; j <= distance->slot_count; j++) {
        least = gr_min(least, column[j] - strays[j]);
    }
    const int32_t cost = ((least + strays[distance->slot_count]) * GR_EDIT_STEP) + prior;
    if (cost <= self->limit) {
        gr_list_offer(self->list, self->index, state, self->base + cost, self->best);
        set_limit(self);
    }
}

/* Follows a node's labels. If they lead to a branch that is worth a visit, returns the offset of
 * its first child, with the column in `to`; otherwise 0. */
static GR_INLINE uint32_t follow(walk *self, const gr_node *node, bool is_outside,
                                 const int16_t *from, int16_t *to) {
    const gr_distance *distance = self->distance;
    const int32_t prior = ((int32_t)node->cost * self->prior_scale) +
                          (is_outside ? ((int32_t)self->list->penalty * GR_NAT) : 0);
    const int16_t *column = from;
    uint32_t position = gr_position_at(node->start);
    while (gr_offset_of(position) < node->end) {
        const uint32_t label = gr_tree_label(&self->list->tree, &position);
        if ((label - 1U) < (distance->edits.labels - 1U)) {
            const gr_column_costs costs = {takes_of(distance, label), skips_of(distance, label),
                                           distance->most_deletion, distance->deletions[label],
                                           distance->width};
            if (((gr_next_column(&costs, column, to) * GR_EDIT_STEP) + prior) > self->limit) {
                break;
            }
            column = to;
        } else if (label == GR_BRANCH) {
            if (column == from) {
                (void)memcpy(to, from, distance->width * sizeof *to);
            }
            return gr_offset_of(position);
        } else if (label == GR_LABEL_END) {
            const uint32_t history = node->cost | (is_outside ? GR_LIST_OUTSIDE_MASK : 0U);
            end_name(self, column, (gr_state){position, history}, prior);
            break;
        }
    }
    return 0U;
}

static level level_from(uint32_t first, uint32_t end, bool is_outside) {
    return (level){first, end, (end - first) / 2U, 0U, is_outside};
}

/* False after the last child. A child that leaves its parent is damage, and ends the level. */
static GR_INLINE bool next_child(const gr_tree *tree, level *at, gr_node *node) {
    while ((at->next < at->end) && gr_tree_node(tree, at->next, node) && (node->end <= at->end)) {
        const uint32_t offset = at->next;
        at->next = node->end;
        if ((node->end - offset) <= at->half) {
            return true;
        }
        at->largest = offset;
    }
    const uint32_t largest = at->largest;
    at->next = at->end;
    at->largest = 0U;
    return (largest != 0U) && gr_tree_node(tree, largest, node);
}

static void search_list(walk *self) {
    const gr_active_list *list = self->list;
    const size_t width = self->distance->width;
    int16_t *columns = self->distance->columns;
    level levels[LEVELS];
    size_t depth = 1U;
    levels[0] = level_from(1U, (list->tree.size > 0U) ? list->tree.size : 1U, false);
    (void)memcpy(columns, skips_of(self->distance, GR_NOTHING), width * sizeof *columns);
    while (depth > 0U) {
        level *at = &levels[depth - 1U];
        int16_t *from = &columns[(depth - 1U) * width];
        gr_node node;
        if (!next_child(&list->tree, at, &node)) {
            depth--;
            continue;
        }
        const bool is_outside =
            at->is_outside ||
            ((list->penalty > 0U) && !gr_mask_touches(list->mask, node.start, node.end));
        if (is_outside && (list->penalty == (uint32_t)GR_ONLY)) {
            continue;
        }
        const uint32_t first = follow(self, &node, is_outside, from, &from[width]);
        if (first != 0U) {
            if ((at->next == at->end) && (at->largest == 0U)) {
                (void)memcpy(from, &from[width], width * sizeof *from);
            } else {
                depth++;
            }
            levels[depth - 1U] = level_from(first, node.end, is_outside);
        }
    }
}

void gr_distance_search(gr_distance *distance, const gr_name_graph *names, int32_t extra,
                        gr_ranking *best) {
    for (uint32_t label = 0U; label < distance->edits.labels; label++) {
        int16_t *skips = skips_of(distance, label);
        for (size_t j = distance->slot_count + 1U; j < distance->width; j++) {
            skips[j] = skips[j - 1U];
        }
    }
    for (uint32_t index = 0U; index < names->count; index++) {
        const gr_active_list *list = &names->lists[index];
        const int32_t base = extra + (distance->offset * GR_EDIT_STEP);
        walk self = {distance, list, index, gr_list_prior_scale(list), base, 0, best};
        set_limit(&self);
        search_list(&self);
    }
}
