/* Reads a list's prefix tree in place (docs/formats.md). Every offset is checked as it is used, and
 * only ever grows, so a damaged tree gives wrong names and nothing worse. */
#ifndef GR_TREE_H
#define GR_TREE_H

#include "lexicon/language.h"

#define GR_BRANCH 255U
#define GR_TREE_PADDING 8U /* after the tree: a header can be read at any offset inside it */
#define GR_MAX_TREE_BYTES 0x10000000U
#define GR_LONG_SCRIPT 127U

/* The LIST section. */
typedef struct {
    uint32_t name_count;
    uint32_t row_bytes;
} gr_list_header;

typedef struct {
    const uint8_t *bytes;
    uint32_t size;
    const gr_alphabet *alphabet;
    gr_list_header header;
} gr_tree;

typedef struct {
    uint32_t start; /* of its labels */
    uint32_t end;   /* of all that lies under it */
    uint32_t cost;  /* the least under it, in 1/GR_LIST_NAT */
    bool is_last;
} gr_node;

typedef struct {
    uint32_t row;
    uint32_t cost;
    uint32_t style;  /* if there is no script */
    gr_bytes script; /* data is NULL if there is none */
    uint32_t end;
    bool is_last;
} gr_entry;

gr_status gr_tree_open(gr_tree *tree, const void *image);

/* A position is a byte's offset << 3, plus the index into that byte's fragment. */
static inline uint32_t gr_position_at(uint32_t offset) {
    return offset << 3;
}

static inline uint32_t gr_offset_of(uint32_t position) {
    return position >> 3;
}

/* Returns false if `offset` holds no node. */
static inline bool gr_tree_node(const gr_tree *tree, uint32_t offset, gr_node *node) {
    if (offset >= tree->size) {
        return false;
    }
    uint32_t at = offset;
    uint32_t value = tree->bytes[at] & 0x7FU;
    for (uint32_t shift = 7U; (tree->bytes[at] >= 0x80U) && (shift < 32U); shift += 7U) {
        at++;
        value |= (tree->bytes[at] & 0x7FU) << shift;
    }
    node->cost = ((value & 1U) != 0U) ? tree->bytes[at + 1U] : 0U;
    node->is_last = (value & 2U) != 0U;
    node->start = at + 1U + (value & 1U);
    node->end = node->start + (value >> 2);
    return node->start < tree->size;
}

/* The label at a position inside the tree, which moves on. At a branch it is GR_BRANCH. */
static inline uint32_t gr_tree_label(const gr_tree *tree, uint32_t *position) {
    const uint32_t code = tree->bytes[gr_offset_of(*position)];
    const uint32_t index = *position % GR_FRAGMENT_LABELS;
    uint32_t label = code;
    *position |= GR_FRAGMENT_LABELS - 1U;
    if ((code - GR_FIRST_FRAGMENT) < GR_FRAGMENT_COUNT) {
        const uint8_t *fragment = tree->alphabet->fragments[code - GR_FIRST_FRAGMENT];
        label = fragment[index] & GR_LABEL_END;
        if (((index + 1U) < GR_FRAGMENT_LABELS) && (fragment[index + 1U] != GR_NO_LABEL)) {
            *position -= (GR_FRAGMENT_LABELS - 1U) - index;
        }
    }
    *position += 1U;
    return label;
}

/* `entry->cost` comes in as that of the entry before, or of the node. False if there is none. */
bool gr_tree_entry(const gr_tree *tree, uint32_t offset, gr_entry *entry);

/* The labels on the way from the root to the entry at `offset`. */
bool gr_tree_path(const gr_tree *tree, uint32_t offset, gr_text *labels);

#endif
