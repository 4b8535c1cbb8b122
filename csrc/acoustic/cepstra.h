/* The paper's features from the front end's patches: for each 10 ms, the energy and 12 mel cepstra,
 * then their first and second derivatives. */
#ifndef GR_CEPSTRA_H
#define GR_CEPSTRA_H

#include "audio/frontend.h"

#define GR_STATICS 13U
#define GR_FEATURES (3U * GR_STATICS)
#define GR_SLOPE_SPAN 5U /* a derivative looks two spectra to each side */

typedef struct {
    int16_t cosines_q14[GR_STATICS - 1U][GR_BANDS];
    int16_t floor; /* lower values of a patch are raised to it */
} gr_cepstra_tables;

/* All zero at the start of the audio. */
typedef struct {
    int32_t speeds_q8[GR_SLOPE_SPAN - 1U][GR_STATICS]; /* the last first derivatives */
} gr_cepstra;

/* In nats. The features are those of the fourth spectrum before each of the patch's new ones. */
void gr_cepstra_of(gr_cepstra *self, const gr_cepstra_tables *tables, const int8_t *patch,
                   int32_t features_q8[GR_SPECTRA_PER_FRAME][GR_FEATURES]);

#endif
