/* The inner loops: the only code that differs between processors. Every set gives the
 * same bits as the plain one. */
#ifndef GR_KERNELS_H
#define GR_KERNELS_H

#include "base/fixed.h"

/* The network works on two frames at once, so that each weight is fetched once for both. */
#define GR_PAIR 2U
#define GR_ROW_MULTIPLE 32U
#define GR_COLUMN_MULTIPLE 64U
#define GR_MAX_COLUMNS 512U
#define GR_MAX_TAPS 15U
#define GR_FFT_POINTS 256U /* complex points: a 512-point real transform */

/* A row's output is (sum + bias) * multiplier / 2^32. Weights and inputs are -127 to 127, and all
 * arrays start at a multiple of 4. */
typedef struct {
    const int32_t *biases;
    const int32_t *multipliers_q32;
    const int8_t *weights; /* [row][column]; in a depthwise layer [tap][row] */
    uint32_t rows;         /* a multiple of GR_ROW_MULTIPLE */
    uint32_t columns;      /* a multiple of GR_COLUMN_MULTIPLE; in a depthwise layer, the taps */
} gr_layer;

typedef struct {
    /* The sums of every row with `first`, then those with `second`. */
    void (*multiply)(const gr_layer *layer, const int8_t *first, const int8_t *second,
                     int32_t *sums);
    /* `frames` is [tap][row]. */
    void (*depthwise)(const gr_layer *layer, const int8_t *frames, int32_t *sums);
    /* Outputs, limited to `lowest` and 127. */
    void (*narrow)(const gr_layer *layer, const int32_t *sums, int32_t lowest, int8_t *out);
    /* Adds the outputs to the stream, which saturates. */
    void (*accumulate)(const gr_layer *layer, const int32_t *sums, int16_t *stream);
    /* Removes the mean and scales to a standard deviation of `deviation` (1 to 127). */
    void (*normalise)(const int16_t *stream, uint32_t width, uint32_t deviation, int8_t *out);
    /* The first three radix-4 stages of the FFT, decimating in frequency. Each halves its result.
     */
    void (*fft_stages)(int32_t *real, int32_t *imaginary, const int32_t *twiddles_q31);
} gr_kernels;

const gr_kernels *gr_plain_kernels(void);

/* The fastest set for this processor. */
const gr_kernels *gr_native_kernels(void);

#if defined(GR_PLAIN_KERNELS_ONLY)
#define GR_KERNELS_PLAIN
#elif defined(__x86_64__) && defined(__GNUC__)
#define GR_KERNELS_AVX2
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define GR_KERNELS_NEON
#elif defined(__ARM_FEATURE_MVE)
#define GR_KERNELS_HELIUM
#elif defined(__ARM_FEATURE_SIMD32)
#define GR_KERNELS_ARM_DSP
#elif defined(__HVX__) && (__HVX_LENGTH__ == 128)
#define GR_KERNELS_HVX
#else
#define GR_KERNELS_PLAIN
#endif

#endif
