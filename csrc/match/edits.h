/* What it costs that one grapheme was heard where another was said. Label 0 is nothing here: heard
 * for a grapheme it is a deletion, and said for one an insertion. */
#ifndef GR_EDITS_H
#define GR_EDITS_H

#include "lexicon/alphabet.h"

/* Edit costs and the costs in a lattice count in 1/8 nat. */
#define GR_EDIT_NAT 8
#define GR_EDIT_STEP (GR_NAT / GR_EDIT_NAT)
#define GR_EDIT_STEP_BITS 3
#define GR_NOTHING 0U

typedef struct {
    const int8_t *matrix; /* [heard][said]; NULL if every edit costs the same */
    uint32_t labels;      /* the graphemes and GR_NOTHING */
    int32_t plain;
} gr_edits;

/* The EDIT section is for chains, and LERR for lattices, whose alternatives cover the likely errors
 * already. A section of the wrong size counts as missing. */
gr_edits gr_chain_edits(const void *model_image);
gr_edits gr_lattice_edits(const void *model_image);

static inline int32_t gr_edit_cost(const gr_edits *edits, uint32_t heard, uint32_t said) {
    if (edits->matrix != NULL) {
        return edits->matrix[(heard * edits->labels) + said];
    }
    return (heard == said) ? 0 : edits->plain;
}

/* One thing that may have been heard. */
typedef struct {
    uint8_t grapheme;
    uint8_t context; /* which of the grapheme's units, in the model that wrote it */
    uint8_t cost;
} gr_alternative;

/* A frame of a lattice or, with one alternative, a grapheme of a chain. The likeliest is first. */
typedef struct {
    const gr_alternative *alternatives;
    uint32_t count;
} gr_frame_slot;

/* For each label that may have been said, the least that an alternative and its edit cost. */
void gr_explain_slot(const gr_edits *edits, gr_frame_slot slot, int16_t *costs);

#endif
