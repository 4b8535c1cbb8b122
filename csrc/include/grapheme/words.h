/* Any sequence of words, under an n-gram over them.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_WORDS_H
#define GRAPHEME_WORDS_H

#include "grapheme/ngram.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GR_MAX_WORD_STATES 131072      /* of the n-gram; any bigram has fewer */
#define GR_MAX_WORD_LIST_BYTES 2097152 /* of the list of words */

/* The settings that word error is measured with. */
gr_loop_settings gr_default_words(const gr_ngram *ngram);

/* The memory for gr_use_words; 0 if `recognizer` is NULL. */
size_t gr_words_size(const gr_recognizer *recognizer);

/* The longest sequence, which follows max_tokens. Past it the search narrows, and at last it takes
 * no more words. */
uint32_t gr_most_words(const gr_recognizer *recognizer);

/* Row i of `words` spells token i of the n-gram. gr_results then gives alternatives for the last
 * word, each at the cost of its best sequence, and gr_decide judges the best sequence as a whole.
 */
gr_status gr_use_words(gr_recognizer *recognizer, void *memory, size_t size, const gr_list *words,
                       const gr_loop_settings *settings);

/* Writes the first `capacity` rows of the best sequence, partial or final. Returns how many it has,
 * which may be more. */
uint32_t gr_words(gr_recognizer *recognizer, uint16_t *rows, uint32_t capacity);

#ifdef __cplusplus
}
#endif

#endif
