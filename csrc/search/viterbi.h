/* Token passing over any graph of labels. The graph knows spelling and priors; the engine adds
 * trigrapheme contexts, the blank, and pruning. */
#ifndef GR_VITERBI_H
#define GR_VITERBI_H

#include "acoustic/units.h"
#include "base/arena.h"

#define GR_MAX_ARCS 64U
#define GR_DEAD INT16_MAX

/* Both words are the graph's own. Paths merge only where both agree, so `history` can keep them
 * apart by what they have passed: a list, a filled slot, a link in a backtrace. */
typedef struct {
    uint32_t position;
    uint32_t history;
} gr_state;

typedef struct {
    gr_state to;
    int16_t cost;
    uint16_t label;
} gr_arc;

typedef struct gr_viterbi gr_viterbi;

/* The edge of a word (GR_LABEL_SPACE or GR_LABEL_END) is not said, and must be followed by a
 * grapheme. A state may have several arcs with one label. */
typedef struct {
    /* Writes the arcs that leave a state, GR_MAX_ARCS at most. Returns how many. */
    uint32_t (*arcs_from)(void *graph, gr_state state, gr_arc *arcs);
    void *graph;
    bool goes_on_after_names; /* whether arcs ever follow GR_LABEL_END */
    uint32_t carried; /* bits of the history that keep no paths apart: the best one's stay */
    /* These may be NULL. */
    bool (*may_end)(const void *graph, gr_state state); /* of a state after GR_LABEL_END */
    void (*after_frame)(void *graph, gr_viterbi *search);
} gr_graph;

/* A unit depends on the next label, so a token is one arc ahead of the grapheme that it says. */
typedef struct {
    gr_state state;
    uint32_t sound;   /* unit << 16 | grapheme << 8 | next label */
    int16_t in_unit;  /* the cost so far, in the unit */
    int16_t in_blank; /* and in the blank after it, which is also any pause */
} gr_token;

struct gr_viterbi {
    const gr_units *units;
    gr_graph graph;
    int32_t beam;
    int32_t width; /* how far above the best the next frame looks: the beam or more */
    gr_token *tokens;
    uint32_t capacity;
    uint32_t count;
    int32_t best;
    int32_t cutoff; /* tokens at or above it are dead */
    int32_t offset; /* what has been taken off all costs; wraps round */
    /* Scratch for one frame. Between frames, `movers` has room for GR_MAX_RESULTS results. */
    gr_token *movers;
    uint32_t mover_capacity;
    uint16_t *slots; /* a hash table of the tokens that a mover may reach */
    uint32_t slot_bits;
    gr_arc *arcs;
};

void gr_viterbi_init(gr_viterbi *search, const gr_config *config, gr_arena *arena);

/* Empties the search. Then add each start state: eight at most. */
void gr_viterbi_reset(gr_viterbi *search);
void gr_viterbi_add_start(gr_viterbi *search, gr_state state);

void gr_viterbi_step(gr_viterbi *search, const gr_costs *costs);

static inline int32_t gr_token_cost(const gr_token *token) {
    return gr_min(token->in_unit, token->in_blank);
}

/* Whether the token is alive and has said a whole name or phrase. */
static inline bool gr_token_is_final(const gr_viterbi *search, const gr_token *token) {
    return ((token->sound & 0xFFU) == GR_LABEL_END) && (gr_token_cost(token) < search->cutoff) &&
           ((search->graph.may_end == NULL) ||
            search->graph.may_end(search->graph.graph, token->state));
}

/* If no token is final, lets the best ones run on to the end of their names without audio. It
 * overwrites `costs`. */
void gr_viterbi_complete(gr_viterbi *search, gr_costs *costs);

#endif
