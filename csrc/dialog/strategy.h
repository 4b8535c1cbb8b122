/* The dialogue's states: what to ask next, and what each answer does. It knows no audio. */
#ifndef GR_STRATEGY_H
#define GR_STRATEGY_H

#include "dialog/joint.h"
#include "grapheme/dialog.h"

#define GR_UNDO_DEPTH 16U

typedef struct {
    gr_prompt prompt;
    gr_joint_mark mark;
    uint8_t said[GR_MAX_FIELDS]; /* how often each field has been answered */
    uint8_t spelled[GR_MAX_FIELDS];
    uint32_t passed;    /* a bit for each field that the driver does not know */
    uint32_t questions; /* answered since the last offer */
    uint32_t refused;   /* of the rows on offer */
} gr_stage;

typedef struct {
    gr_joint *joint;
    bool can_spell;
    uint32_t main_field;
    gr_stage now;
    gr_stage earlier[GR_UNDO_DEPTH]; /* a ring */
    uint32_t steps;
    uint32_t undoable;
} gr_strategy;

void gr_strategy_start(gr_strategy *strategy, uint32_t first_field);

static inline bool gr_strategy_has_ended(const gr_strategy *strategy) {
    return strategy->now.prompt.kind >= GR_PROMPT_DONE;
}

bool gr_strategy_allows(const gr_strategy *strategy, gr_command command);

/* The command is allowed. */
void gr_strategy_obey(gr_strategy *strategy, gr_command command);

/* Takes the finished utterance as a name of the prompt's field. */
void gr_strategy_take_name(gr_strategy *strategy, gr_recognizer *recognizer);

/* There was no answer, or it was not understood. */
void gr_strategy_miss(gr_strategy *strategy);

#endif
