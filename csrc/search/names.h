/* The graph of one or more name lists, and the best names among its tokens. */
#ifndef GR_NAMES_H
#define GR_NAMES_H

#include "lexicon/list.h"
#include "search/ranking.h"
#include "search/viterbi.h"

/* A walk through a list starts at position 0, and keeps to the low bits of the history, which
 * start as 0: the prior paid so far, and two flags. The other bits are left to the graph. */
#define GR_LIST_PRIOR 0xFFU
#define GR_LIST_OUTSIDE_MASK 0x100U
#define GR_LIST_ENDED 0x200U /* after GR_LABEL_END; the position is then that of the entries */
#define GR_LIST_HISTORY_BITS 10U

typedef struct {
    gr_list list;
    gr_tree tree;
    gr_mask mask;
    uint32_t penalty;    /* in nats, outside the mask; 0 if there is no mask */
    bool without_priors; /* all names and spoken forms are equally likely */
} gr_active_list;

/* With no mask. It fails if the list is not open, or was built for another alphabet. */
gr_status gr_list_activate(gr_active_list *active, const gr_list *list,
                           const gr_alphabet *alphabet);

void gr_list_prefer(gr_active_list *active, uint32_t group, uint32_t penalty);

/* What a step of the list's priors costs. */
int32_t gr_list_prior_scale(const gr_active_list *active);

/* The arcs from a state of the walk, with the priors on them: GR_MAX_ARCS at most. */
uint32_t gr_list_arcs(const gr_active_list *active, gr_state state, gr_arc *arcs);

/* Offers each entry of a state that has ended, at `cost`, as a result of list number `index`. */
void gr_list_offer(const gr_active_list *active, uint32_t index, gr_state state, int32_t cost,
                   gr_ranking *best);

/* How many names a search of the list can give. */
uint32_t gr_list_choices(const gr_active_list *active);

/* How many graphemes an entry's spoken form has. */
uint32_t gr_list_graphemes(const gr_active_list *active, uint32_t handle);

typedef struct {
    gr_active_list lists[GR_MAX_LISTS];
    uint32_t count;
} gr_name_graph;

static inline bool gr_lists_are_sound(const gr_list *lists, uint32_t count) {
    return ((lists != NULL) || (count == 0U)) && (count <= (uint32_t)GR_MAX_LISTS);
}

static inline bool gr_preference_is_sound(const gr_name_graph *names, uint32_t list, uint32_t group,
                                          uint32_t penalty) {
    return (list < names->count) && (group < names->lists[list].list.group_count) &&
           ((penalty <= (uint32_t)GR_MAX_PENALTY) || (penalty == (uint32_t)GR_ONLY));
}

/* Activates all the lists or, if one fails, changes nothing. */
gr_status gr_name_graph_use(gr_name_graph *names, const gr_list *lists, uint32_t count,
                            const gr_alphabet *alphabet);

/* Resets the search to the roots of the lists. */
void gr_name_graph_start(gr_name_graph *names, gr_viterbi *search);

/* The best entries, GR_MAX_RESULTS at most. They lie in the search's scratch. */
gr_ranking gr_name_graph_results(const gr_name_graph *names, gr_viterbi *search);

#endif
