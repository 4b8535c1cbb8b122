/* The graph of a grammar. Each word and each slot is a walk through a list's tree.
 *
 * A path has two traces. `meanings` holds its fills and tags, and keeps paths apart, so that each
 * slot has an N-best. `steps` holds its edges and is only carried, so that all wordings which lead
 * to a slot share one walk through the list. */
#ifndef GR_PHRASE_GRAPH_H
#define GR_PHRASE_GRAPH_H

#include "phrases/slots.h"
#include "search/trace.h"

/* A step is frame << 16 | edge. A word's is made when it ends, and has no frame. A slot's is made
 * when it begins, and GR_SLOT_LEFT follows when the next part does. */
#define GR_SLOT_LEFT 0xFFFFU

typedef struct {
    gr_automaton automaton;
    gr_active_list words;
    gr_slots slots;
    gr_trace meanings;
    gr_trace steps;
    const gr_costs *costs;
    uint32_t frame;
    int32_t unknown_grapheme_cost; /* for each frame in which unknown words have a grapheme */
    int32_t lent;                  /* to the tokens in unknown words, for this frame */
    gr_arc firsts[GR_MAX_ARCS];    /* scratch */
} gr_phrase_graph;

/* A way out of a word or slot that has ended. */
typedef struct {
    uint32_t to;
    uint32_t edge; /* of a word; otherwise GR_SLOT_LEFT */
    uint32_t fill; /* of a slot; otherwise 0 */
    uint32_t tags;
    int32_t cost;
} gr_way;

/* Takes a graph's traces from the arena, which may be one that only counts. */
void gr_phrase_traces_init(gr_trace *meanings, gr_trace *steps, gr_arena *arena);

gr_status gr_phrase_graph_bind(gr_phrase_graph *graph, const gr_grammar *grammar,
                               const gr_slot *slots, const gr_alphabet *alphabet);

/* Resets the search to the start of the grammar. Each frame's costs will be in `costs`. */
void gr_phrase_graph_start(gr_phrase_graph *graph, gr_viterbi *search, const gr_costs *costs);

/* In place of gr_viterbi_step. */
void gr_phrase_graph_step(gr_phrase_graph *graph, gr_viterbi *search);

/* The cheapest way from a state to the end of a phrase, with the cost of ending. False if none. */
bool gr_way_to_end(const gr_phrase_graph *graph, gr_state state, gr_way *way);

/* The fills that a state has passed, and then `last` unless that is 0. */
void gr_fills_of(const gr_phrase_graph *graph, gr_state state, uint32_t last, gr_fills *path);

/* A hash of the fills, tags and intent of a phrase that ends by this way. */
uint32_t gr_meaning_of(const gr_phrase_graph *graph, gr_state state, const gr_way *way);

#endif
