/* Finds a spelled name in the same lists as a spoken one (docs/phrases.md).
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_SPELLING_H
#define GRAPHEME_SPELLING_H

#include "grapheme/ngram.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether the model holds the words that its language spells with. */
bool gr_can_spell(const gr_model *model);

/* The memory for gr_use_spelling, whatever the lists. */
size_t gr_spelling_size(void);

/* From now on the names of gr_use_lists are spelled, in full or their first letters only. The lists
 * whose bits are set in `spoken_lists`, such as commands, are still spoken. Groups may be preferred
 * before or after, and `memory` may have any alignment. It fails with GR_ERROR_ORDER if there are
 * no lists, and with GR_ERROR_VERSION if the model cannot spell. */
gr_status gr_use_spelling(gr_recognizer *recognizer, void *memory, size_t size,
                          uint32_t spoken_lists);

/* For gr_start: it sits out the pauses of someone who spells haltingly. */
gr_endpointing gr_spelling_endpointing(void);

/* ---- With no list ---------------------------------------------------------------------------- */

/* The settings that accuracy is measured with. `ngram` is over letters, or NULL for none. */
gr_loop_settings gr_default_letters(const gr_ngram *ngram);

/* The memory for gr_use_letters; 0 if `recognizer` is NULL. */
size_t gr_letters_size(const gr_recognizer *recognizer);

/* From now on, writes down whatever is spelled. gr_results gives nothing. */
gr_status gr_use_letters(gr_recognizer *recognizer, void *memory, size_t size,
                         const gr_loop_settings *settings);

/* Writes the likeliest letters (`rank` 0) or the next likeliest, in lower case and with a
 * terminating zero. Of `result`, the cost and the probability count. It fails with
 * GR_ERROR_ARGUMENT past the last, and with GR_ERROR_MEMORY if only the first letters fit. */
gr_status gr_letters_at(gr_recognizer *recognizer, uint32_t rank, char *text, size_t capacity,
                        gr_result *result);

#ifdef __cplusplus
}
#endif

#endif
