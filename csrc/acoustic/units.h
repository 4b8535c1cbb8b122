/* Tied trigrapheme units, and what each costs in a frame. */
#ifndef GR_UNITS_H
#define GR_UNITS_H

#include "lexicon/alphabet.h"

#define GR_BLANK 0U /* the unit, and the grapheme that owns it */
#define GR_MAX_UNIT_COST (40 * GR_NAT)

/* The start of the UNIT section. The arrays of gr_units follow, in their order there. */
typedef struct {
    uint16_t unit_count;
    uint16_t row_count;
    uint16_t grapheme_weight_q8; /* of -ln P(grapheme) */
    uint16_t context_weight_q8;  /* of -ln P(unit | grapheme) */
} gr_units_header;

typedef struct {
    const gr_units_header *header;
    uint32_t contexts;           /* the graphemes and the word edge, which is 0 */
    const uint16_t *first_units; /* [grapheme], and one past the last */
    const int16_t *biases;       /* [unit], added to its cost */
    const uint16_t *row_numbers; /* [grapheme][left] */
    const uint8_t *rows;         /* [row][right]: the unit, counted from the grapheme's first */
} gr_units;

typedef struct {
    int16_t *units;
    int16_t best_unit[GR_MAX_GRAPHEMES + 1U];    /* by grapheme: the least of its units' costs */
    int16_t context_free[GR_MAX_GRAPHEMES + 1U]; /* by grapheme: -ln P(grapheme) */
} gr_costs;

gr_status gr_units_open(gr_units *units, const void *image);

void gr_units_score(const gr_units *units, const int16_t *logits, gr_costs *costs);

static inline const uint8_t *gr_units_row(const gr_units *units, uint32_t left, uint32_t grapheme) {
    const size_t row = units->row_numbers[(grapheme * units->contexts) + left];
    return &units->rows[row * units->contexts];
}

/* ln(sum(exp(logits))). */
static inline int32_t gr_log_sum(const int16_t *logits, size_t count) {
    const int32_t negligible = 7 * GR_NAT; /* a term this far below the largest adds nothing */
    int32_t largest = logits[0];
    for (size_t i = 1U; i < count; i++) {
        largest = gr_max(largest, logits[i]);
    }
    uint32_t sum_q16 = 0U;
    for (size_t i = 0U; i < count; i++) {
        if ((largest - logits[i]) < negligible) {
            sum_q16 += gr_probability_q16(largest - logits[i]);
        }
    }
    return gr_min(largest - gr_cost_of(sum_q16), INT16_MAX);
}

#endif
