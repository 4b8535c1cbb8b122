/* AArch64, with the dot-product extension if the compiler is told of it. Compilers vectorise the
 * plain forms of the other kernels well. */
#include "kernels/plain.h"

#ifdef GR_KERNELS_NEON
#include <arm_neon.h>

static inline int32x4_t add_products(int32x4_t sum, int8x16_t weights, int8x16_t input) {
#ifdef __ARM_FEATURE_DOTPROD
    return vdotq_s32(sum, weights, input);
#else
    const int16x8_t low = vmull_s8(vget_low_s8(weights), vget_low_s8(input));
    return vpadalq_s16(sum, vmlal_high_s8(low, weights, input));
#endif
}

static inline int32x4_t totals_of(const int32x4_t *four) {
    return vpaddq_s32(vpaddq_s32(four[0], four[1]), vpaddq_s32(four[2], four[3]));
}

static void multiply(const gr_layer *layer, const int8_t *first, const int8_t *second,
                     int32_t *sums) {
    const size_t rows = layer->rows;
    const size_t columns = layer->columns;
    for (size_t row = 0U; row < rows; row += 4U) {
        const int8_t *weights = &layer->weights[row * columns];
        int32x4_t of_first[4] = {{0}};
        int32x4_t of_second[4] = {{0}};
        for (size_t at = 0U; at < columns; at += 16U) {
            const int8x16_t a = vld1q_s8(&first[at]);
            const int8x16_t b = vld1q_s8(&second[at]);
            GR_UNROLL
            for (size_t i = 0U; i < 4U; i++) {
                const int8x16_t weight = vld1q_s8(&weights[(i * columns) + at]);
                of_first[i] = add_products(of_first[i], weight, a);
                of_second[i] = add_products(of_second[i], weight, b);
            }
        }
        vst1q_s32(&sums[row], totals_of(of_first));
        vst1q_s32(&sums[rows + row], totals_of(of_second));
    }
}

/* The instruction doubles the product, which the FFT's values leave room for. */
#define MULTIPLY_HIGH(a, b) (vqdmulhq_s32(a, b) >> 1)
#define FFT_TARGET
#define LANES 4U
#define LANES_TYPE int32x4_t
#define LOAD vld1q_s32
#define STORE vst1q_s32
#include "kernels/butterflies.h"

const gr_kernels *gr_native_kernels(void) {
    static const gr_kernels kernels = {multiply,           gr_plain_depthwise,
                                       gr_plain_narrow,    gr_plain_accumulate,
                                       gr_plain_normalise, fft_stages};
    return &kernels;
}
#endif
