/* Reads a tree's entries in the order in which they lie. */
#ifndef GR_SCAN_H
#define GR_SCAN_H

#include "lexicon/tree.h"

#define GR_COUNTED_GRAPHEMES 4U

typedef struct {
    const gr_tree *tree;
    uint32_t handle;
    gr_entry entry;
    uint32_t graphemes;                   /* of its spoken form: GR_COUNTED_GRAPHEMES at most */
    uint32_t until[GR_COUNTED_GRAPHEMES]; /* the end of the node that holds each of them */
} gr_scan;

static inline gr_scan gr_scan_of(const gr_tree *tree) {
    return (gr_scan){.tree = tree, .entry = {.end = 1U, .is_last = true}};
}

/* False after the last. */
bool gr_scan_next(gr_scan *at);

#endif
