/* What the paths of a search have passed, as a tree of links in a fixed pool. A token holds its
 * last link in its history. */
#ifndef GR_TRACE_H
#define GR_TRACE_H

#include "search/viterbi.h"

#define GR_ROOT_LINK 0U /* nothing has been passed */

typedef struct {
    uint32_t *whats;    /* by link: the graph's own word, such as a grapheme or an entry */
    uint16_t *previous; /* by link: always a lower number */
    uint16_t *slots;    /* a hash table of the links */
    uint32_t bits;      /* of a link; the pool holds 2^bits */
    uint32_t shift;     /* of the link in a history: the top bits, unless the graph moves it */
    uint32_t count;
} gr_trace;

/* `bits` is 4 to 15. A link takes 10 bytes. */
void gr_trace_init(gr_trace *trace, uint32_t bits, gr_arena *arena);
void gr_trace_reset(gr_trace *trace);

/* How many links the living paths may have before the poorest are dropped for it. */
static inline uint32_t gr_trace_room(uint32_t bits) {
    return (5U << bits) / 8U;
}

/* The bits of a history that hold the link. */
static inline uint32_t gr_trace_mask(const gr_trace *trace) {
    return ((1U << trace->bits) - 1U) << trace->shift;
}

static inline uint32_t gr_trace_link_of(const gr_trace *trace, uint32_t history) {
    return (history & gr_trace_mask(trace)) >> trace->shift;
}

/* Moves the history's link on by `what`; the same step always gives the same link. Call it from
 * arcs_from. False if the pool is full: then give no arcs. */
bool gr_trace_extend(gr_trace *trace, uint32_t *history, uint32_t what);

/* Call it from after_frame. If the pool is filling up, it frees the links that no token leads to
 * and, if that is not enough, drops the poorest tokens. It renumbers the links. */
void gr_trace_collect(gr_trace *trace, gr_viterbi *search);

/* How many links lie between the root and this one. */
uint32_t gr_trace_depth(const gr_trace *trace, uint32_t link);

#endif
