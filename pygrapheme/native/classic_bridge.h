/* The inside of the Gaussian scorer, for tests. */
#ifndef CLASSIC_BRIDGE_H
#define CLASSIC_BRIDGE_H

#include "grapheme.h"

/* Writes three rows of 39 features for each patch. Does nothing if the image has no codebook. */
void bridge_cepstra(const void *image, const int8_t *patches, uint32_t frames,
                    int32_t *features_q8);

#endif
