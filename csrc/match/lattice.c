#include "match/lattice.h"

uint32_t gr_alphabet_fingerprint(const gr_alphabet *alphabet) {
    uint32_t sum = 1U;
    for (size_t label = 1U; label <= alphabet->grapheme_count; label++) {
        const void *spelling = alphabet->spellings[label][GR_CASE_LOWER];
        sum = gr_checksum(sum, spelling, GR_GRAPHEME_BYTES);
    }
    return sum;
}

uint32_t gr_tying_fingerprint(const gr_units *units) {
    const uint32_t contexts = units->contexts;
    const uint32_t sum =
        gr_checksum(1U, (const void *)units->row_numbers, 2U * contexts * contexts);
    return gr_checksum(sum, units->rows, units->header->row_count * contexts);
}

static bool start_reading(gr_lattice_reader *reader, const void *image) {
    reader->rest = gr_image_section(image, GR_SLOTS_TAG);
    reader->silent_frames = 0U;
    const gr_fingerprints *written_by = gr_bytes_take(&reader->rest, sizeof *written_by);
    if (written_by != NULL) {
        reader->written_by = *written_by;
    }
    return written_by != NULL;
}

gr_status gr_lattice_open(gr_lattice *lattice, const void *image, size_t size) {
    if (lattice == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    *lattice = (gr_lattice){NULL, 0U, 0U};
    const gr_status status = gr_image_check(image, size, GR_LATTICE_MAGIC, GR_LATTICE_VERSION);
    if (status != GR_OK) {
        return status;
    }
    gr_lattice_reader reader;
    bool sound = start_reading(&reader, image);
    uint32_t frames = 0U;
    for (; sound && ((reader.rest.size + reader.silent_frames) > 0U); frames++) {
        gr_frame_slot slot;
        sound = gr_lattice_next(&reader, &slot) && (frames < (uint32_t)GR_MAX_LATTICE_FRAMES);
    }
    if (sound) {
        const gr_image_header *header = image;
        *lattice = (gr_lattice){image, header->size, frames};
    }
    return sound ? GR_OK : GR_ERROR_DAMAGED;
}

gr_status gr_lattice_read(gr_lattice_reader *reader, const gr_lattice *lattice,
                          const gr_alphabet *alphabet) {
    if ((lattice == NULL) || !start_reading(reader, lattice->image)) {
        return GR_ERROR_ARGUMENT;
    }
    const bool agree = reader->written_by.alphabet == gr_alphabet_fingerprint(alphabet);
    return agree ? GR_OK : GR_ERROR_ALPHABET;
}

bool gr_lattice_next(gr_lattice_reader *reader, gr_frame_slot *slot) {
    static const gr_alternative silence = {GR_NOTHING, 0U, 0U};
    if (reader->silent_frames == 0U) {
        const uint8_t *head = gr_bytes_take(&reader->rest, 1U);
        const uint32_t count = (head == NULL) ? 0U : *head;
        if (count <= GR_SILENT_RUN) {
            *slot = (gr_frame_slot){gr_bytes_take(&reader->rest, count * sizeof silence), count};
            return (slot->alternatives != NULL) && ((count - 1U) < (uint32_t)GR_MAX_ALTERNATIVES);
        }
        reader->silent_frames = count - GR_SILENT_RUN;
    }
    reader->silent_frames--;
    *slot = (gr_frame_slot){&silence, 1U};
    return true;
}

void gr_lattice_skip(gr_lattice_reader *reader, uint32_t frame_count) {
    gr_frame_slot slot;
    uint32_t left = frame_count;
    while ((left > 0U) && gr_lattice_next(reader, &slot)) {
        left--;
    }
}

/* The slot's order says which grapheme is the likeliest without the units' biases. */
static void set_context_free(const gr_second_layer *layer, gr_frame_slot slot, gr_costs *costs) {
    const uint32_t labels = layer->edits.labels;
    const uint32_t first = slot.alternatives[0].grapheme;
    const int32_t least = (first < labels) ? costs->best_unit[first] : 0;
    uint32_t sum_q16 = 0U;
    for (uint32_t label = 0U; label < labels; label++) {
        const int32_t above = (label == first) ? 0 : gr_max(costs->best_unit[label] - least, 1);
        costs->context_free[label] = (int16_t)above;
        sum_q16 += gr_probability_q16(above);
    }
    const int32_t total = gr_cost_of(sum_q16);
    for (size_t label = 0U; label < labels; label++) {
        costs->context_free[label] = (int16_t)(costs->context_free[label] - total);
    }
}

void gr_slot_costs(const gr_second_layer *layer, gr_frame_slot slot, gr_costs *costs) {
    const uint16_t *first = layer->units->first_units;
    const uint32_t labels = layer->edits.labels;
    const int32_t other_context = layer->knows_contexts ? GR_OTHER_CONTEXT : 0;
    gr_explain_slot(&layer->edits, slot, costs->best_unit);
    for (size_t label = 0U; label < labels; label++) {
        costs->best_unit[label] = (int16_t)(costs->best_unit[label] * GR_EDIT_STEP);
        const int32_t cost = costs->best_unit[label] + ((label == GR_BLANK) ? 0 : other_context);
        for (size_t unit = first[label]; unit < first[label + 1U]; unit++) {
            costs->units[unit] = (int16_t)cost;
        }
    }
    for (size_t i = 0U; layer->knows_contexts && (i < slot.count); i++) {
        const gr_alternative heard = slot.alternatives[i];
        const uint32_t label = heard.grapheme;
        if ((label < labels) && ((first[label] + heard.context) < first[label + 1U])) {
            int16_t *cost = &costs->units[first[label] + heard.context];
            const int32_t own = heard.cost + gr_edit_cost(&layer->edits, label, label);
            *cost = (int16_t)gr_clamp(own * GR_EDIT_STEP, costs->best_unit[label], *cost);
        }
    }
    set_context_free(layer, slot, costs);
}
