/* Finds a spelled name in the same lists as a spoken one (docs/spelling.md).
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_SPELLING_H
#define GRAPHEME_SPELLING_H

#include "grapheme.h"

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

#ifdef __cplusplus
}
#endif

#endif
