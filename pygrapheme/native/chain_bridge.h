/* The chain behind gr_heard. */
#ifndef CHAIN_BRIDGE_H
#define CHAIN_BRIDGE_H

#include "grapheme.h"

/* Returns how many labels it wrote: 250 at most. */
uint32_t bridge_chain(gr_recognizer *recognizer, uint8_t *labels);

#endif
