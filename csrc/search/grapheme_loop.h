/* The typewriter's graph: any label after any other, at the cost that an n-gram gives it. */
#ifndef GR_GRAPHEME_LOOP_H
#define GR_GRAPHEME_LOOP_H

#include "lexicon/language.h"
#include "lm/ngram_reader.h"
#include "search/trace.h"

/* A position is the n-gram's state << GR_LOOP_LABEL_BITS, and the label that led there. */
#define GR_LOOP_LABEL_BITS 6U
#define GR_DEAREST_ARC (100 * GR_NAT)

/* The bits of a trace with more than this many links, within 256 to 8,192. */
static inline uint32_t gr_link_bits(uint32_t links) {
    return (uint32_t)gr_clamp(gr_bit_length(links), 8, 13);
}

typedef struct {
    gr_ngram ngram; /* its image is NULL if there is none */
    uint32_t weight_q8;
    int32_t insertion;
    uint32_t label_count; /* the space and the graphemes */
    gr_trace trace;
} gr_loop;

/* GR_ERROR_ALPHABET if the n-gram's tokens are not the space and this alphabet's graphemes. */
gr_status gr_loop_check(const gr_loop_settings *settings, const gr_alphabet *alphabet);

/* The settings have been checked. The arena may be one that only counts. */
void gr_loop_init(gr_loop *loop, const gr_loop_settings *settings, const gr_viterbi *search,
                  gr_arena *arena);

/* Resets the search to the start of the loop. Then step it; nothing has to be finished. */
void gr_loop_start(gr_loop *loop, gr_viterbi *search);

/* Writes the labels of the best path, and returns its cost. Once the audio has ended, that is the
 * best one that has paid for its end. */
int32_t gr_loop_chain(const gr_loop *loop, const gr_viterbi *search, bool has_ended,
                      gr_text *labels);

/* The loop without its trace, as a part of another graph. The arcs' histories are 0. */
uint32_t gr_loop_first(const gr_loop *loop);
uint32_t gr_loop_arcs(const gr_loop *loop, uint32_t position, gr_arc *arcs);

#endif
