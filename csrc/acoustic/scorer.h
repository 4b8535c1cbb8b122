/* Patches in, logits out, from whichever acoustic model the image holds. */
#ifndef GR_SCORER_H
#define GR_SCORER_H

#include "acoustic/classic.h"
#include "acoustic/network.h"

typedef struct {
    gr_network *network; /* one of these two is NULL */
    gr_classic *classic;
    const int16_t *logits; /* [frame][rows], in 1/64; valid until the scratch is used again */
    uint32_t rows;         /* the units, and perhaps padding */
    const int32_t *speech_logits; /* of the frames that just went in */
    uint32_t delay;               /* steps by which the logits lag */
    gr_frontend_scratch *scratch; /* free between two steps */
} gr_scorer;

/* Fills in `network` if the image has one. Takes its memory from the arena; with one that only
 * counts, this just checks the image. */
gr_status gr_scorer_init(gr_scorer *scorer, gr_network *network, const void *image,
                         uint32_t unit_count, gr_arena *arena);

static inline void gr_scorer_reset(const gr_scorer *scorer) {
    if (scorer->network != NULL) {
        gr_network_reset(scorer->network);
    } else {
        gr_classic_reset(scorer->classic);
    }
}

/* Takes `count` patches, which is less than a pair only at the end of the audio. Returns how many
 * frames' logits came out. */
static inline uint32_t gr_scorer_step(const gr_scorer *scorer, const int8_t *patches,
                                      uint32_t count) {
    return (scorer->network != NULL) ? gr_network_step(scorer->network, patches, count)
                                     : gr_classic_step(scorer->classic, patches, count);
}

#endif
