/* How likely each word is to have been misread, judged from its last try and those around it. */
#ifndef GR_DOUBT_H
#define GR_DOUBT_H

#include "base/fixed.h"
#include "grapheme/tutor.h"

/* Each in Q8. Costs in nats and counts are taken as ln(1 + x). */
typedef enum {
    GR_SIGN_GAP,
    GR_SIGN_BROKEN, /* 1 if the last try was garbage, or broke off */
    GR_SIGN_GRAPHEMES,
    GR_SIGN_FRAMES,
    GR_SIGN_READER, /* the gap for each grapheme of the words around it */
    GR_SIGN_COUNT
} gr_sign;

/* Of a word that has been tried. */
void gr_signs_of(const gr_word_mark *marks, uint32_t count, uint32_t word, int32_t *signs_q8);

uint16_t gr_doubt_q15(const int32_t *signs_q8);

#endif
