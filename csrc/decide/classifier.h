/* Turns features into a probability. Its logit is a bias, plus a weight for each standardised
 * feature, plus a weight for each centre's Gaussian kernel; a linear classifier has no centres. */
#ifndef GR_CLASSIFIER_H
#define GR_CLASSIFIER_H

#include "decide/confidence.h"

#define GR_NAMES_CLASSIFIER GR_TAG('C', 'N', 'F', 'N')

typedef struct {
    int16_t bias_q8;
    uint16_t gamma_q12;
    uint16_t centre_count;
} gr_classifier_terms;

/* A section holds these in this order, as 16-bit numbers. */
typedef struct {
    uint32_t feature_count; /* it uses the first ones */
    const int16_t *means_q8;
    const int16_t *scales_q8;
    const int16_t *weights_q8;
    const gr_classifier_terms *terms;
    const int16_t *centres_q8; /* the features of each, then its weight */
} gr_classifier;

/* The model's classifier with this tag, or else the one for names. False if there is neither. */
bool gr_classifier_open(gr_classifier *classifier, const void *image, uint32_t tag);

uint32_t gr_classify_q15(const gr_classifier *classifier, const int32_t *features_q8);

#endif
