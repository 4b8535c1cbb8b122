/* The names that the first pass knows. */
#include "grapheme/two_pass.h"
#include "lexicon/forms.h"
#include "search/names.h"

/* Reads a tree's entries in the order in which they lie. */
typedef struct {
    const gr_tree *tree;
    uint32_t handle;
    gr_entry entry;
    uint32_t graphemes;                /* of its spoken form: GR_VERY_SHORT + 1 at most */
    uint32_t until[GR_VERY_SHORT + 1]; /* the end of the node that holds each of them */
} scan;

static scan scan_of(const gr_tree *tree) {
    return (scan){.tree = tree, .entry = {.end = 1U, .is_last = true}};
}

static void enter_node(scan *at, const gr_node *node) {
    while ((at->graphemes > 0U) && (at->until[at->graphemes - 1U] <= node->start)) {
        at->graphemes--;
    }
    uint32_t position = gr_position_at(node->start);
    uint32_t label = GR_LABEL_SPACE;
    while ((label != GR_BRANCH) && (label != GR_LABEL_END) &&
           (gr_offset_of(position) < at->tree->size)) {
        label = gr_tree_label(at->tree, &position);
        if (gr_is_letter(label) && (at->graphemes <= (uint32_t)GR_VERY_SHORT)) {
            at->until[at->graphemes] = node->end;
            at->graphemes++;
        }
    }
    at->entry = (gr_entry){
        .cost = node->cost, .end = gr_offset_of(position), .is_last = label != GR_LABEL_END};
}

static bool next_entry(scan *at) {
    gr_node node;
    while (at->entry.is_last && gr_tree_node(at->tree, at->entry.end, &node)) {
        enter_node(at, &node);
    }
    at->handle = at->entry.end;
    return !at->entry.is_last && gr_tree_entry(at->tree, at->handle, &at->entry);
}

/* Leaves them in the order of their rows. */
static void find_largest(const gr_tree *tree, gr_ranking *largest) {
    for (scan at = scan_of(tree); next_entry(&at);) {
        const gr_result name = {.row = at.entry.row, .cost = (int32_t)at.entry.cost};
        gr_ranking_offer(largest, &name);
    }
    const uint32_t count = largest->count;
    largest->count = 0U;
    for (size_t i = 0U; i < count; i++) {
        const gr_result name = {.row = largest->results[i].row};
        gr_ranking_offer(largest, &name);
    }
}

static bool has_row(const gr_ranking *by_row, uint32_t row) {
    uint32_t low = 0U;
    for (uint32_t span = by_row->count; span > 1U; span -= span / 2U) {
        low += (by_row->results[low + (span / 2U)].row <= row) ? (span / 2U) : 0U;
    }
    return (by_row->count > 0U) && (by_row->results[low].row == row);
}

gr_status gr_choose_known(const gr_list *list, uint32_t largest, gr_result *scratch,
                          uint32_t *handles, uint32_t *count) {
    gr_tree tree;
    if ((list == NULL) || (count == NULL) || (largest > (uint32_t)GR_MAX_MAPPED) ||
        ((scratch == NULL) && (largest > 0U)) || ((handles == NULL) && (*count > 0U)) ||
        (gr_tree_open(&tree, list->image) != GR_OK)) {
        return GR_ERROR_ARGUMENT;
    }
    gr_ranking names = {scratch, largest, 0U};
    if (largest > 0U) {
        find_largest(&tree, &names);
    }
    const uint32_t room = *count;
    *count = 0U;
    for (scan at = scan_of(&tree); next_entry(&at);) {
        if ((at.graphemes <= (uint32_t)GR_VERY_SHORT) || has_row(&names, at.entry.row)) {
            if (*count < room) {
                handles[*count] = at.handle;
            }
            (*count)++;
        }
    }
    return (*count <= room) ? GR_OK : GR_ERROR_MEMORY;
}
