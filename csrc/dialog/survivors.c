/* What the turns add up to: the best rows, the next turn's mask, and the field that narrows most.
 */
#include "dialog/joint.h"
#include "search/ranking.h"

/* Names outside a mask can still win, so one bad turn does not lose the right row. */
#define MOST_PENALTY_NATS 12

/* A visit to each row that a turn names and that is not refused. It starts as all zeros. */
typedef struct {
    uint32_t turn;
    uint32_t next_value;
    gr_run run;
    uint32_t row;
    int32_t cost;
} visit;

/* False if the row is refused, or was visited for an earlier turn. */
static bool score_row(const gr_joint *self, visit *now) {
    now->cost = (int32_t)gr_number_at(&self->priors, now->row) * GR_PRIOR_SCALE;
    for (uint32_t number = 0U; number < self->mark.turns; number++) {
        const gr_turn *turn = &self->turns[number];
        if (number == now->turn) {
            now->cost += turn->costs[now->next_value - 1U];
        } else {
            const uint32_t value = gr_number_at(&self->fields[turn->field].values, now->row);
            const uint32_t at = gr_mask_find((gr_mask){turn->values, turn->count}, value);
            const bool is_named = (at < turn->count) && (turn->values[at] == value);
            if (is_named && (number < now->turn)) {
                return false;
            }
            now->cost += is_named ? turn->costs[at] : turn->floor;
        }
    }
    bool is_open = now->row < self->directory.row_count;
    for (size_t i = 0U; i < self->mark.refusals; i++) {
        is_open = is_open && (self->refused[i] != now->row);
    }
    return is_open;
}

static bool next_row(const gr_joint *self, visit *now) {
    while (now->turn < self->mark.turns) {
        const gr_turn *turn = &self->turns[now->turn];
        const gr_index *rows = &self->fields[turn->field].rows;
        if (now->run.at < now->run.end) {
            now->row = gr_number_at(&rows->items, now->run.at);
            now->run.at++;
            if (score_row(self, now)) {
                return true;
            }
        } else if (now->next_value < turn->count) {
            now->run = gr_index_run(rows, turn->values[now->next_value]);
            now->next_value++;
        } else {
            now->turn++;
            now->next_value = 0U;
        }
    }
    return false;
}

static uint32_t mass_q16(const gr_survey *survey, int32_t cost) {
    return gr_probability_q16(gr_min(cost - survey->least, INT16_MAX));
}

static const gr_survey *surveyed(gr_joint *self) {
    gr_survey *survey = &self->survey;
    if (self->has_survey) {
        return survey;
    }
    (void)memset(survey, 0, sizeof *survey);
    for (size_t i = 0U; i < self->mark.turns; i++) {
        survey->floors += self->turns[i].floor;
    }
    survey->least = survey->floors + self->all_priors;
    visit now = {0};
    while (next_row(self, &now)) {
        survey->least = gr_min(survey->least, now.cost);
    }
    survey->unnamed = mass_q16(survey, survey->floors + self->all_priors);
    survey->total = survey->unnamed;
    now = (visit){0};
    while (next_row(self, &now)) {
        const uint32_t tier = (uint32_t)(now.cost - survey->least) / (uint32_t)GR_NAT;
        if (tier < GR_SURVIVOR_NATS) {
            const uint32_t mass = mass_q16(survey, now.cost);
            survey->tiers[tier]++;
            survey->total += mass;
            for (size_t field = 0U; field < self->directory.field_count; field++) {
                const uint32_t value = gr_number_at(&self->fields[field].values, now.row);
                survey->by_value[field][value % GR_VALUE_BUCKETS] += mass;
            }
        }
    }
    self->has_survey = true;
    return survey;
}

static uint32_t share_q15(const gr_survey *survey, uint64_t mass) {
    const int32_t shift = gr_bit_length((uint32_t)(survey->total >> 17));
    return ((uint32_t)(mass >> shift) << 15) / (uint32_t)(survey->total >> shift);
}

