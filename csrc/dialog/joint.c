/* How utterances and refusals become evidence. */
#include "dialog/joint.h"

#include "decoder.h"

/* A turn may be wrong altogether. These bound the odds against that, as costs. */
#define TRUST (4 * GR_NAT)
#define LEAST_TRUST 0
#define MOST_TRUST (8 * GR_NAT)

static gr_joint *lay_out_joint(gr_arena *arena, uint32_t mask_size) {
    gr_joint *joint = gr_arena_take(arena, sizeof *joint);
    uint32_t *mask = gr_arena_take(arena, mask_size * sizeof *mask);
    if (joint != NULL) {
        (void)memset(joint, 0, sizeof *joint);
        joint->mask = mask;
        joint->mask_size = mask_size;
    }
    return joint;
}

size_t gr_joint_size(uint32_t mask_size) {
    gr_arena arena = gr_arena_at(NULL);
    (void)lay_out_joint(&arena, mask_size);
    return (mask_size <= (uint32_t)GR_MAX_MASK_SIZE) ? arena.used : 0U;
}

gr_status gr_joint_init(gr_joint **joint, void *memory, size_t size, const gr_directory *directory,
                        uint32_t mask_size) {
    if (joint == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    *joint = NULL;
    const size_t needed = gr_joint_size(mask_size);
    if ((memory == NULL) || (needed == 0U) || (directory == NULL) || (directory->image == NULL)) {
        return GR_ERROR_ARGUMENT;
    }
    if (size < needed) {
        return GR_ERROR_MEMORY;
    }
    gr_arena arena = gr_arena_at(memory);
    gr_joint *self = lay_out_joint(&arena, mask_size);
    self->directory = *directory;
    for (uint32_t field = 0U; field < directory->field_count; field++) {
        self->fields[field] = gr_field_of(directory, field);
    }
    self->priors = gr_directory_priors(directory);
    uint64_t sum_q16 = 0U;
    for (uint32_t row = 0U; row < directory->row_count; row++) {
        sum_q16 += gr_probability_q16((int32_t)gr_number_at(&self->priors, row) * GR_PRIOR_SCALE);
    }
    self->all_priors = gr_log_cost(65536U) - gr_log_cost(sum_q16);
    gr_joint_reset(self);
    *joint = self;
    return GR_OK;
}

void gr_joint_rewind(gr_joint *joint, gr_joint_mark mark) {
    joint->mark = mark;
    joint->has_survey = false;
    joint->awaited_field = GR_MAX_FIELDS;
}

void gr_joint_reset(gr_joint *joint) {
    if (joint != NULL) {
        gr_joint_rewind(joint, (gr_joint_mark){0U, 0U, true});
    }
}

gr_status gr_joint_listen(gr_joint *joint, gr_recognizer *recognizer, uint32_t field,
                          const gr_list *beside) {
    if ((joint == NULL) || (field >= joint->directory.field_count)) {
        return GR_ERROR_ARGUMENT;
    }
    const gr_list *own = &joint->directory.lists[field];
    const gr_list lists[2] = {*own, (beside != NULL) ? *beside : *own};
    gr_status status = gr_use_lists(recognizer, lists, (beside != NULL) ? 2U : 1U);
    gr_decoder *decoder = (status == GR_OK) ? gr_begin_change(recognizer, true, &status) : NULL;
    if (decoder != NULL) {
        gr_active_list *active = &decoder->names.lists[0];
        active->penalty = joint->mark.is_reopened ? 0U : gr_joint_mask(joint, field, &active->mask);
        joint->awaited_field = field;
    }
    return status;
}

/* The cost of the audio and the spoken form. The prior and the mask only steer the search. */
static int32_t own_cost(const gr_joint *self, const gr_active_list *active, const gr_result *first,
                        const gr_result *result) {
    int32_t cost = (int32_t)((uint32_t)result->cost - (uint32_t)first->cost);
    if (self->fields[self->awaited_field].lists_rows) {
        cost -= (int32_t)gr_number_at(&self->priors, result->row) * GR_PRIOR_SCALE;
    }
    const bool is_inside = gr_mask_touches(active->mask, result->handle, result->handle + 1U);
    return gr_clamp(cost - (is_inside ? 0 : ((int32_t)active->penalty * GR_NAT)), -INT16_MAX,
                    INT16_MAX);
}

/* If the turn is wrong, any value is as likely as any other. */
static int32_t floor_of(const gr_field *field, uint32_t confidence_q15) {
    const int32_t odds = gr_log_cost(confidence_q15) - gr_log_cost(32768U - confidence_q15);
    return gr_log_cost(field->value_count) + gr_clamp(TRUST + odds, LEAST_TRUST, MOST_TRUST);
}

static void keep_value(gr_turn *turn, uint32_t value, int32_t cost) {
    const uint32_t at = gr_mask_find((gr_mask){turn->values, turn->count}, value);
    if ((at == turn->count) || (turn->values[at] != value)) {
        for (uint32_t i = turn->count; i > at; i--) {
            turn->values[i] = turn->values[i - 1U];
            turn->costs[i] = turn->costs[i - 1U];
        }
        turn->values[at] = value;
        turn->costs[at] = (int16_t)cost;
        turn->count++;
    }
}

gr_status gr_joint_add(gr_joint *joint, gr_recognizer *recognizer) {
    if ((joint == NULL) || (recognizer == NULL)) {
        return GR_ERROR_ARGUMENT;
    }
    gr_decoder *decoder = gr_decoder_with_results(recognizer);
    const uint32_t number = joint->awaited_field;
    if ((decoder == NULL) || (gr_progress_of(recognizer).phase == GR_HEARING) ||
        (number == (uint32_t)GR_MAX_FIELDS) ||
        (decoder->names.lists[0].list.image != joint->directory.lists[number].image)) {
        return GR_ERROR_ORDER;
    }
    if (joint->mark.turns == (uint32_t)GR_MAX_TURNS) {
        return GR_ERROR_MEMORY;
    }
    const gr_claim *claim = gr_decoder_claim(decoder);
    const gr_active_list *active = &decoder->names.lists[0];
    int32_t least = INT32_MAX;
    for (size_t i = 0U; i < claim->count; i++) {
        if (claim->results[i].list == 0U) {
            least = gr_min(least, own_cost(joint, active, claim->results, &claim->results[i]));
        }
    }
    if ((least == INT32_MAX) || (decoder->evidence.heard_count == 0U)) {
        return GR_ERROR_UNSPEAKABLE;
    }
    const gr_field *field = &joint->fields[number];
    gr_turn *turn = &joint->turns[joint->mark.turns];
    turn->field = number;
    turn->count = 0U;
    turn->floor = floor_of(field, gr_decide(recognizer).confidence_q15);
    for (size_t i = 0U; (i < claim->count) && (turn->count < GR_TURN_VALUES); i++) {
        const gr_result *result = &claim->results[i];
        const int32_t cost = own_cost(joint, active, claim->results, result) - least;
        if ((result->list == 0U) && (cost <= turn->floor)) {
            const uint32_t row = result->row;
            keep_value(turn, field->lists_rows ? gr_number_at(&field->values, row) : row, cost);
        }
    }
    gr_joint_rewind(joint, (gr_joint_mark){joint->mark.turns + 1U, joint->mark.refusals, false});
    return GR_OK;
}

gr_status gr_joint_refuse(gr_joint *joint, uint32_t row) {
    if ((joint == NULL) || (row >= joint->directory.row_count)) {
        return GR_ERROR_ARGUMENT;
    }
    if (joint->mark.refusals == (uint32_t)GR_MAX_REFUSALS) {
        return GR_ERROR_MEMORY;
    }
    joint->refused[joint->mark.refusals] = row;
    gr_joint_rewind(joint, (gr_joint_mark){joint->mark.turns, joint->mark.refusals + 1U, true});
    return GR_OK;
}
