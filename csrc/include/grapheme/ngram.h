/* N-gram models over graphemes, letters or words, and the typewriter's grapheme loop.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_NGRAM_H
#define GRAPHEME_NGRAM_H

#include "grapheme.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GR_MAX_NGRAM_ORDER 10
#define GR_MAX_NGRAM_TOKENS 65535
#define GR_MAX_NGRAM_SIZE 16777215 /* n-grams in one model */
#define GR_MAX_NGRAM_WEIGHT_Q8 2048
#define GR_MAX_INSERTION 1280 /* either way, in 1/64 nat */

/* Numbers of 1 to 3 bytes each, inside an image. */
typedef struct {
    const uint8_t *bytes;
    uint32_t width;
} gr_column;

typedef struct {
    const void *image;
    uint32_t token_count; /* without the end of a sentence, which is the token after the last */
    uint32_t order;
    uint32_t state_count;
    /* The rest is the core's own. */
    uint32_t start;
    int32_t cost_step;
    int32_t least_backoff;
    gr_column first_arcs; /* by state, and one past the last */
    gr_column shorter;    /* by state: the one that it backs off to */
    const uint8_t *backoffs;
    gr_column tokens; /* by arc; they rise within a state */
    gr_column targets;
    const uint8_t *costs;
} gr_ngram;

/* Checks an image, which takes two passes over it. It is then used in place. */
gr_status gr_ngram_open(gr_ngram *ngram, const void *image, size_t size);

/* How much an n-gram counts beside the audio. */
typedef struct {
    const gr_ngram *ngram; /* the struct is copied, but not its image */
    uint16_t weight_q8;
    int16_t insertion; /* the cost of each token, in 1/64 nat */
} gr_loop_settings;

/* The settings that accuracy is measured with. `ngram` is over graphemes, or NULL for none. */
gr_loop_settings gr_default_loop(const gr_ngram *ngram);

/* The memory for gr_use_loop; 0 if `recognizer` is NULL. */
size_t gr_loop_size(const gr_recognizer *recognizer);

/* From now on, only writes down graphemes: gr_heard gives them, and there are no results. */
gr_status gr_use_loop(gr_recognizer *recognizer, void *memory, size_t size,
                      const gr_loop_settings *settings);

#ifdef __cplusplus
}
#endif

#endif
