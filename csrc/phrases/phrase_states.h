/* How the graph of a grammar packs a state. Only its own two files include this. */
#ifndef GR_PHRASE_STATES_H
#define GR_PHRASE_STATES_H

#include "phrases/phrase_graph.h"

/* A history is, from the top: a step's link, a meaning's link, a spare bit, and the walk's bits. */
#define STEP_BITS 10U
#define MEANING_BITS 11U
#define WALK (((uint32_t)1U << GR_LIST_HISTORY_BITS) - 1U)

/* The kinds of meaning besides GR_FILL. The last two are on top only while a path is in a slot. */
#define KIND 0xE0000000U
#define TAGS 0x00000000U     /* | text */
#define IN_GROUP 0x20000000U /* | the group that the walk keeps to */
#define IN_SLOT 0x40000000U  /* | slot << 16 | the node that follows */

/* Outside a slot, a position is node << WORD_BITS | the position among the words. */
#define WORD_BITS 19U
#define WORD_POSITION (((uint32_t)1U << WORD_BITS) - 1U)

/* In a slot, this lies inside the root's branch, where no name is. */
#define UNKNOWN_POSITION 1U

static inline uint32_t top_meaning(const gr_phrase_graph *graph, uint32_t history) {
    return graph->meanings.whats[gr_trace_link_of(&graph->meanings, history)];
}

static inline uint32_t without_top(const gr_phrase_graph *graph, uint32_t history) {
    const gr_trace *meanings = &graph->meanings;
    const uint32_t previous = meanings->previous[gr_trace_link_of(meanings, history)];
    return (history & ~gr_trace_mask(meanings)) | (previous << meanings->shift);
}

static inline uint32_t slot_in(uint32_t meaning) {
    return (meaning & ~KIND) >> 16;
}

/* Of a state that has ended. Returns how many: GR_MAX_WAYS at most. */
uint32_t gr_ways_from(const gr_phrase_graph *graph, gr_state state, gr_way *ways);

#endif
