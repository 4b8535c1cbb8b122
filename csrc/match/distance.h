/* The weighted Levenshtein distance from one input to every name of a list. The tree is walked
 * depth first with a column of the distance table for each prefix, and a subtree is left out once
 * no name in it can be among the best. */
#ifndef GR_DISTANCE_H
#define GR_DISTANCE_H

#include "grapheme/mapper.h"
#include "match/edits.h"
#include "search/names.h"

/* No one step costs more than this above its slot's best, so that a column fits 16 bits. */
#define GR_DEAREST_EDIT 127

/* Costs are in edit steps. Each slot's best is taken off all its costs, so none is negative and a
 * column's least cell never falls. */
typedef struct {
    gr_edits edits;
    int32_t stray_cost;
    int32_t cut_cost;
    uint32_t max_slots;
    uint32_t slot_count;
    uint32_t width;
    int32_t offset;         /* what has been taken off */
    int16_t *rows;          /* [label]: its takes, then its skips; GR_NOTHING's are the strays' */
    int16_t *most_deletion; /* by cell */
    int16_t *columns;       /* one for each level of the walk */
    int16_t deletions[GR_MAX_GRAPHEMES + 1U];
} gr_distance;

/* The arena may be one that only counts. */
void gr_distance_init(gr_distance *distance, uint32_t labels, const gr_mapper_config *config,
                      gr_arena *arena);

/* Begins an input of exactly `slot_count` slots, which is `max_slots` at most. */
void gr_distance_begin(gr_distance *distance, const gr_edits *edits, uint32_t slot_count);

/* If the slot `continues` the one before in time, both may be one grapheme. */
void gr_distance_add(gr_distance *distance, gr_slot slot, bool continues);

/* Offers the lists' names at their distance and prior, plus `extra` in 1/64 nat. */
void gr_distance_search(gr_distance *distance, const gr_name_graph *names, int32_t extra,
                        gr_ranking *best);

#endif
