#ifndef TUTOR_BRIDGE_H
#define TUTOR_BRIDGE_H

#include "grapheme/tutor.h"

#define BRIDGE_SIGN_COUNT 6

/* The numbers that a word's doubt is judged from. */
void bridge_signs(const gr_word_mark *marks, uint32_t count, uint32_t word, int32_t *signs_q8);

#endif
