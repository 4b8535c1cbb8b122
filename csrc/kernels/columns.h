/* The mapper's inner loop: one more grapheme of a name against all slots of the input. */
#ifndef GR_COLUMNS_H
#define GR_COLUMNS_H

#include "kernels/kernels.h"

#define GR_CELL_MULTIPLE 8U

/* Cell j of a column is the least cost of the name so far against the first j slots. All values are
 * 0 to INT16_MAX, where sums stop. Arrays have `width` cells and start at a multiple of 16. */
typedef struct {
    const int16_t *takes;         /* slot j is heard for the grapheme */
    const int16_t *skips;         /* the sum, up to slot j, of what it costs to pass over one */
    const int16_t *most_deletion; /* by cell */
    int16_t deletion;
    uint32_t width; /* a multiple of GR_CELL_MULTIPLE */
} gr_column_costs;

#ifdef GR_KERNELS_AVX2
#include <emmintrin.h> /* SSE2, which every such processor has */

static GR_INLINE int32_t gr_next_column(const gr_column_costs *costs, const int16_t *from,
                                        int16_t *to) {
    const __m128i deletion = _mm_set1_epi16(costs->deletion);
    __m128i least = _mm_set1_epi16(INT16_MAX);
    __m128i before = least;
    __m128i carried = least;
    for (size_t j = 0U; j < costs->width; j += GR_CELL_MULTIPLE) {
        const __m128i old = _mm_load_si128((const void *)&from[j]);
        const __m128i skips = _mm_load_si128((const void *)&costs->skips[j]);
        const __m128i most = _mm_load_si128((const void *)&costs->most_deletion[j]);
        const __m128i shifted = _mm_or_si128(_mm_slli_si128(old, 2), _mm_srli_si128(before, 14));
        __m128i cells =
            _mm_min_epi16(_mm_adds_epi16(old, _mm_min_epi16(deletion, most)),
                          _mm_adds_epi16(shifted, _mm_load_si128((const void *)&costs->takes[j])));
        least = _mm_min_epi16(least, cells);
        before = old;
        /* A running minimum: within pairs, within fours, and then within all eight. */
        cells = _mm_sub_epi16(cells, skips);
        cells = _mm_min_epi16(cells, _mm_shufflehi_epi16(_mm_shufflelo_epi16(cells, 0xA0), 0xA0));
        cells = _mm_min_epi16(cells, _mm_shufflehi_epi16(_mm_shufflelo_epi16(cells, 0x54), 0x54));
        cells = _mm_min_epi16(cells, _mm_unpacklo_epi64(cells, _mm_shufflelo_epi16(cells, 0xFF)));
        cells = _mm_min_epi16(cells, carried);
        carried = _mm_shuffle_epi32(_mm_shufflehi_epi16(cells, 0xFF), 0xFF);
        _mm_store_si128((void *)&to[j], _mm_add_epi16(cells, skips));
    }
    least = _mm_min_epi16(least, _mm_shuffle_epi32(least, 0x4E));
    least = _mm_min_epi16(least, _mm_shufflelo_epi16(least, 0x4E));
    least = _mm_min_epi16(least, _mm_shufflelo_epi16(least, 0xB1));
    return _mm_extract_epi16(least, 0);
}
#else
/* Returns the least cell. `to` may be `from`. */
static GR_INLINE int32_t gr_next_column(const gr_column_costs *costs, const int16_t *from,
                                        int16_t *to) {
    int32_t least = INT16_MAX;
    int32_t before = INT16_MAX;
    int32_t carried = INT16_MAX;
    for (size_t j = 0U; j < costs->width; j++) {
        const int32_t deleted = from[j] + gr_min(costs->deletion, costs->most_deletion[j]);
        const int32_t cell = gr_min(gr_min(deleted, before + costs->takes[j]), INT16_MAX);
        least = gr_min(least, cell);
        before = from[j];
        carried = gr_min(carried, cell - costs->skips[j]);
        to[j] = (int16_t)(carried + costs->skips[j]);
    }
    return least;
}
#endif

#endif
