/* The weighted Levenshtein distance from one input to every name of a list: distance.c works out
 * what each label costs against each slot, and nearest.c walks the lists with that. */
#ifndef GR_DISTANCE_H
#define GR_DISTANCE_H

#include "grapheme/mapper.h"
#include "kernels/columns.h"
#include "match/edits.h"
#include "search/names.h"

/* No one step costs more than this above its slot's best, so that a column fits 16 bits. */
#define GR_DEAREST_EDIT 127

#define GR_FEWEST_COLUMNS 32U /* with which any tree can be walked */
#define GR_MOST_BRANCHES 200U /* that wait at one time */

/* A branch whose children are yet to be visited. */
typedef struct {
    uint32_t next; /* child, or `end` */
    uint32_t end;
    uint32_t put_off; /* a child that goes last, or 0 */
    bool is_outside;  /* the mask */
} gr_branch;

/* Costs are in edit steps. Each slot's best is taken off all its costs, so none is negative and a
 * column's least cell never falls. The row of the space changes no column. */
typedef struct {
    gr_edits edits;
    int32_t stray_cost; /* it may change between two slots */
    int32_t cut_cost;
    int32_t beam; /* in 1/64 nat; unless it is 0, names this far from the best may be left out */
    uint32_t max_slots;
    int32_t offset; /* what has been taken off */
    gr_column_table table;
    int16_t *strays;       /* the sum, up to slot j, of what one costs outside the name */
    bool has_strays;       /* whether any of them is less than an insertion */
    uint32_t column_cells; /* the room in the table */
    gr_branch *branches;
} gr_distance;

/* The arena may be one that only counts. */
void gr_distance_init(gr_distance *distance, uint32_t labels, const gr_mapper_config *config,
                      gr_arena *arena);

/* Begins an input of exactly `slot_count` slots, which is `max_slots` at most. */
void gr_distance_begin(gr_distance *distance, const gr_edits *edits, uint32_t slot_count);

/* If the slot `continues` the one before in time, both may be one grapheme. */
void gr_distance_add(gr_distance *distance, gr_frame_slot slot, bool continues);

/* Offers the lists' names at their distance and prior, plus `extra` in 1/64 nat. */
void gr_distance_search(const gr_distance *distance, const gr_name_graph *names, int32_t extra,
                        gr_ranking *best);

#endif