uint32_t gr_joint_results(gr_joint *joint, gr_result *results, uint32_t capacity) {
    if ((joint == NULL) || (results == NULL) || (capacity == 0U)) {
        return 0U;
    }
    const gr_survey *survey = surveyed(joint);
    gr_ranking best = {results, capacity, 0U};
    gr_result found = {0};
    visit now = {0};
    while (next_row(joint, &now)) {
        found.row = now.row;
        found.cost = now.cost;
        gr_ranking_offer(&best, &found);
    }
    for (size_t i = 0U; i < best.count; i++) {
        gr_result *result = &results[i];
        result->id = gr_directory_id(&joint->directory, result->row);
        result->prior = (uint16_t)(gr_number_at(&joint->priors, result->row) * GR_PRIOR_SCALE);
        result->probability_q15 = (uint16_t)share_q15(survey, mass_q16(survey, result->cost));
    }
    return best.count;
}

/* Values that share a bucket count as one, and the unnamed rows spread evenly over all values. */
int32_t gr_joint_narrowing(gr_joint *joint, uint32_t field) {
    if ((joint == NULL) || (field >= joint->directory.field_count)) {
        return 0;
    }
    const gr_survey *survey = surveyed(joint);
    const uint32_t unnamed_q15 = share_q15(survey, survey->unnamed);
    uint32_t left_q30 = (unnamed_q15 * (65536U - unnamed_q15)) / joint->fields[field].value_count;
    for (size_t bucket = 0U; bucket < GR_VALUE_BUCKETS; bucket++) {
        const uint32_t part_q15 = share_q15(survey, survey->by_value[field][bucket]);
        left_q30 += part_q15 * part_q15;
    }
    return gr_max(gr_log_cost(1UL << 30) - gr_log_cost(left_q30), 0);
}

/* False if the mask is full. */
static bool allow(gr_joint *self, gr_mask *mask, uint32_t handle) {
    const uint32_t at = gr_mask_find(*mask, handle);
    if ((at < mask->count) && (self->mask[at] == handle)) {
        return true;
    }
    if (mask->count == self->mask_size) {
        return false;
    }
    for (uint32_t i = mask->count; i > at; i--) {
        self->mask[i] = self->mask[i - 1U];
    }
    self->mask[at] = handle;
    mask->count++;
    return true;
}

/* How many nats above the best a row may lie, if all such rows are likely to fit the mask. */
static uint32_t survivor_nats(const gr_joint *self, const gr_survey *survey, uint32_t field) {
    const bool all_fit = self->fields[field].handles.items.count <= self->mask_size;
    uint32_t rows = survey->tiers[0];
    uint32_t nats = 1U;
    for (; nats < GR_SURVIVOR_NATS; nats++) {
        rows += survey->tiers[nats];
        if (!all_fit && (rows > (self->mask_size - (self->mask_size / 4U)))) {
            break;
        }
    }
    return nats;
}

uint32_t gr_joint_mask(gr_joint *joint, uint32_t field, gr_mask *mask) {
    const gr_survey *survey = surveyed(joint);
    const gr_field *wanted = &joint->fields[field];
    const int32_t width = (int32_t)survivor_nats(joint, survey, field) * GR_NAT;
    const int32_t limit = gr_min(survey->least + width, survey->floors);
    bool fits = true;
    *mask = (gr_mask){joint->mask, 0U};
    visit now = {0};
    while (fits && next_row(joint, &now)) {
        if (now.cost < limit) {
            gr_run run = gr_index_run(&wanted->handles, gr_number_at(&wanted->values, now.row));
            for (; fits && (run.at < run.end); run.at++) {
                fits = allow(joint, mask, gr_number_at(&wanted->handles.items, run.at));
            }
        }
    }
    const int32_t penalty = gr_clamp((limit - survey->least) / GR_NAT, 0, MOST_PENALTY_NATS);
    return (fits && (mask->count > 0U)) ? (uint32_t)penalty : 0U;
}
