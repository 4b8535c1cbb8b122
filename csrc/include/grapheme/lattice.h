/* Recognition in two layers. The first knows no list and writes a lattice of graphemes; the second
 * is any method, and sees only the lattice. A lattice is an image: it can be sent to another
 * processor or saved, and decoded again without the audio, by any model with the same alphabet.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_LATTICE_H
#define GRAPHEME_LATTICE_H

#include "grapheme.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GR_MAX_LATTICE_FRAMES 20000 /* of 30 ms */
#define GR_MAX_LATTICE_BEAM 30
#define GR_MAX_ALTERNATIVES 64

typedef struct {
    const void *image;
    uint32_t size;
    uint32_t frame_count;
} gr_lattice;

gr_status gr_lattice_open(gr_lattice *lattice, const void *image, size_t size);

typedef struct {
    uint32_t beam;         /* in nats above a frame's best, 1 to GR_MAX_LATTICE_BEAM */
    uint32_t alternatives; /* in a frame at most, 1 to GR_MAX_ALTERNATIVES */
    /* Labels that are likely to be said, or NULL. In their contexts they count as `favour` nats
     * better (up to GR_MAX_LATTICE_BEAM) when alternatives are chosen, but keep their costs. */
    const uint8_t *expected;
    uint32_t expected_count;
    uint32_t favour;
} gr_lattice_settings;

gr_lattice_settings gr_default_lattice(void);

/* Memory that holds any utterance of this length; speech takes far less. 0 if an argument is
 * unsound. Here and below, NULL settings mean the default. */
size_t gr_lattice_size(const gr_recognizer *recognizer, const gr_lattice_settings *settings,
                       uint32_t longest_ms);

/* Puts the first layer in front of the recogniser's method, until the next gr_use_lists. With no
 * lists and no method, the first layer runs alone. The settings need not be kept. */
gr_status gr_use_lattice(gr_recognizer *recognizer, void *memory, size_t size,
                         const gr_lattice_settings *settings);

/* The lattice of the utterance so far. It lies in the first layer's memory, and lasts until more
 * audio is fed. GR_ERROR_MEMORY if it did not fit; the method has seen all of it even so. */
gr_status gr_lattice_of(gr_recognizer *recognizer, gr_lattice *lattice);

/* Runs the recogniser's method on a lattice, as a whole utterance: then gr_results and the rest
 * give what they would have after the audio. */
gr_status gr_decode_lattice(gr_recognizer *recognizer, const gr_lattice *lattice);

#ifdef __cplusplus
}
#endif

#endif
