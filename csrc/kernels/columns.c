#include "kernels/columns.h"

#ifdef GR_KERNELS_AVX2
#include <immintrin.h>
#endif

#ifdef GR_KERNELS_ARM_DSP
#include <arm_acle.h>

static GR_INLINE int32_t pair_at(const int16_t *cells) {
    int32_t pair;
    (void)__builtin_memcpy(&pair, __builtin_assume_aligned(cells, 4), sizeof pair);
    return pair;
}

static GR_INLINE int32_t pair_of(uint32_t low, uint32_t high) {
    return (int32_t)((low & 0xFFFFU) | (high << 16));
}

static GR_INLINE int32_t lesser(int32_t a, int32_t b) {
    (void)__ssub16(a, b);
    return (int32_t)__sel((uint32_t)b, (uint32_t)a);
}

/* Two cells at a time. */
__attribute__((noinline)) static bool step_lane(const gr_column_table *table, gr_lanes *lanes,
                                                size_t lane) {
    const size_t width = table->width;
    const int16_t *takes = &table->rows[2U * width * lanes->labels[lane]];
    const int16_t *from = &table->columns[lanes->from[lane]];
    const int16_t *end = &from[table->cells];
    const int16_t *most = table->most_deletion;
    int16_t *to = &table->columns[lane * width];
    const uint32_t one_deletion = (uint32_t)table->deletions[lanes->labels[lane]];
    const int32_t deletion = pair_of(one_deletion, one_deletion);
    int32_t least = pair_of(INT16_MAX, INT16_MAX);
    int32_t before = least;
    int32_t carried = least;
#pragma nounroll
    for (; from < end; from += 2, to += 2, takes += 2, most += 2) {
        const int32_t old = pair_at(from);
        const int32_t shifted = pair_of((uint32_t)before >> 16, (uint32_t)old);
        int32_t cells = lesser(__qadd16(old, lesser(deletion, pair_at(most))),
                               __qadd16(shifted, pair_at(takes)));
        least = lesser(least, cells);
        before = old;
        const int32_t skips = pair_at(&takes[width]);
        cells = __ssub16(cells, skips);
        cells = lesser(lesser(cells, pair_of((uint32_t)cells, (uint32_t)cells)), carried);
        carried = pair_of((uint32_t)cells >> 16, (uint32_t)cells >> 16);
        cells = __sadd16(cells, skips);
        (void)__builtin_memcpy(__builtin_assume_aligned(to, 4), &cells, sizeof cells);
    }
    lanes->from[lane] = (uint16_t)(lane * width);
    return gr_min((int16_t)least, least >> 16) < lanes->limits[lane];
}
#else
static bool step_lane(const gr_column_table *table, gr_lanes *lanes, size_t lane) {
    const size_t width = table->width;
    const int16_t *takes = &table->rows[2U * width * lanes->labels[lane]];
    const int16_t *skips = &takes[width];
    const int16_t *from = &table->columns[lanes->from[lane]];
    int16_t *to = &table->columns[lane * width];
    const int32_t deletion = table->deletions[lanes->labels[lane]];
    int32_t least = INT16_MAX;
    int32_t before = INT16_MAX;
    int32_t carried = INT16_MAX;
    for (size_t j = 0U; j < table->cells; j++) {
        const int32_t deleted = from[j] + gr_min(deletion, table->most_deletion[j]);
        const int32_t cell = gr_min(gr_min(deleted, before + takes[j]), INT16_MAX);
        least = gr_min(least, cell);
        before = from[j];
        carried = gr_min(carried, cell - skips[j]);
        to[j] = (int16_t)(carried + skips[j]);
    }
    lanes->from[lane] = (uint16_t)(lane * width);
    return least < lanes->limits[lane];
}
#endif

#ifdef GR_KERNELS_AVX2
#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256i load(const int16_t *cells) {
    return _mm256_loadu_si256((const void *)cells);
}

/* Each half's last cell, in all of that half. */
AVX2 static inline __m256i spread_last(__m256i cells) {
    return _mm256_shuffle_epi8(cells, _mm256_set1_epi16(0x0F0E));
}

