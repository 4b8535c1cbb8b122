/* Whole-array loops for making and measuring n-grams. */
#ifndef NGRAM_BRIDGE_H
#define NGRAM_BRIDGE_H

#include "grapheme/ngram.h"

/* Writes the labels of each entry, and `end` after each. `labels` has room for 251 an entry.
 * Returns how many it wrote. */
size_t bridge_all_labels(const gr_list *list, const uint32_t *handles, size_t count, uint8_t end,
                         uint8_t *labels);

/* The cost of each token, in 1/64 nat, or -1 if it is unknown. An end starts a new sentence. */
void bridge_ngram_costs(const gr_ngram *ngram, const int32_t *tokens, size_t count, int32_t *costs);

gr_string bridge_ngram_token(const gr_ngram *ngram, uint32_t token);

#endif
