/* The Gaussians that all states share, and the few of them that matter for 10 ms of audio. */
#ifndef GR_CODEBOOK_H
#define GR_CODEBOOK_H

#include "acoustic/cepstra.h"

#define GR_AXES 40U /* the features, and padding */
#define GR_SHORTLIST 16U

/* Its cost is `cost` plus the sum of ((axis - mean) * scale)². */
typedef struct {
    int8_t means_q4[GR_AXES];
    int8_t scales_q6[GR_AXES];
    int16_t cost;
    int16_t speech_logit; /* how much likelier it is in speech than in silence */
} gr_gaussian;

/* The GAUS section. The Gaussians follow. */
typedef struct {
    gr_cepstra_tables cepstra;
    int16_t centres_q8[GR_FEATURES];
    int16_t rotation_q10[GR_FEATURES][GR_FEATURES]; /* [axis][feature] */
    uint16_t gaussian_count;
} gr_codebook;

typedef struct {
    uint16_t count;
    uint16_t gaussians[GR_SHORTLIST];     /* the likeliest first */
    uint16_t densities_q15[GR_SHORTLIST]; /* relative to the first */
} gr_shortlist;

/* NULL if the image has none, or an unsound one. */
const gr_codebook *gr_codebook_of(const void *image);

/* The Gaussian `guess` bounds the search, which is quickest if it is near. Returns the features'
 * speech logit. */
int32_t gr_shortlist_of(const gr_codebook *codebook, const int32_t *features_q8, uint32_t guess,
                        gr_shortlist *shortlist);

#endif
