#include "audio/resampler.h"

/* Returns the last GR_RESAMPLER_HISTORY samples, the oldest first. */
static inline const int16_t *push(gr_resampler *resampler, int16_t sample) {
    resampler->ring[resampler->oldest] = sample;
    resampler->ring[resampler->oldest + GR_RESAMPLER_HISTORY] = sample;
    resampler->oldest =
        (resampler->oldest == (GR_RESAMPLER_HISTORY - 1U)) ? 0U : (resampler->oldest + 1U);
    return &resampler->ring[resampler->oldest];
}

/* A symmetric filter over `size` samples, given by its first half. */
static inline int16_t filter(const int16_t *samples, size_t size, const int16_t *taps_q14) {
    int32_t sum =
        (1 << 13) + (((size % 2U) == 0U) ? 0 : (samples[size / 2U] * taps_q14[size / 2U]));
    for (size_t i = 0U; i < (size / 2U); i++) {
        sum += (samples[i] + samples[(size - 1U) - i]) * taps_q14[i];
    }
    return (int16_t)gr_clamp(sum >> 14, INT16_MIN, INT16_MAX);
}

size_t gr_resample_8k(gr_resampler *resampler, const int16_t *pcm, size_t count, size_t *at,
                      int16_t *out, size_t room) {
    /* The odd phase of a 47-tap half-band filter, with a Kaiser window of beta 6. */
    static const int16_t taps_q14[12] = {-7,   23,  -55,   107,  -189,  311,
                                         -489, 750, -1150, 1830, -3318, 10377};
    size_t written = 0U;
    for (; (*at < count) && (written < room); (*at)++) {
        const int16_t *recent = &push(resampler, pcm[*at])[GR_RESAMPLER_HISTORY - 24U];
        out[written] = recent[11];
        out[written + 1U] = filter(recent, 24U, taps_q14);
        written += 2U;
    }
    return written;
}

size_t gr_resample_48k(gr_resampler *resampler, const int16_t *pcm, size_t count, size_t *at,
                       int16_t *out, size_t room) {
    /* A 47-tap low-pass at 7.8 kHz, with a Kaiser window of beta 5. */
    static const int16_t taps_q14[24] = {-8,  -6,   11,   31,   22,   -26,  -74,  -56,
                                         46,  148,  120,  -70,  -269, -237, 95,   470,
                                         458, -116, -866, -986, 132,  2284, 4428, 5324};
    size_t written = 0U;
    for (; (*at < count) && (written < room); (*at)++) {
        const int16_t *recent = push(resampler, pcm[*at]);
        resampler->phase++;
        if (resampler->phase == 3U) {
            resampler->phase = 0U;
            out[written] = filter(recent, GR_RESAMPLER_HISTORY, taps_q14);
            written++;
        }
    }
    return written;
}
