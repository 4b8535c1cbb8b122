#include "dialog/strategy.h"

#define SURE_ENOUGH_Q15 29491U /* 90% */
#define WORTH_OFFERING_Q15 328U
#define WORTH_ASKING (GR_NAT / 16)
#define MOST_QUESTIONS 4U /* in a row */
#define MOST_MISSES 4U

static void set_prompt(gr_stage *stage, gr_prompt_kind kind, uint32_t field) {
    (void)memset(&stage->prompt, 0, sizeof stage->prompt);
    stage->prompt.kind = kind;
    stage->prompt.field = field;
    stage->refused = 0U;
}

/* Asks for the field that narrows most, and returns by how much. What an answer has left in doubt,
 * the next one for that field is less likely to settle; it is spelled, to sound different. */
static int32_t ask(gr_strategy *self) {
    gr_stage *now = &self->now;
    uint32_t best = self->main_field;
    int32_t best_gain = 0;
    int32_t narrowing = 0;
    for (uint32_t field = 0U; field < self->joint->directory.field_count; field++) {
        const int32_t own = gr_joint_narrowing(self->joint, field);
        const int32_t gain = own / (1 + now->said[field] + now->spelled[field]);
        if ((((now->passed >> field) & 1U) == 0U) && (gain > best_gain)) {
            best = field;
            best_gain = gain;
            narrowing = own;
        }
    }
    const bool spells = self->can_spell && (now->spelled[best] < now->said[best]);
    set_prompt(now, spells ? GR_PROMPT_SPELL : GR_PROMPT_SAY, best);
    return narrowing;
}

static void go_on(gr_strategy *self, bool after_refusal) {
    gr_stage *now = &self->now;
    gr_result rows[GR_MAX_OFFERED];
    uint32_t count = gr_joint_results(self->joint, rows, GR_MAX_OFFERED);
    while ((count > 1U) && (rows[count - 1U].probability_q15 < WORTH_OFFERING_Q15) &&
           (rows[count - 1U].cost > (rows[0].cost + GR_NAT))) {
        count--;
    }
    uint32_t together_q15 = 0U;
    for (size_t i = 0U; i < count; i++) {
        together_q15 += rows[i].probability_q15;
    }
    const bool is_full = self->joint->mark.turns == (uint32_t)GR_MAX_TURNS;
    const bool is_sure = !after_refusal && (together_q15 >= SURE_ENOUGH_Q15);
    const bool is_worth_asking = ask(self) >= WORTH_ASKING;
    if (is_full && (after_refusal || (count == 0U))) {
        set_prompt(now, GR_PROMPT_GAVE_UP, 0U);
    } else if ((count > 0U) &&
               (is_sure || is_full || !is_worth_asking || (now->questions >= MOST_QUESTIONS))) {
        set_prompt(now, GR_PROMPT_CONFIRM, self->main_field);
        now->prompt.count = count;
        (void)memcpy(now->prompt.rows, rows, count * sizeof *rows);
        now->questions = 0U;
    }
}

void gr_strategy_start(gr_strategy *strategy, uint32_t first_field) {
    gr_joint_reset(strategy->joint);
    (void)memset(&strategy->now, 0, sizeof strategy->now);
    strategy->steps = 0U;
    strategy->undoable = 0U;
    strategy->main_field = 0U;
    (void)ask(strategy);
    if (first_field != (uint32_t)GR_ANY_FIELD) {
        strategy->now.prompt.field = first_field;
    }
    strategy->main_field = strategy->now.prompt.field;
}

static void remember(gr_strategy *self, gr_joint_mark mark) {
    gr_stage *kept = &self->earlier[self->steps % GR_UNDO_DEPTH];
    self->now.prompt.misses = 0U;
    *kept = self->now;
    kept->mark = mark;
    self->steps++;
    self->undoable += (self->undoable < GR_UNDO_DEPTH) ? 1U : 0U;
}

static void go_back(gr_strategy *self) {
    self->now.prompt.misses = 0U;
    if (self->undoable > 0U) {
        self->undoable--;
        self->steps--;
        self->now = self->earlier[self->steps % GR_UNDO_DEPTH];
        gr_joint_rewind(self->joint, self->now.mark);
    }
}

static void refuse_what_was_read(gr_strategy *self) {
    gr_stage *now = &self->now;
    for (; now->refused <= now->prompt.current; now->refused++) {
        if (gr_joint_refuse(self->joint, now->prompt.rows[now->refused].row) != GR_OK) {
            set_prompt(now, GR_PROMPT_GAVE_UP, 0U);
            return;
        }
    }
    now->prompt.current++;
    if (now->prompt.current == now->prompt.count) {
        go_on(self, true);
    }
}

bool gr_strategy_allows(const gr_strategy *strategy, gr_command command) {
    const gr_stage *now = &strategy->now;
    if (command >= GR_COMMAND_FIRST) {
        const uint32_t item = (uint32_t)command - (uint32_t)GR_COMMAND_FIRST;
        return (item >= now->refused) && (item < now->prompt.count);
    }
    if (command == GR_COMMAND_SPELL) {
        return strategy->can_spell;
    }
    return (command != GR_COMMAND_YES) || (now->prompt.count > 0U);
}

void gr_strategy_obey(gr_strategy *strategy, gr_command command) {
    gr_stage *now = &strategy->now;
    if (command == GR_COMMAND_BACK) {
        go_back(strategy);
        return;
    }
    remember(strategy, strategy->joint->mark);
    if (command == GR_COMMAND_CANCEL) {
        set_prompt(now, GR_PROMPT_CANCELLED, 0U);
    } else if (command == GR_COMMAND_SPELL) {
        set_prompt(now, GR_PROMPT_SPELL, now->prompt.field);
    } else if (command != GR_COMMAND_NO) {
        now->prompt.kind = GR_PROMPT_DONE;
        if (command != GR_COMMAND_YES) {
            now->prompt.current = (uint32_t)command - (uint32_t)GR_COMMAND_FIRST;
        }
    } else if (now->prompt.kind == GR_PROMPT_CONFIRM) {
        refuse_what_was_read(strategy);
    } else {
        now->passed |= 1U << now->prompt.field;
        go_on(strategy, false);
    }
}

void gr_strategy_take_name(gr_strategy *strategy, gr_recognizer *recognizer) {
    gr_stage *now = &strategy->now;
    const gr_joint_mark before = strategy->joint->mark;
    if (gr_joint_add(strategy->joint, recognizer) != GR_OK) {
        gr_strategy_miss(strategy);
        return;
    }
    remember(strategy, before);
    uint8_t *counts = (now->prompt.kind == GR_PROMPT_SPELL) ? now->spelled : now->said;
    counts[now->prompt.field]++;
    now->questions++;
    go_on(strategy, false);
}

void gr_strategy_miss(gr_strategy *strategy) {
    gr_prompt *prompt = &strategy->now.prompt;
    prompt->misses++;
    if (prompt->misses > MOST_MISSES) {
        set_prompt(&strategy->now, GR_PROMPT_GAVE_UP, 0U);
    } else if ((prompt->misses == 2U) && (prompt->kind == GR_PROMPT_SAY) && strategy->can_spell) {
        prompt->kind = GR_PROMPT_SPELL; /* the name may sound like a command */
    }
}
