#include "acoustic/cepstra.h"

#include "acoustic/units.h"

#define REACH (GR_SLOPE_SPAN / 2U)
#define SPECTRA (GR_SPECTRA_PER_FRAME + (2U * REACH))
#define NATS_A_VALUE_Q13 710 /* ln(2) / 8 */

static void statics_of(const gr_cepstra_tables *tables, const int8_t *spectrum,
                       int32_t *statics_q8) {
    int16_t bands[GR_BANDS];
    for (size_t band = 0U; band < GR_BANDS; band++) {
        const int32_t value = gr_clamp(tables->floor, spectrum[band * GR_PATCH_SPECTRA], INT8_MAX);
        /* A patch's values were rounded down, so half a step is added. */
        bands[band] = (int16_t)((((2 * (value - GR_VALUE_AT_LEVEL)) + 1) * NATS_A_VALUE_Q13) >> 8);
    }
    statics_q8[0] = 4 * gr_log_sum(bands, GR_BANDS);
    for (size_t i = 1U; i < GR_STATICS; i++) {
        int32_t sum_q20 = 1 << 11;
        for (size_t band = 0U; band < GR_BANDS; band++) {
            sum_q20 += tables->cosines_q14[i - 1U][band] * bands[band];
        }
        statics_q8[i] = sum_q20 >> 12;
    }
}

/* The slope of the best line through GR_SLOPE_SPAN rows. */
static void slopes_of(int32_t rows[][GR_STATICS], int32_t *slopes) {
    for (size_t i = 0U; i < GR_STATICS; i++) {
        const int32_t sum = (2 * (rows[4][i] - rows[0][i])) + (rows[3][i] - rows[1][i]);
        slopes[i] = (sum + ((sum < 0) ? -5 : 5)) / 10;
    }
}

void gr_cepstra_of(gr_cepstra *self, const gr_cepstra_tables *tables, const int8_t *patch,
                   int32_t features_q8[GR_SPECTRA_PER_FRAME][GR_FEATURES]) {
    /* Only spectra of one patch share a level, so the older ones are worked out again. */
    int32_t statics_q8[SPECTRA][GR_STATICS];
    int32_t speeds_q8[SPECTRA][GR_STATICS];
    for (size_t time = 0U; time < SPECTRA; time++) {
        statics_of(tables, &patch[(GR_PATCH_SPECTRA - SPECTRA) + time], statics_q8[time]);
    }
    (void)memcpy(speeds_q8, self->speeds_q8, sizeof self->speeds_q8);
    for (size_t time = 0U; time < GR_SPECTRA_PER_FRAME; time++) {
        int32_t *out = features_q8[time];
        slopes_of(&statics_q8[time], speeds_q8[time + (2U * REACH)]);
        (void)memcpy(out, statics_q8[time], sizeof statics_q8[0]);
        (void)memcpy(&out[GR_STATICS], speeds_q8[time + REACH], sizeof speeds_q8[0]);
        slopes_of(&speeds_q8[time], &out[GR_FEATURES - GR_STATICS]);
    }
    (void)memcpy(self->speeds_q8, &speeds_q8[GR_SPECTRA_PER_FRAME], sizeof self->speeds_q8);
}
