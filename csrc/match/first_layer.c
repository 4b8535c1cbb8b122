#include "match/first_layer.h"

typedef struct {
    gr_image_header header;
    gr_section_entry slots;
    gr_fingerprints fingerprints;
} image_start;

/* The best alternatives of a frame so far, in the order of their ranks. */
typedef struct {
    int16_t ranks[GR_MAX_ALTERNATIVES];
    uint32_t count;
} shortlist;

gr_lattice_settings gr_default_lattice(void) {
    return (gr_lattice_settings){9U, 24U, NULL, 0U, 0U};
}

bool gr_lattice_settings_are_sound(const gr_lattice_settings *settings) {
    return ((settings->beam - 1U) < (uint32_t)GR_MAX_LATTICE_BEAM) &&
           ((settings->alternatives - 1U) < (uint32_t)GR_MAX_ALTERNATIVES) &&
           (settings->favour <= (uint32_t)GR_MAX_LATTICE_BEAM) &&
           ((settings->expected != NULL) || (settings->expected_count == 0U));
}

static uint32_t label_at(const gr_first_layer *self, gr_bytes labels, uint32_t at) {
    const bool is_grapheme = (at < labels.size) && (labels.data[at] < self->units->contexts);
    return is_grapheme ? labels.data[at] : GR_LABEL_SPACE;
}

static void expect(gr_first_layer *self, gr_bytes labels) {
    for (uint32_t at = 0U; at < labels.size; at++) {
        const uint32_t label = label_at(self, labels, at);
        const uint8_t *row = gr_units_row(self->units, label_at(self, labels, at - 1U), label);
        const uint32_t unit =
            (uint32_t)self->units->first_units[label] + row[label_at(self, labels, at + 1U)];
        self->expected[unit / 8U] |=
            (uint8_t)((label == GR_LABEL_SPACE) ? 0U : (1U << (unit % 8U)));
    }
}

void gr_first_layer_init(gr_first_layer *layer, const void *model_image, const gr_units *units,
                         const gr_lattice_settings *settings, uint32_t room, gr_arena *arena) {
    const size_t flag_bytes = (units->header->unit_count / 8U) + 1U;
    layer->units = units;
    layer->beam = (int32_t)settings->beam * GR_NAT;
    layer->most_alternatives = settings->alternatives;
    layer->favour = (settings->expected_count > 0U) ? ((int32_t)settings->favour * GR_NAT) : 0;
    layer->capacity = (uint32_t)sizeof(image_start) + room;
    layer->expected = gr_arena_take(arena, flag_bytes);
    layer->image = gr_arena_take(arena, layer->capacity);
    if (layer->expected != NULL) {
        layer->fingerprints.alphabet = gr_alphabet_fingerprint(gr_alphabet_of(model_image));
        layer->fingerprints.tying = gr_tying_fingerprint(units);
        (void)memset(layer->expected, 0, flag_bytes);
        expect(layer, (gr_bytes){settings->expected, settings->expected_count});
    }
    gr_first_layer_start(layer);
}

void gr_first_layer_start(gr_first_layer *layer) {
    layer->size = (uint32_t)sizeof(image_start);
    layer->last_slot = layer->size;
    layer->frame_count = 0U;
    layer->overflowed = false;
}

static void offer(gr_first_layer *self, shortlist *best, gr_alternative heard, int32_t rank) {
    uint32_t at = best->count;
    if (at < self->most_alternatives) {
        best->count++;
    } else if (rank < best->ranks[at - 1U]) {
        at--;
    } else {
        return;
    }
    for (; (at > 0U) && (rank < best->ranks[at - 1U]); at--) {
        best->ranks[at] = best->ranks[at - 1U];
        self->alternatives[at] = self->alternatives[at - 1U];
    }
    best->ranks[at] = (int16_t)rank;
    self->alternatives[at] = heard;
}

