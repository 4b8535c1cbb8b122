/* The mapper: the names nearest to typed text, a chain of graphemes or a lattice, by a weighted
 * Levenshtein distance plus their priors. It needs no recogniser, and its results are exact.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_MAPPER_H
#define GRAPHEME_MAPPER_H

#include "grapheme/lattice.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GR_MAX_SLOTS 250
#define GR_MAX_MAPPED 10000 /* results of one call */

typedef struct gr_mapper gr_mapper;

typedef struct {
    /* The longest input, 1 to GR_MAX_SLOTS: the graphemes of a chain, or the frames of a lattice
     * that are not plainly silent. The memory follows it. */
    uint32_t max_slots;
    bool plain_costs;    /* every edit costs the same, even if the model has a matrix */
    bool without_priors; /* all names and spoken forms are equally likely */
    /* In 1/64 nat; 0 for no such allowance. The most that a stray grapheme costs before or after
     * the name, and the most that each grapheme costs which is missing from the name's end. */
    uint16_t stray_cost;
    uint16_t cut_cost;
} gr_mapper_config;

gr_mapper_config gr_default_mapper(void);

/* 0 if an argument is unsound. Here and below, a NULL config means the default. */
size_t gr_mapper_size(const gr_model *model, const gr_mapper_config *config);

/* The memory may have any alignment. Nothing needs to be freed. */
gr_status gr_mapper_init(gr_mapper **mapper, void *memory, size_t size, const gr_model *model,
                         const gr_mapper_config *config);

/* As gr_use_lists and gr_prefer_group. */
gr_status gr_mapper_use_lists(gr_mapper *mapper, const gr_list *lists, uint32_t count);
gr_status gr_mapper_prefer_group(gr_mapper *mapper, uint32_t list, uint32_t group,
                                 uint32_t penalty);

/* Each writes the best names, the best first. `count` is the room (1 to GR_MAX_MAPPED), and then
 * how many there are. Input of more than `max_slots` gives GR_ERROR_TOO_LONG. */

/* UTF-8, which is read by the model's spelling rules as a name is. */
gr_status gr_map_text(gr_mapper *mapper, const char *text, uint32_t size, gr_result *results,
                      uint32_t *count);

/* Labels: the model's graphemes count from 1. Spaces, which are 0, cost nothing. */
gr_status gr_map_chain(gr_mapper *mapper, const uint8_t *labels, uint32_t size, gr_result *results,
                       uint32_t *count);

/* The frames from `first` up to, but not including, `end`. */
gr_status gr_map_lattice(gr_mapper *mapper, const gr_lattice *lattice, uint32_t first, uint32_t end,
                         gr_result *results, uint32_t *count);

#ifdef __cplusplus
}
#endif

#endif
