/* The plain C kernels. They are inline so that another set can compile them for its own vectors. */
#ifndef GR_PLAIN_H
#define GR_PLAIN_H

#include "kernels/kernels.h"

void gr_plain_fft_stages(int32_t *real, int32_t *imaginary, const int32_t *twiddles_q31);

/* The sum wraps round, so that no image can cause an overflow. */
static inline int32_t gr_output_of(int32_t sum, int32_t bias, int32_t multiplier_q32) {
    return gr_multiply_high((int32_t)((uint32_t)sum + (uint32_t)bias), multiplier_q32);
}

static inline int32_t gr_plain_dot(const int8_t *weights, const int8_t *input, size_t count) {
    int32_t sum = 0;
    for (size_t i = 0U; i < count; i++) {
        sum += weights[i] * input[i];
    }
    return sum;
}

static inline void gr_plain_multiply(const gr_layer *layer, const int8_t *first,
                                     const int8_t *second, int32_t *sums) {
    const size_t rows = layer->rows;
    const size_t columns = layer->columns;
    for (size_t row = 0U; row < rows; row += 2U) {
        const int8_t *upper = &layer->weights[row * columns];
        const int8_t *lower = &upper[columns];
        int32_t four[4] = {0, 0, 0, 0};
        for (size_t i = 0U; i < columns; i++) {
            four[0] += upper[i] * first[i];
            four[1] += lower[i] * first[i];
            four[2] += upper[i] * second[i];
            four[3] += lower[i] * second[i];
        }
        sums[row] = four[0];
        sums[row + 1U] = four[1];
        sums[rows + row] = four[2];
        sums[rows + row + 1U] = four[3];
    }
}

static inline void gr_plain_depthwise(const gr_layer *layer, const int8_t *restrict frames,
                                      int32_t *restrict sums) {
    const size_t rows = layer->rows;
    const size_t taps = layer->columns;
    const int8_t *restrict weights = layer->weights;
    (void)memset(sums, 0, rows * sizeof *sums);
    for (size_t tap = 0U; tap < taps; tap++) {
        for (size_t row = 0U; row < rows; row++) {
            sums[row] += weights[(tap * rows) + row] * frames[(tap * rows) + row];
        }
    }
}

static inline void gr_plain_narrow(const gr_layer *layer, const int32_t *restrict sums,
                                   int32_t lowest, int8_t *restrict out) {
    const gr_layer own = *layer;
    for (size_t row = 0U; row < own.rows; row++) {
        const int32_t value = gr_output_of(sums[row], own.biases[row], own.multipliers_q32[row]);
        out[row] = (int8_t)gr_clamp(value, lowest, 127);
    }
}

static inline void gr_plain_accumulate(const gr_layer *layer, const int32_t *restrict sums,
                                       int16_t *restrict stream) {
    const gr_layer own = *layer;
    for (size_t row = 0U; row < own.rows; row++) {
        const int32_t value = gr_output_of(sums[row], own.biases[row], own.multipliers_q32[row]);
        stream[row] = (int16_t)gr_clamp(stream[row] + value, INT16_MIN, INT16_MAX);
    }
}

/* A normalised value is (value * gain + offset) >> 16. */
typedef struct {
    int32_t gain_q16;
    int32_t offset_q16;
} gr_scaling;

/* `width` is a power of two, and at most 512. */
static inline gr_scaling gr_scaling_of(int32_t sum, int64_t squares, uint32_t width,
                                       uint32_t deviation) {
    const int32_t bits = gr_bit_length(width >> 1);
    const int32_t mean = sum >> bits;
    const int64_t spread = squares - ((int64_t)mean * ((2 * sum) - (mean * (int32_t)width)));
    const uint32_t variance = (uint32_t)((uint64_t)spread >> bits);
    /* The root has two fractional bits where there is room for them. */
    const uint32_t root_q2 =
        (variance < (1UL << 28)) ? gr_sqrt(variance << 4) : (gr_sqrt(variance) << 2);
    /* The limit keeps the product within 32 bits. Exported streams stay far from it. */
    const int32_t gain_q16 = gr_min((int32_t)((deviation << 18) / (root_q2 + 1U)), INT16_MAX);
    return (gr_scaling){gain_q16, (1 << 15) - (mean * gain_q16)};
}

static inline void gr_plain_normalise(const int16_t *restrict stream, uint32_t width,
                                      uint32_t deviation, int8_t *restrict out) {
    int32_t sum = 0;
    int64_t squares = 0;
    for (size_t i = 0U; i < width; i++) {
        const int32_t square = stream[i] * stream[i];
        sum += stream[i];
        squares += square;
    }
    const gr_scaling scaling = gr_scaling_of(sum, squares, width, deviation);
    for (size_t i = 0U; i < width; i++) {
        out[i] = (int8_t)gr_clamp(((stream[i] * scaling.gain_q16) + scaling.offset_q16) >> 16, -127,
                                  127);
    }
}

#endif
