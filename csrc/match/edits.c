#include "match/edits.h"

#define PLAIN_CHAIN_EDIT (5 * GR_EDIT_NAT)
#define PLAIN_LATTICE_EDIT (11 * GR_EDIT_NAT)

static gr_edits edits_of(const void *image, uint32_t tag, int32_t plain) {
    const uint32_t labels = gr_alphabet_of(image)->grapheme_count + 1U;
    const gr_bytes section = gr_image_section(image, tag);
    const void *matrix = (section.size == (labels * labels)) ? section.data : NULL;
    return (gr_edits){matrix, labels, plain};
}

gr_edits gr_chain_edits(const void *model_image) {
    return edits_of(model_image, GR_TAG('E', 'D', 'I', 'T'), PLAIN_CHAIN_EDIT);
}

gr_edits gr_lattice_edits(const void *model_image) {
    return edits_of(model_image, GR_TAG('L', 'E', 'R', 'R'), PLAIN_LATTICE_EDIT);
}

void gr_explain_slot(const gr_edits *edits, gr_frame_slot slot, int16_t *costs) {
    for (size_t said = 0U; said < edits->labels; said++) {
        costs[said] = UINT8_MAX;
    }
    for (size_t i = 0U; i < slot.count; i++) {
        const gr_alternative heard = slot.alternatives[i];
        if (heard.grapheme < edits->labels) {
            for (uint32_t said = 0U; said < edits->labels; said++) {
                const int32_t cost = heard.cost + gr_edit_cost(edits, heard.grapheme, said);
                costs[said] = (int16_t)gr_min(costs[said], cost);
            }
        }
    }
}
