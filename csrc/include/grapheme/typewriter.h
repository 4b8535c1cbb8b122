/* The typewriter: a grapheme loop writes down a chain, and the mapper finds the nearest names.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_TYPEWRITER_H
#define GRAPHEME_TYPEWRITER_H

#include "grapheme/mapper.h"
#include "grapheme/ngram.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GR_TYPEWRITER_TOKENS 400 /* enough for the loop, as gr_config's max_tokens */

typedef struct {
    gr_loop_settings loop;
    uint32_t results;       /* 1 to GR_MAX_RESULTS; more take longer to find */
    uint32_t longest_chain; /* 1 to GR_MAX_SLOTS labels; of a longer one, the first are mapped */
} gr_typewriter_settings;

/* The settings that accuracy and the budget are measured with. `ngram` may be NULL. */
gr_typewriter_settings gr_default_typewriter(const gr_ngram *ngram);

/* 0 if an argument is unsound. */
size_t gr_typewriter_size(const gr_recognizer *recognizer, const gr_typewriter_settings *settings);

/* From now on gr_heard gives the chain, and gr_results the nearest names of the lists in use, if
 * there are any. The mapper runs when results are asked for, so partial ones are dear. */
gr_status gr_use_typewriter(gr_recognizer *recognizer, void *memory, size_t size,
                            const gr_typewriter_settings *settings);

#ifdef __cplusplus
}
#endif

#endif
