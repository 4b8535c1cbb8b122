/* Cortex-M55 and M85: sixteen multiply-adds in one instruction. */
#include "kernels/plain.h"

#ifdef GR_KERNELS_HELIUM
#include <arm_mve.h>

static GR_INLINE void multiply_by(size_t columns, const gr_layer *layer, const int8_t *first,
                                  const int8_t *second, int32_t *sums) {
    const size_t rows = layer->rows;
    const int8_t *upper = layer->weights;
    for (size_t row = 0U; row < rows; row += 2U) {
        const int8_t *lower = &upper[columns];
        int32_t four[4] = {0, 0, 0, 0};
        GR_UNROLL
        for (size_t start = 0U; start < columns; start += GR_COLUMN_MULTIPLE) {
            GR_UNROLL
            for (size_t i = 0U; i < GR_COLUMN_MULTIPLE; i += 16U) {
                const int8x16_t a = vldrbq_s8(&first[start + i]);
                const int8x16_t b = vldrbq_s8(&second[start + i]);
                const int8x16_t above = vldrbq_s8(&upper[start + i]);
                const int8x16_t below = vldrbq_s8(&lower[start + i]);
                four[0] = vmladavaq_s8(four[0], above, a);
                four[1] = vmladavaq_s8(four[1], below, a);
                four[2] = vmladavaq_s8(four[2], above, b);
                four[3] = vmladavaq_s8(four[3], below, b);
            }
        }
        sums[row] = four[0];
        sums[row + 1U] = four[1];
        sums[rows + row] = four[2];
        sums[rows + row + 1U] = four[3];
        upper = &lower[columns];
    }
}

/* For the usual widths the loop unrolls whole, and a row's weights are at fixed offsets. */
static void multiply(const gr_layer *layer, const int8_t *first, const int8_t *second,
                     int32_t *sums) {
    if (layer->columns == 128U) {
        multiply_by(128U, layer, first, second, sums);
    } else if (layer->columns == 256U) {
        multiply_by(256U, layer, first, second, sums);
    } else {
        multiply_by(layer->columns, layer, first, second, sums);
    }
}

static void depthwise(const gr_layer *layer, const int8_t *frames, int32_t *sums) {
    const size_t rows = layer->rows;
    const size_t size = rows * layer->columns;
    const int8_t *weights = layer->weights;
    for (size_t row = 0U; row < rows; row += 16U) {
        int32x4_t totals[4] = {vdupq_n_s32(0), vdupq_n_s32(0), vdupq_n_s32(0), vdupq_n_s32(0)};
        for (size_t at = row; at < size; at += rows) {
            GR_UNROLL
            for (size_t i = 0U; i < 4U; i++) {
                totals[i] = vaddq_s32(totals[i], vmulq_s32(vldrbq_s32(&weights[at + (4U * i)]),
                                                           vldrbq_s32(&frames[at + (4U * i)])));
            }
        }
        GR_UNROLL
        for (size_t i = 0U; i < 4U; i++) {
            vstrwq_s32(&sums[row + (4U * i)], totals[i]);
        }
    }
}

static inline int32x4_t outputs(const gr_layer *layer, const int32_t *sums, size_t row) {
    return vmulhq_s32(vaddq_s32(vldrwq_s32(&sums[row]), vldrwq_s32(&layer->biases[row])),
                      vldrwq_s32(&layer->multipliers_q32[row]));
}

static void narrow(const gr_layer *layer, const int32_t *sums, int32_t lowest, int8_t *out) {
    const gr_layer own = *layer;
    for (size_t row = 0U; row < own.rows; row += 4U) {
        const int32x4_t raised = vmaxq_s32(outputs(&own, sums, row), vdupq_n_s32(lowest));
        vstrbq_s32(&out[row], vminq_s32(raised, vdupq_n_s32(127)));
    }
}

static void accumulate(const gr_layer *layer, const int32_t *sums, int16_t *stream) {
    const gr_layer own = *layer;
    for (size_t row = 0U; row < own.rows; row += 4U) {
        const int32x4_t total = vaddq_s32(vldrhq_s32(&stream[row]), outputs(&own, sums, row));
        const int16x8_t saturated = vqmovnbq_s32(vreinterpretq_s16_s32(total), total);
        vstrhq_s32(&stream[row], vreinterpretq_s32_s16(saturated));
    }
}

#define FFT_TARGET
#define LANES 4U
#define LANES_TYPE int32x4_t
#define LOAD vldrwq_s32
#define STORE vstrwq_s32
#define MULTIPLY_HIGH vmulhq_s32
#include "kernels/butterflies.h"

const gr_kernels *gr_native_kernels(void) {
    static const gr_kernels kernels = {multiply,   depthwise,          narrow,
                                       accumulate, gr_plain_normalise, fft_stages};
    return &kernels;
}
#endif
