/* The names that the first pass knows. */
#include "grapheme/two_pass.h"
#include "lexicon/scan.h"
#include "search/names.h"

#if GR_VERY_SHORT >= GR_COUNTED_GRAPHEMES
#error "a scan cannot tell the very short forms from the others"
#endif

/* Leaves them in the order of their rows. */
static void find_largest(const gr_tree *tree, gr_ranking *largest) {
    for (gr_scan at = gr_scan_of(tree); gr_scan_next(&at);) {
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
    for (gr_scan at = gr_scan_of(&tree); gr_scan_next(&at);) {
        if ((at.graphemes <= (uint32_t)GR_VERY_SHORT) || has_row(&names, at.entry.row)) {
            if (*count < room) {
                handles[*count] = at.handle;
            }
            (*count)++;
        }
    }
    return (*count <= room) ? GR_OK : GR_ERROR_MEMORY;
}
