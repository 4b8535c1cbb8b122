/* Hexagon with 128-byte vectors. */
#include "kernels/plain.h"

#ifdef GR_KERNELS_HVX
#define LANES 32U
#define BYTES 128U

typedef int32_t vector __attribute__((vector_size(BYTES)));
typedef int32_t loose_vector __attribute__((vector_size(BYTES), aligned(4), may_alias));
typedef int32_t vector_pair __attribute__((vector_size(2U * BYTES)));

static inline vector load(const int8_t *from) {
    return *(const loose_vector *)(const void *)from;
}

static inline vector add_products(vector sum, vector weights, vector input) {
    return __builtin_HEXAGON_V6_vrmpybv_acc_128B(sum, weights, input);
}

/* Adds neighbouring lanes, halving the number of vectors, until one holds a total for each row. */
static inline void store_totals(vector *vectors, size_t count, int32_t *sums) {
    for (size_t left = count / 2U; left > 0U; left /= 2U) {
        for (size_t i = 0U; i < left; i++) {
            const vector_pair dealt =
                __builtin_HEXAGON_V6_vdealvdd_128B(vectors[(2U * i) + 1U], vectors[2U * i], -4);
            vectors[i] = __builtin_HEXAGON_V6_lo_128B(dealt) + __builtin_HEXAGON_V6_hi_128B(dealt);
        }
    }
    *(loose_vector *)(void *)sums = vectors[0];
}

static void multiply(const gr_layer *layer, const int8_t *first, const int8_t *second,
                     int32_t *sums) {
    const size_t columns = layer->columns;
    const bool is_narrow = columns == (BYTES / 2U);
    if (!is_narrow && ((columns % BYTES) != 0U)) {
        gr_plain_multiply(layer, first, second, sums);
        return;
    }
    /* Two narrow rows share a vector, and meet the input twice over. */
    const size_t span = is_narrow ? BYTES : columns;
    const size_t count = is_narrow ? (LANES / 2U) : LANES;
    vector inputs[GR_PAIR][GR_MAX_COLUMNS / BYTES];
    for (size_t at = 0U; at < span; at += columns) {
        (void)memcpy(&((int8_t *)inputs[0])[at], first, columns);
        (void)memcpy(&((int8_t *)inputs[1])[at], second, columns);
    }
    for (size_t row = 0U; row < layer->rows; row += LANES) {
        const int8_t *weights = &layer->weights[row * columns];
        vector partial[GR_PAIR][LANES];
        for (size_t i = 0U; i < count; i++) {
            vector a = {0};
            vector b = {0};
            for (size_t at = 0U; at < span; at += BYTES) {
                const vector weight = load(&weights[(i * span) + at]);
                a = add_products(a, weight, inputs[0][at / BYTES]);
                b = add_products(b, weight, inputs[1][at / BYTES]);
            }
            partial[0][i] = a;
            partial[1][i] = b;
        }
        store_totals(partial[0], count, &sums[row]);
        store_totals(partial[1], count, &sums[layer->rows + row]);
    }
}

const gr_kernels *gr_native_kernels(void) {
    static const gr_kernels kernels = {multiply,           gr_plain_depthwise,
                                       gr_plain_narrow,    gr_plain_accumulate,
                                       gr_plain_normalise, gr_plain_fft_stages};
    return &kernels;
}
#endif
