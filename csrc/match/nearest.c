/* Walks a list's tree with a column of the distance table for each prefix, and leaves a subtree out
 * once no name in it can be among the best. Whether a prefix survives cannot be foreseen, so many
 * move in step, as lanes, and are sorted into sets without a jump. That halves the time on a
 * desktop. */
#include "match/distance.h"

/* When the room runs short, one child goes at a time, and one with most of the bytes that its
 * parent has left goes last, in the parent's place. Each new branch then halves the bytes, of which
 * there are GR_MAX_TREE_BYTES at most. */
#define RESERVE 29U

#define CODES 256U
#define LAST_OF_CODE 0x80U
#define AT_BRANCH (GR_BRANCH & ~LAST_OF_CODE)

/* A lane's place inside a node. */
typedef struct {
    uint32_t position;
    uint32_t end;
    uint16_t history; /* as in a walk of search/names.h */
    uint16_t prior;
} cursor;

typedef struct {
    const gr_distance *distance;
    const gr_active_list *list;
    uint32_t index;
    int32_t base;  /* of every cost */
    int32_t limit; /* the most that can still be among the best */
    gr_ranking *best;
    uint32_t lane_count; /* the first columns are the lanes', and the rest the branches' */
    uint32_t capacity;
    uint32_t depth;
    uint64_t stopped; /* the lanes at a branch or at the end of a name */
    cursor cursors[GR_LANES];
    gr_lanes lanes;
    uint8_t labels[CODES][GR_FRAGMENT_LABELS]; /* what gr_tree_label gives, to be looked up */
} walk;

static void set_limit(walk *self) {
    const gr_ranking *best = self->best;
    const bool is_full = best->count == best->capacity;
    self->limit = is_full ? (best->results[best->count - 1U].cost - self->base) : INT32_MAX;
    if ((self->distance->beam > 0) && (best->count > 0U)) {
        self->limit =
            gr_min(self->limit, (best->results[0].cost - self->base) + self->distance->beam);
    }
}

static size_t column_at(const walk *self, size_t index) {
    return index * self->distance->table.width;
}

static void spell_codes(walk *self) {
    for (size_t code = 0U; code < CODES; code++) {
        const uint8_t byte = (uint8_t)code;
        const gr_tree alone = {.bytes = &byte, .size = 1U, .alphabet = self->list->tree.alphabet};
        uint32_t position = 0U;
        for (size_t i = 0U; position < GR_FRAGMENT_LABELS; i++) {
            const uint32_t label = gr_tree_label(&alone, &position);
            self->labels[code][i] =
                (uint8_t)(label | ((position == GR_FRAGMENT_LABELS) ? LAST_OF_CODE : 0U));
        }
    }
}

/* False after the last child. A child that leaves its parent is damage, and ends the branch. */
static GR_INLINE bool next_child(const gr_tree *tree, gr_branch *branch, bool is_tight,
                                 gr_node *node) {
    while ((branch->next < branch->end) && gr_tree_node(tree, branch->next, node) &&
           (node->end <= branch->end)) {
        const uint32_t offset = branch->next;
        branch->next = node->end;
        if (!is_tight || (branch->put_off != 0U) ||
            ((node->end - offset) <= (branch->end - node->end))) {
            return true;
        }
        branch->put_off = offset;
    }
    const uint32_t put_off = branch->put_off;
    branch->next = branch->end;
    branch->put_off = 0U;
    return (put_off != 0U) && gr_tree_node(tree, put_off, node);
}

/* Puts the next children of the top branches into the lanes. Returns the set of those. */
static uint64_t fill_lanes(walk *self) {
    const gr_active_list list = *self->list;
    const int32_t scale = gr_list_prior_scale(self->list);
    const int32_t limit = gr_clamp(self->limit, -1, (INT16_MAX - 1) * GR_EDIT_STEP);
    const int32_t room = (int32_t)self->capacity - (int32_t)(self->depth + RESERVE);
    const size_t most = (size_t)gr_clamp(room, 1, (int32_t)self->lane_count);
    size_t lane = 0U;
    while ((lane < most) && (self->depth > 0U)) {
        gr_branch branch = self->distance->branches[self->depth - 1U];
        const size_t from = column_at(self, self->lane_count + self->depth - 1U);
        gr_node node;
        while ((lane < most) && next_child(&list.tree, &branch, room < 1, &node)) {
            uint32_t history = node.cost;
            int32_t prior = (int32_t)node.cost * scale;
            if ((list.penalty > 0U) &&
                (branch.is_outside || !gr_mask_touches(list.mask, node.start, node.end))) {
                if (list.penalty == (uint32_t)GR_ONLY) {
                    continue;
                }
                history |= GR_LIST_OUTSIDE_MASK;
                prior += (int32_t)list.penalty * GR_NAT;
            }
            self->cursors[lane] =
                (cursor){gr_position_at(node.start), node.end, (uint16_t)history, (uint16_t)prior};
            self->lanes.from[lane] = (uint16_t)from;
            self->lanes.limits[lane] = (int16_t)(((limit - prior) >> GR_EDIT_STEP_BITS) + 1);
            lane++;
        }
        self->distance->branches[self->depth - 1U] = branch;
        self->depth -= ((branch.next >= branch.end) && (branch.put_off == 0U)) ? 1U : 0U;
    }
    return (lane == 0U) ? 0U : (UINT64_MAX >> (GR_LANES - lane));
}

