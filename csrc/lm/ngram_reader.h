/* An n-gram as an automaton with back-off (docs/formats.md). gr_ngram_open has checked every index,
 * so a state that came from these functions needs no check. State 0 has no context. */
#ifndef GR_NGRAM_READER_H
#define GR_NGRAM_READER_H

#include "base/image.h"
#include "grapheme/ngram.h"

#define GR_NGRAM_MAGIC GR_TAG('G', 'R', 'N', 'G')
#define GR_NGRAM_VERSION 1U
#define GR_NGRAM_NEVER 0x40000 /* the cost of a token that the model does not know */

/* The start of the NGRM section. The arrays of gr_ngram follow, in their order there. */
typedef struct {
    uint32_t state_count;
    uint32_t arc_count;
    uint32_t start;
    uint16_t token_count;
    uint16_t order;
    int16_t least_backoff; /* what a back-off cost of 0 stands for, in 1/64 nat */
    uint16_t cost_step;    /* of all stored costs, in 1/64 nat */
} gr_ngram_header;

typedef struct {
    uint32_t next;
    int32_t cost;
} gr_ngram_move;

/* -ln P(token | state). The state moves on. */
int32_t gr_ngram_step(const gr_ngram *ngram, uint32_t *state, uint32_t token);

/* The same for every token and the end at once: token_count + 1 moves. */
void gr_ngram_fan(const gr_ngram *ngram, uint32_t state, gr_ngram_move *moves);

/* The UTF-8 text of a token below token_count. */
gr_bytes gr_ngram_token(const gr_ngram *ngram, uint32_t token);

/* Whether the weight and the insertion cost are in range, and the n-gram, if any, is open. */
bool gr_weighting_is_sound(const gr_loop_settings *settings);

/* A cost as the search counts it. */
static inline int32_t gr_weighted(int32_t cost, uint32_t weight_q8) {
    return (cost * (int32_t)weight_q8) >> 8;
}

#endif
