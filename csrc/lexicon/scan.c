#include "lexicon/scan.h"

static void enter_node(gr_scan *at, const gr_node *node) {
    while ((at->graphemes > 0U) && (at->until[at->graphemes - 1U] <= node->start)) {
        at->graphemes--;
    }
    uint32_t position = gr_position_at(node->start);
    uint32_t label = GR_LABEL_SPACE;
    while ((label != GR_BRANCH) && (label != GR_LABEL_END) &&
           (gr_offset_of(position) < at->tree->size)) {
        label = gr_tree_label(at->tree, &position);
        if (gr_is_letter(label) && (at->graphemes < GR_COUNTED_GRAPHEMES)) {
            at->until[at->graphemes] = node->end;
            at->graphemes++;
        }
    }
    at->entry = (gr_entry){
        .cost = node->cost, .end = gr_offset_of(position), .is_last = label != GR_LABEL_END};
}

bool gr_scan_next(gr_scan *at) {
    gr_node node;
    while (at->entry.is_last && gr_tree_node(at->tree, at->entry.end, &node)) {
        enter_node(at, &node);
    }
    at->handle = at->entry.end;
    return !at->entry.is_last && gr_tree_entry(at->tree, at->handle, &at->entry);
}