static gr_frame_slot choose(gr_first_layer *self, const gr_costs *costs) {
    const uint16_t *first = self->units->first_units;
    int32_t least = costs->best_unit[GR_BLANK];
    uint32_t likeliest = GR_BLANK;
    for (uint32_t label = 1U; label < self->units->contexts; label++) {
        least = gr_min(least, costs->best_unit[label]);
        likeliest =
            (costs->context_free[label] < costs->context_free[likeliest]) ? label : likeliest;
    }
    shortlist best = {{0}, 0U};
    for (uint32_t label = 0U; label < self->units->contexts; label++) {
        const int32_t own = costs->best_unit[label] - least;
        const bool may_enter = (label == likeliest) || ((own - self->favour) < self->beam);
        for (uint32_t unit = first[label]; may_enter && (unit < first[label + 1U]); unit++) {
            const int32_t cost = costs->units[unit] - least;
            const bool is_expected = ((self->expected[unit / 8U] >> (unit % 8U)) & 1U) != 0U;
            const int32_t rank = ((label == likeliest) && (cost == own))
                                     ? INT16_MIN
                                     : (cost - (is_expected ? self->favour : 0));
            if ((rank < self->beam) && (cost < (own + GR_OTHER_CONTEXT))) {
                const int32_t steps = gr_min((cost + (GR_EDIT_STEP / 2)) / GR_EDIT_STEP, UINT8_MAX);
                const gr_alternative heard = {(uint8_t)label, (uint8_t)(unit - first[label]),
                                              (uint8_t)steps};
                offer(self, &best, heard, rank);
            }
        }
    }
    const gr_frame_slot slot = {self->alternatives, best.count};
    if (gr_slot_is_silent(slot)) {
        self->alternatives[0] = (gr_alternative){GR_NOTHING, 0U, 0U}; /* as a run is read back */
    }
    return slot;
}

static void append(gr_first_layer *self, gr_frame_slot slot) {
    const bool is_silent = gr_slot_is_silent(slot);
    const uint32_t bytes = is_silent ? 0U : (slot.count * (uint32_t)sizeof(gr_alternative));
    uint8_t *last = &self->image[self->last_slot];
    if (is_silent && (self->frame_count > 0U) && (*last > GR_SILENT_RUN) && (*last < UINT8_MAX)) {
        (*last)++;
    } else if (bytes < (self->capacity - self->size)) {
        self->last_slot = self->size;
        self->image[self->size] = (uint8_t)(is_silent ? (GR_SILENT_RUN + 1U) : slot.count);
        (void)memcpy(&self->image[self->size + 1U], slot.alternatives, bytes);
        self->size += 1U + bytes;
    } else {
        self->overflowed = true;
    }
    self->frame_count++;
}

gr_frame_slot gr_first_layer_add(gr_first_layer *layer, const gr_costs *costs) {
    const gr_frame_slot slot = choose(layer, costs);
    if (layer->overflowed || (layer->frame_count == (uint32_t)GR_MAX_LATTICE_FRAMES)) {
        layer->overflowed = true;
    } else {
        append(layer, slot);
    }
    return slot;
}

gr_status gr_first_layer_lattice(gr_first_layer *layer, gr_lattice *lattice) {
    if (layer->overflowed) {
        *lattice = (gr_lattice){NULL, 0U, 0U};
        return GR_ERROR_MEMORY;
    }
    const uint32_t offset = (uint32_t)offsetof(image_start, fingerprints);
    image_start *start = (void *)layer->image;
    *start = (image_start){{GR_LATTICE_MAGIC, 0U, layer->size, GR_LATTICE_VERSION, 1U},
                           {GR_SLOTS_TAG, offset, layer->size - offset},
                           layer->fingerprints};
    start->header.checksum =
        gr_checksum(1U, &layer->image[GR_CHECKSUM_START], layer->size - GR_CHECKSUM_START);
    *lattice = (gr_lattice){layer->image, layer->size, layer->frame_count};
    return GR_OK;
}