/* A running minimum: within pairs, fours, eights, and then all sixteen. */
AVX2 static inline __m256i running_minimum(__m256i cells) {
    const __m256i pairs = _mm256_broadcastsi128_si256(
        _mm_setr_epi16(0x0100, 0x0100, 0x0504, 0x0504, 0x0908, 0x0908, 0x0D0C, 0x0D0C));
    const __m256i fours = _mm256_broadcastsi128_si256(
        _mm_setr_epi16(0x0100, 0x0302, 0x0302, 0x0302, 0x0908, 0x0B0A, 0x0B0A, 0x0B0A));
    const __m256i eights = _mm256_broadcastsi128_si256(
        _mm_setr_epi16(0x0100, 0x0302, 0x0504, 0x0706, 0x0706, 0x0706, 0x0706, 0x0706));
    __m256i least = _mm256_min_epi16(cells, _mm256_shuffle_epi8(cells, pairs));
    least = _mm256_min_epi16(least, _mm256_shuffle_epi8(least, fours));
    least = _mm256_min_epi16(least, _mm256_shuffle_epi8(least, eights));
    return _mm256_min_epi16(least, _mm256_permute2x128_si256(least, spread_last(least), 0x20));
}

AVX2 static GR_INLINE bool step_avx2(const gr_column_table *table, gr_lanes *lanes, size_t lane,
                                     size_t width) {
    const int16_t *takes = &table->rows[2U * width * lanes->labels[lane]];
    const int16_t *from = &table->columns[lanes->from[lane]];
    int16_t *to = &table->columns[lane * width];
    const __m256i deletion = _mm256_set1_epi16(table->deletions[lanes->labels[lane]]);
    __m256i least = _mm256_set1_epi16(INT16_MAX);
    __m256i before = least;
    __m256i carried = least;
    for (size_t j = 0U; j < width; j += GR_CELL_MULTIPLE) {
        const __m256i old = load(&from[j]);
        const __m256i skips = load(&takes[width + j]);
        const __m256i shifted =
            _mm256_alignr_epi8(old, _mm256_permute2x128_si256(before, old, 0x21), 14);
        const __m256i deleted =
            _mm256_adds_epi16(old, _mm256_min_epi16(deletion, load(&table->most_deletion[j])));
        const __m256i cells =
            _mm256_min_epi16(deleted, _mm256_adds_epi16(shifted, load(&takes[j])));
        least = _mm256_min_epi16(least, cells);
        before = old;
        carried = _mm256_min_epi16(carried, running_minimum(_mm256_sub_epi16(cells, skips)));
        _mm256_storeu_si256((void *)&to[j], _mm256_add_epi16(carried, skips));
        carried = _mm256_permute4x64_epi64(spread_last(carried), 0xFF);
    }
    lanes->from[lane] = (uint16_t)(lane * width);
    return _mm256_movemask_epi8(
               _mm256_cmpgt_epi16(_mm256_set1_epi16(lanes->limits[lane]), least)) != 0;
}

AVX2 static GR_INLINE uint64_t step_each(gr_column_table table, gr_lanes *lanes, uint64_t set,
                                         size_t width) {
    uint64_t alive = 0U;
    for (uint64_t rest = set; rest != 0U; rest &= rest - 1U) {
        const size_t lane = gr_first_lane(rest);
        alive |= gr_lane_if(step_avx2(&table, lanes, lane, width), lane);
    }
    return alive;
}

/* Most names fit one register, and the loop over a column then falls away. */
AVX2 static uint64_t step_all_avx2(const gr_column_table *table, gr_lanes *lanes, uint64_t set) {
    return (table->width == GR_CELL_MULTIPLE) ? step_each(*table, lanes, set, GR_CELL_MULTIPLE)
                                              : step_each(*table, lanes, set, table->width);
}
#endif

uint64_t gr_step_columns(const gr_column_table *table, gr_lanes *lanes, uint64_t set) {
#ifdef GR_KERNELS_AVX2
    if (__builtin_cpu_supports("avx2")) {
        return step_all_avx2(table, lanes, set);
    }
#endif
    uint64_t alive = 0U;
    for (uint64_t rest = set; rest != 0U; rest &= rest - 1U) {
        const size_t lane = gr_first_lane(rest);
        alive |= gr_lane_if(step_lane(table, lanes, lane), lane);
    }
    return alive;
}
