#include "kernels/plain.h"

#ifdef GR_KERNELS_AVX2
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256i load(const void *from) {
    return _mm256_loadu_si256(from);
}

/* maddubs wants one side unsigned, so the weight's sign moves over to the input. */
AVX2 static inline __m256i add_products(__m256i sum, __m256i size, __m256i weight, __m256i input) {
    const __m256i pairs = _mm256_maddubs_epi16(size, _mm256_sign_epi8(input, weight));
    return _mm256_add_epi32(sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

AVX2 static inline void store_totals(const __m256i *four, int32_t *sums) {
    const __m256i halves =
        _mm256_hadd_epi32(_mm256_hadd_epi32(four[0], four[1]), _mm256_hadd_epi32(four[2], four[3]));
    _mm_storeu_si128((void *)sums, _mm_add_epi32(_mm256_castsi256_si128(halves),
                                                 _mm256_extracti128_si256(halves, 1)));
}

AVX2 static void multiply(const gr_layer *layer, const int8_t *first, const int8_t *second,
                          int32_t *sums) {
    const size_t rows = layer->rows;
    const size_t columns = layer->columns;
    for (size_t row = 0U; row < rows; row += 4U) {
        const int8_t *weights = &layer->weights[row * columns];
        __m256i of_first[4] = {{0}};
        __m256i of_second[4] = {{0}};
        for (size_t at = 0U; at < columns; at += 32U) {
            const __m256i a = load(&first[at]);
            const __m256i b = load(&second[at]);
            for (size_t i = 0U; i < 4U; i++) {
                const __m256i weight = load(&weights[(i * columns) + at]);
                const __m256i size = _mm256_abs_epi8(weight);
                of_first[i] = add_products(of_first[i], size, weight, a);
                of_second[i] = add_products(of_second[i], size, weight, b);
            }
        }
        store_totals(of_first, &sums[row]);
        store_totals(of_second, &sums[rows + row]);
    }
}

AVX2 static void depthwise(const gr_layer *layer, const int8_t *frames, int32_t *sums) {
    gr_plain_depthwise(layer, frames, sums);
}

AVX2 static inline __m256i outputs(const gr_layer *layer, const int32_t *sums, size_t row) {
    const __m256i biased = _mm256_add_epi32(load(&sums[row]), load(&layer->biases[row]));
    const __m256i multipliers = load(&layer->multipliers_q32[row]);
    const __m256i even = _mm256_mul_epi32(biased, multipliers);
    const __m256i odd =
        _mm256_mul_epi32(_mm256_srli_epi64(biased, 32), _mm256_srli_epi64(multipliers, 32));
    return _mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xAA);
}

AVX2 static inline __m128i saturated(__m256i values) {
    return _mm_packs_epi32(_mm256_castsi256_si128(values), _mm256_extracti128_si256(values, 1));
}

AVX2 static void narrow(const gr_layer *layer, const int32_t *sums, int32_t lowest, int8_t *out) {
    const gr_layer own = *layer;
    for (size_t row = 0U; row < own.rows; row += 16U) {
        const __m128i bytes = _mm_packs_epi16(saturated(outputs(&own, sums, row)),
                                              saturated(outputs(&own, sums, row + 8U)));
        _mm_storeu_si128((void *)&out[row], _mm_max_epi8(bytes, _mm_set1_epi8((char)lowest)));
    }
}

AVX2 static void accumulate(const gr_layer *layer, const int32_t *sums, int16_t *stream) {
    const gr_layer own = *layer;
    for (size_t row = 0U; row < own.rows; row += 8U) {
        const __m256i before = _mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)&stream[row]));
        _mm_storeu_si128((void *)&stream[row],
                         saturated(_mm256_add_epi32(before, outputs(&own, sums, row))));
    }
}

AVX2 static void normalise(const int16_t *stream, uint32_t width, uint32_t deviation, int8_t *out) {
    gr_plain_normalise(stream, width, deviation, out);
}

typedef int32_t four_lanes __attribute__((vector_size(16), aligned(4), may_alias));

AVX2 static inline four_lanes multiply_high(four_lanes a, four_lanes b) {
    const __m128i even = _mm_mul_epi32((__m128i)a, (__m128i)b);
    const __m128i odd =
        _mm_mul_epi32(_mm_srli_epi64((__m128i)a, 32), _mm_srli_epi64((__m128i)b, 32));
    return (four_lanes)_mm_blend_epi32(_mm_srli_epi64(even, 32), odd, 0xA);
}

#define FFT_TARGET AVX2
#define LANES 4U
#define LANES_TYPE four_lanes
#define LOAD(pointer) (*(const four_lanes *)(pointer))
#define STORE(pointer, value) (*(four_lanes *)(pointer) = (value))
#define MULTIPLY_HIGH multiply_high
#include "kernels/butterflies.h"

const gr_kernels *gr_native_kernels(void) {
    static const gr_kernels kernels = {multiply,   depthwise, narrow,
                                       accumulate, normalise, fft_stages};
    return __builtin_cpu_supports("avx2") ? &kernels : gr_plain_kernels();
}
#endif
