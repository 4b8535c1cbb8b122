/* A lattice image (docs/formats.md), and the unit costs that its slots stand for. */
#ifndef GR_LATTICE_H
#define GR_LATTICE_H

#include "acoustic/units.h"
#include "grapheme/lattice.h"
#include "match/edits.h"

#define GR_LATTICE_MAGIC GR_TAG('G', 'R', 'L', 'T')
#define GR_LATTICE_VERSION 1U
#define GR_SLOTS_TAG GR_TAG('S', 'L', 'O', 'T')

/* A slot's first byte is its number of alternatives, or this plus a number of silent frames. */
#define GR_SILENT_RUN 128U

/* A context that a slot leaves out costs this much more than the best one of its grapheme. */
#define GR_OTHER_CONTEXT (3 * GR_NAT)

/* The start of the SLOT section. */
typedef struct {
    uint32_t alphabet;
    uint32_t tying; /* contexts mean something only to a model with the same */
} gr_fingerprints;

uint32_t gr_alphabet_fingerprint(const gr_alphabet *alphabet);
uint32_t gr_tying_fingerprint(const gr_units *units);

typedef struct {
    gr_fingerprints written_by;
    gr_bytes rest;
    uint32_t silent_frames; /* left of the current run */
} gr_lattice_reader;

/* At frame 0. It fails if the lattice is not open, or was written for another alphabet. */
gr_status gr_lattice_read(gr_lattice_reader *reader, const gr_lattice *lattice,
                          const gr_alphabet *alphabet);

/* The next frame's slot; false after the last. */
bool gr_lattice_next(gr_lattice_reader *reader, gr_frame_slot *slot);

void gr_lattice_skip(gr_lattice_reader *reader, uint32_t frame_count);

static inline bool gr_slot_is_silent(gr_frame_slot slot) {
    return (slot.count == 1U) && (slot.alternatives[0].grapheme == GR_NOTHING);
}

typedef struct {
    const gr_units *units;
    gr_edits edits;
    bool knows_contexts;
} gr_second_layer;

/* Fills in all of `costs`, relative to the slot's best. */
void gr_slot_costs(const gr_second_layer *layer, gr_frame_slot slot, gr_costs *costs);

#endif
