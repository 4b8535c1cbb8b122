/* The inside of a joint decision. A row's cost is its prior plus, for each turn, the cost of the
 * row's value in that turn's N-best, or else the turn's floor. Only rows that some N-best names are
 * ever visited; all others have the sum of the floors. */
#ifndef GR_JOINT_H
#define GR_JOINT_H

#include "base/arena.h"
#include "dialog/fields.h"
#include "lexicon/forms.h"

#define GR_TURN_VALUES 48U
#define GR_SURVIVOR_NATS 16U
#define GR_VALUE_BUCKETS 127U

typedef struct {
    uint32_t field;
    int32_t floor;
    uint32_t count;
    uint32_t values[GR_TURN_VALUES]; /* rising */
    int16_t costs[GR_TURN_VALUES];   /* above the turn's best, and below its floor */
} gr_turn;

/* All that has to be set back to undo a step. */
typedef struct {
    uint32_t turns;
    uint32_t refusals;
    bool is_reopened;
} gr_joint_mark;

/* How the probability is spread. Masses are in Q16, and that of the cost `least` is one. */
typedef struct {
    int32_t least;
    int32_t floors;
    uint64_t total;
    uint64_t unnamed;                 /* the part of it for the rows that no turn names */
    uint32_t tiers[GR_SURVIVOR_NATS]; /* how many rows lie this many nats above `least` */
    uint64_t by_value[GR_MAX_FIELDS][GR_VALUE_BUCKETS];
} gr_survey;

struct gr_joint {
    gr_directory directory;
    gr_field fields[GR_MAX_FIELDS];
    gr_numbers priors;
    int32_t all_priors; /* the cost of their sum */
    gr_joint_mark mark;
    gr_turn turns[GR_MAX_TURNS];
    uint32_t refused[GR_MAX_REFUSALS];
    gr_survey survey;
    bool has_survey;
    uint32_t awaited_field; /* GR_MAX_FIELDS if there is none */
    uint32_t *mask;
    uint32_t mask_size;
};

void gr_joint_rewind(gr_joint *joint, gr_joint_mark mark);

/* Writes the entries that the surviving rows allow for a field, and returns the penalty in nats
 * for all others: 0 if there are too many to hold. */
uint32_t gr_joint_mask(gr_joint *joint, uint32_t field, gr_mask *mask);

/* ln(number) as a cost. */
static inline int32_t gr_log_cost(uint64_t number) {
    return (gr_log2_q8(number) * 11357) >> 16;
}

#endif
