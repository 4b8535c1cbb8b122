/* Finds a listed name inside other speech (docs/phrases.md).
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_ANYWHERE_H
#define GRAPHEME_ANYWHERE_H

#include "grapheme.h"

#ifdef __cplusplus
extern "C" {
#endif

size_t gr_anywhere_size(void);

/* From now on, the names of gr_use_lists may begin and end at any point of an utterance. The memory
 * may have any alignment. */
gr_status gr_use_anywhere(gr_recognizer *recognizer, void *memory, size_t size);

#ifdef __cplusplus
}
#endif

#endif
