/* The mapper's inner loop: one more label of each of several names, against all slots of the input.
 * Every version gives the same bits as the plain one. */
#ifndef GR_COLUMNS_H
#define GR_COLUMNS_H

#include "kernels/kernels.h"

#define GR_CELL_MULTIPLE 16U

/* Cell j of a column is the least cost of a name so far against the first j slots. All values are
 * 0 to INT16_MAX, where sums stop. A label's row is two arrays of `width` cells: what it costs that
 * slot j was heard for it, and the sum, up to slot j, of what it costs to pass over one. */
typedef struct {
    int16_t *rows;
    int16_t *deletions;     /* by label */
    int16_t *most_deletion; /* by cell */
    int16_t *columns;
    uint32_t cells; /* that count; those after them are never less than the last */
    uint32_t width; /* a multiple of GR_CELL_MULTIPLE */
} gr_column_table;

/* Lane i writes column i of the table. A set of lanes has a bit for each. */
#define GR_LANES 64U

typedef struct {
    uint16_t from[GR_LANES]; /* the first cell of the lane's last column; it becomes its own */
    int16_t limits[GR_LANES];
    uint8_t labels[GR_LANES];
} gr_lanes;

static inline uint64_t gr_lane_if(bool is_in, size_t lane) {
    const uint64_t bit = is_in ? 1U : 0U;
    return bit << lane;
}

/* These take a set that is not empty. */
static inline size_t gr_last_lane(uint64_t set) {
#ifdef GR_KERNELS_AVX2
    return 63U - (size_t)__builtin_clzll(set);
#else
    const uint32_t high = (uint32_t)(set >> 32);
    const int32_t length = (high != 0U) ? (32 + gr_bit_length(high)) : gr_bit_length((uint32_t)set);
    return (size_t)length - 1U;
#endif
}

static inline size_t gr_first_lane(uint64_t set) {
#ifdef GR_KERNELS_AVX2
    return (size_t)__builtin_ctzll(set);
#else
    return gr_last_lane(set & (0U - set));
#endif
}

/* Returns the lanes that still have a cell below their limit. */
uint64_t gr_step_columns(const gr_column_table *table, gr_lanes *lanes, uint64_t set);

#endif
