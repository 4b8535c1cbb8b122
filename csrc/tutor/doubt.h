/* How likely a word is to have been misread, judged from its last try and the words around it. */
#ifndef GR_DOUBT_H
#define GR_DOUBT_H

#include "acoustic/units.h"
#include "grapheme/tutor.h"

#define GR_CERTAIN_Q15 32768

/* Each is ln(1 + x) in Q8, with costs in nats. */
typedef enum {
    GR_SIGN_GAP,
    GR_SIGN_GRAPHEMES,
    GR_SIGN_FRAMES,
    GR_SIGN_BLUR,
    GR_SIGN_READERS_GAP, /* for each grapheme of the words around it, itself included */
    GR_SIGN_READERS_FRAMES,
    GR_SIGN_COUNT
} gr_sign;

/* -ln P of the likeliest grapheme. It comes from the best units without their biases, as a lattice
 * keeps those, but not the context-free costs. */
int32_t gr_blur_of(const gr_units *units, const gr_costs *costs);

/* Of a word that has been tried. */
void gr_signs_of(const gr_word_mark *marks, uint32_t count, uint32_t word, int32_t *signs_q8);

uint16_t gr_doubt_q15(const gr_word_mark *marks, uint32_t count, uint32_t word);

#endif
