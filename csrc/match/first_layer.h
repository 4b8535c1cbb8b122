/* Writes a lattice from unit costs, frame by frame. */
#ifndef GR_FIRST_LAYER_H
#define GR_FIRST_LAYER_H

#include "base/arena.h"
#include "match/lattice.h"

typedef struct {
    const gr_units *units;
    gr_fingerprints fingerprints;
    int32_t beam;
    uint32_t most_alternatives;
    int32_t favour;
    uint8_t *expected; /* a bit for each unit */
    uint8_t *image;
    uint32_t capacity;
    uint32_t size;
    uint32_t last_slot; /* where it starts */
    uint32_t frame_count;
    bool overflowed;
    gr_alternative alternatives[GR_MAX_ALTERNATIVES];
} gr_first_layer;

bool gr_lattice_settings_are_sound(const gr_lattice_settings *settings);

/* The image gets `room` bytes for its slots. The arena may be one that only counts. */
void gr_first_layer_init(gr_first_layer *layer, const void *model_image, const gr_units *units,
                         const gr_lattice_settings *settings, uint32_t room, gr_arena *arena);

void gr_first_layer_start(gr_first_layer *layer);

/* Adds the frame's slot to the lattice. The slot lasts until the next one. */
gr_frame_slot gr_first_layer_add(gr_first_layer *layer, const gr_costs *costs);

/* The lattice so far; GR_ERROR_MEMORY if it has not fitted. */
gr_status gr_first_layer_lattice(gr_first_layer *layer, gr_lattice *lattice);

#endif
