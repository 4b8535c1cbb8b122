/* The likeliest names that go on from some states of the lists' trees, found best first. */
#ifndef GR_COMPLETIONS_H
#define GR_COMPLETIONS_H

#include "spelling/letter_walk.h"

/* Priors are pushed toward the root, so each state leads to a name at its own cost. Hence no more
 * states are needed than results, but for those that lead to the same names. */
#define GR_MAX_STEMS 128U

typedef struct {
    gr_state state;
    int32_t cost;
} gr_stem;

typedef struct {
    uint32_t count;
    gr_stem stems[GR_MAX_STEMS]; /* the best last */
} gr_completions;

void gr_completions_add(gr_completions *completions, gr_state state, int32_t cost);

/* Uses up the states. `arcs` is scratch for GR_MAX_ARCS. */
void gr_completions_offer(gr_completions *completions, const gr_name_graph *names, gr_arc *arcs,
                          gr_ranking *best);

#endif
