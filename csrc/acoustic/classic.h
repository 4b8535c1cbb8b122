/* The paper's scorer: semi-continuous HMMs of three states for each unit.
 *
 * The search has one state for each unit and steps once a frame. So a unit's logit is that of the
 * best way through its states in the frame's three spectra. */
#ifndef GR_CLASSIC_H
#define GR_CLASSIC_H

#include "acoustic/codebook.h"
#include "base/arena.h"

#define GR_CLASSIC_DELAY 4U /* steps by which the speech detector is ahead */
#define GR_WEIGHT_BITS 4U

/* The HMMS section. The arrays of gr_classic follow, in their order there. State 0 is silence, and
 * each further unit has the next three. */
typedef struct {
    uint16_t weights_q16[1U << GR_WEIGHT_BITS];
    uint16_t least_weight_q16; /* which every state gives to every Gaussian besides */
    uint16_t scale_q8;         /* from costs to logits: spectra are far from independent */
    uint16_t speech_inertia_q8;
    int16_t first_speech_logit;
    int16_t filler_cost; /* above the best unit: the blank also parts equal graphemes */
    int16_t stay_cost;   /* of a state that follows itself */
} gr_hmm_header;

/* Of one step. */
typedef struct {
    gr_shortlist spectra[GR_PAIR][GR_SPECTRA_PER_FRAME];
    uint32_t frames;
} gr_shortlists;

typedef struct {
    gr_cepstra cepstra;
    gr_shortlists waiting[GR_CLASSIC_DELAY]; /* a ring */
    uint32_t oldest;
    uint32_t guess;
    int32_t speech_logit; /* a running mean */
    int32_t speech_logits[GR_PAIR];
} gr_classic_history;

typedef struct {
    const gr_codebook *codebook;
    const gr_hmm_header *header;
    const uint32_t *first_weights; /* [Gaussian], and one past the last */
    const int16_t *priors;         /* [unit], added to its logit */
    const uint16_t *weights;       /* state << GR_WEIGHT_BITS | index into weights_q16 */
    uint32_t unit_count;
    uint32_t state_count;
    gr_classic_history *history;
    /* Scratch. */
    int16_t *paths;  /* [state]: the cost of the frame's best way that ends there */
    uint32_t *sums;  /* [state] */
    int16_t *logits; /* [frame][unit] */
} gr_classic;

/* These three work as the network's do (acoustic/network.h). */
gr_status gr_classic_init(gr_classic *classic, const void *image, uint32_t unit_count,
                          gr_arena *arena, size_t least_scratch);
void gr_classic_reset(gr_classic *classic);
uint32_t gr_classic_step(gr_classic *classic, const int8_t *patches, uint32_t count);

#endif
