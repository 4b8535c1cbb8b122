/* The builder's raw material: one record for each spoken form, and a sort that can pause. */
#ifndef GR_RECORDS_H
#define GR_RECORDS_H

#include "lexicon/language.h"

/* The labels follow, then the display code. Records have no alignment. */
typedef struct {
    uint8_t label_count;
    uint8_t display_size;
    uint8_t rank; /* GR_RANK_SHORTENED, and the cost in the bits below */
    uint8_t row[3];
} gr_record;

#define GR_RANK_SHORTENED 0x80U

static inline gr_bytes gr_record_labels(const gr_record *record) {
    return (gr_bytes){(const uint8_t *)&record[1], record->label_count};
}

static inline const gr_record *gr_record_at(const uint8_t *records, uint32_t offset) {
    return (const void *)&records[offset];
}

/* A stable merge sort of offsets, by labels and then by rank. The result is in `order`. */
typedef struct {
    const uint8_t *records;
    uint32_t *order;
    uint32_t *spare;
    uint32_t count;
    uint32_t run;
    uint32_t left;
    uint32_t right;
    uint32_t done;
} gr_sort;

/* Moves up to `budget` offsets. Returns whether the sort is complete. */
bool gr_sort_step(gr_sort *sort, uint32_t budget);

#endif
