/* The lists that a grammar's slots are bound to, and the ties between their names. */
#ifndef GR_SLOTS_H
#define GR_SLOTS_H

#include "phrases/grammar.h"
#include "search/names.h"

/* A fill is a slot and the spoken form that filled it, in one word. The form is the offset of its
 * first entry, or 0 for unknown words. */
#define GR_FILL 0x80000000U
#define GR_FILL_OFFSET_BITS 27U

#define GR_MAX_NAMESAKES 32U /* that are told apart by a tie */
#define GR_MEMO_BITS 9U

static inline uint32_t gr_fill_of(uint32_t slot, uint32_t offset) {
    return GR_FILL | (slot << GR_FILL_OFFSET_BITS) | offset;
}

static inline uint32_t gr_fill_slot(uint32_t fill) {
    return (fill & ~GR_FILL) >> GR_FILL_OFFSET_BITS;
}

static inline uint32_t gr_fill_offset(uint32_t fill) {
    return fill & (((uint32_t)1U << GR_FILL_OFFSET_BITS) - 1U);
}

/* Those of one path, in the order of speaking. */
typedef struct {
    uint32_t fills[GR_MAX_FILLS];
    uint32_t count;
} gr_fills;

typedef struct {
    gr_active_list names; /* a method may set its mask and penalty before each search */
    uint32_t group_slot;
    uint32_t group_penalty;
    int32_t cost;         /* of a name, besides its prior */
    int32_t unknown_cost; /* of unknown words; 0 if they are not allowed */
    bool has_strict_tie;  /* to another slot, or from one */
} gr_bound_slot;

typedef struct {
    gr_bound_slot at[GR_MAX_GRAMMAR_SLOTS];
    /* What takes a walk through a tree to find out: a name's group, and where a form's entries end.
     */
    uint32_t questions[1U << GR_MEMO_BITS];
    uint32_t answers[1U << GR_MEMO_BITS];
} gr_slots;

gr_status gr_slots_bind(gr_slots *slots, const gr_slot *bindings, uint32_t count,
                        const gr_alphabet *alphabet);

/* The index in `other` of the fill of `slot` that goes with the one at `index` of `path`: the
 * second street goes with the second town. Its count if there is none, or only unknown words. */
uint32_t gr_find_partner(const gr_fills *path, uint32_t index, const gr_fills *other,
                         uint32_t slot);

/* That fill within one path; 0 if there is none. */
uint32_t gr_partner_of(const gr_fills *path, uint32_t index, uint32_t slot);

/* The groups of slot `member` that a fill of its group slot names, each once. Returns how many:
 * GR_MAX_NAMESAKES at most. */
uint32_t gr_groups_named(gr_slots *slots, uint32_t member, uint32_t fill, uint32_t *groups);

/* Whether the last fill exists together with those that it is strictly tied to. */
bool gr_last_fill_fits(gr_slots *slots, const gr_fills *path);

/* What the walk to a fill has paid of its names' priors. */
int32_t gr_fill_prior(const gr_slots *slots, uint32_t fill);

/* Offers the names of one fill at `cost`, plus what their ties to the other fills add. */
void gr_offer_fill(gr_slots *slots, const gr_fills *path, uint32_t index, int32_t cost,
                   gr_ranking *best);

#endif
