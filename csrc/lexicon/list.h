/* The parts of a list image beside its tree: ids and groups. */
#ifndef GR_LIST_H
#define GR_LIST_H

#include "lexicon/tree.h"

/* Rising offsets of entries in a tree: a search can keep to the paths that lead to them. */
typedef struct {
    const uint32_t *offsets;
    uint32_t count;
} gr_mask;

/* The index of the first offset that is at least `offset`; the count if there is none. */
static inline uint32_t gr_mask_find(gr_mask mask, uint32_t offset) {
    uint32_t low = 0U;
    uint32_t high = mask.count;
    while (low < high) {
        const uint32_t middle = low + ((high - low) / 2U);
        if (mask.offsets[middle] < offset) {
            low = middle + 1U;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Whether the mask has an offset from `start` up to, but not including, `end`. */
static inline bool gr_mask_touches(gr_mask mask, uint32_t start, uint32_t end) {
    const uint32_t index = gr_mask_find(mask, start);
    return (index < mask.count) && (mask.offsets[index] < end);
}

/* Numbers of 1 to 4 bytes each. */
typedef struct {
    const uint8_t *bytes;
    uint32_t width;
    uint32_t count;
} gr_numbers;

/* 0 past the end. */
static inline uint32_t gr_number_at(const gr_numbers *column, uint32_t index) {
    uint32_t number = 0U;
    if (index < column->count) {
        const uint8_t *bytes = &column->bytes[index * column->width];
        for (uint32_t i = column->width; i > 0U; i--) {
            number = (number << 8) | bytes[i - 1U];
        }
    }
    return number;
}

/* A section of pieces: their count, where each starts and the last ends, and their bytes. */
uint32_t gr_piece_count(const void *image, uint32_t tag);
gr_bytes gr_piece_of(const void *image, uint32_t tag, uint32_t index);
gr_string gr_text_piece_of(const void *image, uint32_t tag, uint32_t index);

/* The list in a checked list or grammar image. */
gr_status gr_list_in(gr_list *list, const void *image);

gr_mask gr_list_group_mask(const gr_list *list, uint32_t group);

uint32_t gr_list_id(const gr_list *list, uint32_t row);

#endif
