#include "acoustic/units.h"

#define MAX_WEIGHT_Q8 1024U

static bool grapheme_is_sound(const gr_units *units, uint32_t grapheme) {
    const int32_t count = units->first_units[grapheme + 1U] - units->first_units[grapheme];
    bool sound = count > 0;
    for (uint32_t left = 0U; sound && (left < units->contexts); left++) {
        sound = units->row_numbers[(grapheme * units->contexts) + left] < units->header->row_count;
        for (uint32_t right = 0U; sound && (right < units->contexts); right++) {
            sound = gr_units_row(units, left, grapheme)[right] < count;
        }
    }
    return sound;
}

gr_status gr_units_open(gr_units *units, const void *image) {
    const gr_alphabet *alphabet = gr_alphabet_of(image);
    gr_bytes rest = gr_image_section(image, GR_TAG('U', 'N', 'I', 'T'));
    const gr_units_header *header = gr_bytes_take(&rest, sizeof *header);
    if ((alphabet == NULL) || (header == NULL)) {
        return GR_ERROR_DAMAGED;
    }
    const uint32_t contexts = alphabet->grapheme_count + 1U;
    units->header = header;
    units->contexts = contexts;
    units->first_units = gr_bytes_take(&rest, 2U * (contexts + 1U));
    units->biases = gr_bytes_take(&rest, 2U * header->unit_count);
    units->row_numbers = gr_bytes_take(&rest, 2U * contexts * contexts);
    units->rows = gr_bytes_take(&rest, header->row_count * contexts);
    bool sound = (units->rows != NULL) && (units->first_units[0] == GR_BLANK) &&
                 (units->first_units[contexts] == header->unit_count) &&
                 (header->grapheme_weight_q8 <= MAX_WEIGHT_Q8) &&
                 (header->context_weight_q8 <= MAX_WEIGHT_Q8);
    for (uint32_t grapheme = 0U; sound && (grapheme < contexts); grapheme++) {
        sound = grapheme_is_sound(units, grapheme);
    }
    return sound ? GR_OK : GR_ERROR_DAMAGED;
}

void gr_units_score(const gr_units *units, const int16_t *logits, gr_costs *costs) {
    const uint16_t *first = units->first_units;
    const int32_t context_weight_q8 = units->header->context_weight_q8;
    int16_t by_grapheme[GR_MAX_GRAPHEMES + 1U] = {0};
    for (size_t grapheme = 0U; grapheme < units->contexts; grapheme++) {
        const size_t count = (size_t)first[grapheme + 1U] - first[grapheme];
        by_grapheme[grapheme] = (int16_t)gr_log_sum(&logits[first[grapheme]], count);
    }
    const int32_t total = gr_log_sum(by_grapheme, units->contexts);
    for (size_t grapheme = 0U; grapheme < units->contexts; grapheme++) {
        const int32_t own = by_grapheme[grapheme];
        const int32_t base_q8 =
            ((total - own) * units->header->grapheme_weight_q8) + (own * context_weight_q8) + 128;
        int32_t best = GR_MAX_UNIT_COST;
        for (size_t unit = first[grapheme]; unit < first[grapheme + 1U]; unit++) {
            const int32_t raw = (base_q8 - (logits[unit] * context_weight_q8)) >> 8;
            const int32_t cost =
                gr_clamp(raw + units->biases[unit], -GR_MAX_UNIT_COST, GR_MAX_UNIT_COST);
            costs->units[unit] = (int16_t)cost;
            best = gr_min(best, cost);
        }
        costs->best_unit[grapheme] = (int16_t)best;
        costs->context_free[grapheme] = (int16_t)gr_min(total - own, GR_MAX_UNIT_COST);
    }
}