/* Reads each lane's next label. Returns those that have a grapheme or a space to step. */
static uint64_t advance(walk *self, uint64_t set) {
    const uint8_t *bytes = self->list->tree.bytes;
    const uint32_t label_count = self->distance->edits.labels;
    uint64_t going = 0U;
    for (uint64_t rest = set; rest != 0U; rest &= rest - 1U) {
        const size_t lane = gr_first_lane(rest);
        cursor *at = &self->cursors[lane];
        const uint32_t offset = gr_offset_of(at->position);
        const uint32_t found = self->labels[bytes[offset]][at->position % GR_FRAGMENT_LABELS];
        const uint32_t label = found & ~LAST_OF_CODE;
        at->position = (at->position | ((found / LAST_OF_CODE) * (GR_FRAGMENT_LABELS - 1U))) + 1U;
        self->lanes.labels[lane] = (uint8_t)label;
        going |= gr_lane_if(label < label_count, lane) & gr_lane_if(offset < at->end, lane);
    }
    self->stopped |= set & ~going;
    return going;
}

static const int16_t *column_of(const walk *self, size_t lane) {
    return &self->distance->table.columns[self->lanes.from[lane]];
}

/* What is left of the input is stray. */
static void end_name(walk *self, size_t lane) {
    const int16_t *column = column_of(self, lane);
    const int16_t *strays = self->distance->strays;
    const cursor *at = &self->cursors[lane];
    const size_t last = self->distance->table.cells - 1U;
    int32_t least = column[last];
    for (size_t j = 0U; self->distance->has_strays && (j < last); j++) {
        least = gr_min(least, column[j] + (strays[last] - strays[j]));
    }
    const int32_t cost = (least * GR_EDIT_STEP) + at->prior;
    if (cost <= self->limit) {
        const gr_state state = {at->position, at->history};
        gr_list_offer(self->list, self->index, state, self->base + cost, self->best);
        set_limit(self);
    }
}

static void add_branch(walk *self, const int16_t *column, gr_branch branch) {
    const gr_column_table *table = &self->distance->table;
    int16_t *kept = &table->columns[column_at(self, self->lane_count + self->depth)];
    for (size_t j = 0U; j < table->width; j += GR_CELL_MULTIPLE) {
        (void)memcpy(&kept[j], &column[j], GR_CELL_MULTIPLE * sizeof *kept);
    }
    self->distance->branches[self->depth] = branch;
    self->depth++;
}

static size_t dearest_lane(const walk *self, uint64_t set) {
    size_t dearest = 0U;
    int32_t most = -1;
    for (uint64_t rest = set; rest != 0U; rest &= rest - 1U) {
        const size_t lane = gr_first_lane(rest);
        int32_t least = INT16_MAX;
        for (size_t j = 0U; j < self->distance->table.cells; j++) {
            least = gr_min(least, column_of(self, lane)[j]);
        }
        const int32_t cost = (least * GR_EDIT_STEP) + self->cursors[lane].prior;
        dearest = (cost > most) ? lane : dearest;
        most = gr_max(most, cost);
    }
    return dearest;
}

/* Names go first, as one that ends at once still has its parent's column. At the root the best
 * branch goes on top, so that the limit falls early; further down the first, to read forward. */
static void settle(walk *self, bool is_root) {
    uint64_t names = 0U;
    uint64_t branches = 0U;
    for (; self->stopped != 0U; self->stopped &= self->stopped - 1U) {
        const size_t lane = gr_first_lane(self->stopped);
        const uint32_t label = self->lanes.labels[lane];
        const bool has_own_column = self->lanes.from[lane] == column_at(self, lane);
        names |= gr_lane_if(label == GR_LABEL_END, lane);
        branches |= gr_lane_if(label == AT_BRANCH, lane) & gr_lane_if(has_own_column, lane);
    }
    for (; names != 0U; names &= names - 1U) {
        end_name(self, gr_first_lane(names));
    }
    while (branches != 0U) {
        const size_t lane = is_root ? dearest_lane(self, branches) : gr_last_lane(branches);
        const cursor *at = &self->cursors[lane];
        const bool is_outside = (at->history & GR_LIST_OUTSIDE_MASK) != 0U;
        add_branch(self, column_of(self, lane),
                   (gr_branch){gr_offset_of(at->position), at->end, 0U, is_outside});
        branches ^= gr_lane_if(true, lane);
    }
}

static void search_list(walk *self) {
    spell_codes(self);
    add_branch(self, self->distance->strays, (gr_branch){1U, self->list->tree.size, 0U, false});
    for (bool is_root = true; self->depth > 0U; is_root = false) {
        uint64_t going = advance(self, fill_lanes(self));
        while (going != 0U) {
            going = advance(self, gr_step_columns(&self->distance->table, &self->lanes, going));
        }
        settle(self, is_root);
    }
}

void gr_distance_search(const gr_distance *distance, const gr_name_graph *names, int32_t extra,
                        gr_ranking *best) {
    const int32_t columns = (int32_t)(distance->column_cells / distance->table.width);
    const int32_t lane_count = gr_min((columns - (int32_t)RESERVE) / 3, (int32_t)GR_LANES);
    walk self = {.distance = distance,
                 .base = extra + (distance->offset * GR_EDIT_STEP),
                 .best = best,
                 .lane_count = (uint32_t)lane_count,
                 .capacity = (uint32_t)gr_min(columns - lane_count, (int32_t)GR_MOST_BRANCHES)};
    set_limit(&self);
    for (; self.index < names->count; self.index++) {
        self.list = &names->lists[self.index];
        search_list(&self);
    }
}
