/* The graph of one or more name lists, and the best names among its tokens. */
#ifndef GR_NAMES_H
#define GR_NAMES_H

#include "lexicon/list.h"
#include "search/viterbi.h"

typedef struct {
    gr_list list;
    gr_tree tree;
    gr_mask mask;
    uint32_t penalty; /* in nats, outside the mask; 0 if there is no mask */
} gr_active_list;

typedef struct {
    gr_active_list lists[GR_MAX_LISTS];
    uint32_t count;
} gr_name_graph;

/* Resets the search to the roots of the lists. */
void gr_name_graph_start(const gr_name_graph *names, gr_viterbi *search);

/* The best entries, GR_MAX_RESULTS at most. They lie in the search's scratch. */
const gr_result *gr_name_graph_results(const gr_name_graph *names, gr_viterbi *search,
                                       uint32_t *count);

#endif
