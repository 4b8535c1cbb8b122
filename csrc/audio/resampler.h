/* 8 and 48 kHz to 16 kHz. */
#ifndef GR_RESAMPLER_H
#define GR_RESAMPLER_H

#include "base/fixed.h"

#define GR_RESAMPLER_HISTORY 47U

typedef struct {
    int16_t ring[2U * GR_RESAMPLER_HISTORY]; /* written twice, so that a window is in one piece */
    uint32_t oldest;
    uint32_t phase;
} gr_resampler;

/* Each takes samples from `*at` on until they run out or `room` are written, and returns how many
 * it wrote. `room` is even. */
typedef size_t (*gr_resample)(gr_resampler *resampler, const int16_t *pcm, size_t count, size_t *at,
                              int16_t *out, size_t room);

size_t gr_resample_8k(gr_resampler *resampler, const int16_t *pcm, size_t count, size_t *at,
                      int16_t *out, size_t room);
size_t gr_resample_48k(gr_resampler *resampler, const int16_t *pcm, size_t count, size_t *at,
                       int16_t *out, size_t room);

#endif
