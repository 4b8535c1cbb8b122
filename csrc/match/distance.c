#include "match/distance.h"

static uint32_t width_for(uint32_t slot_count) {
    return (slot_count + GR_CELL_MULTIPLE) & ~(GR_CELL_MULTIPLE - 1U);
}

static int32_t allowance(uint32_t cost) {
    return (cost == 0U) ? GR_DEAREST_EDIT : gr_min((int32_t)cost / GR_EDIT_STEP, GR_DEAREST_EDIT);
}

void gr_distance_init(gr_distance *distance, uint32_t labels, const gr_mapper_config *config,
                      gr_arena *arena) {
    const size_t column_bytes = width_for(config->max_slots) * sizeof(int16_t);
    distance->stray_cost = allowance(config->stray_cost);
    distance->cut_cost = allowance(config->cut_cost);
    distance->beam = 0;
    distance->max_slots = config->max_slots;
    distance->column_cells = width_for(config->max_slots) * GR_FEWEST_COLUMNS;
    distance->table.rows = gr_arena_take(arena, 2U * column_bytes * labels);
    distance->table.most_deletion = gr_arena_take(arena, column_bytes);
    distance->table.columns = gr_arena_take(arena, column_bytes * GR_FEWEST_COLUMNS);
    distance->table.deletions = gr_arena_take(arena, labels * sizeof(int16_t));
    distance->strays = gr_arena_take(arena, column_bytes);
    distance->branches = gr_arena_take(arena, GR_MOST_BRANCHES * sizeof(gr_branch));
}

static int16_t *takes_of(const gr_column_table *table, uint32_t label) {
    return &table->rows[(size_t)2U * label * table->width];
}

void gr_distance_begin(gr_distance *distance, const gr_edits *edits, uint32_t slot_count) {
    gr_column_table *table = &distance->table;
    distance->edits = *edits;
    distance->offset = 0;
    distance->has_strays = false;
    table->cells = 1U;
    table->width = width_for(slot_count);
    for (uint32_t j = 0U; j < table->width; j++) {
        table->most_deletion[j] =
            (int16_t)((j == slot_count) ? distance->cut_cost : GR_DEAREST_EDIT);
        distance->strays[j] = 0;
    }
    for (uint32_t label = 0U; label < edits->labels; label++) {
        const int32_t deletion = gr_max(gr_edit_cost(edits, GR_NOTHING, label), 0);
        int16_t *row = takes_of(table, label);
        table->deletions[label] = (int16_t)((label == GR_LABEL_SPACE) ? 0 : deletion);
        for (size_t j = 0U; j < table->width; j++) {
            row[j] = GR_DEAREST_EDIT;
            row[table->width + j] = 0;
        }
    }
}

/* Past the last slot, a sum stays as it is. */
static void add_from(const gr_column_table *table, int16_t *sums, int32_t cost) {
    for (size_t j = table->cells; j < table->width; j++) {
        sums[j] = (int16_t)(sums[j] + cost);
    }
}

void gr_distance_add(gr_distance *distance, gr_frame_slot slot, bool continues) {
    gr_column_table *table = &distance->table;
    int16_t costs[GR_MAX_GRAPHEMES + 1U];
    int32_t least = INT16_MAX;
    gr_explain_slot(&distance->edits, slot, costs);
    for (size_t label = 0U; label < distance->edits.labels; label++) {
        least = gr_min(least, costs[label]);
    }
    const int32_t insertion = gr_min(costs[GR_NOTHING] - least, GR_DEAREST_EDIT);
    for (uint32_t label = 0U; label < distance->edits.labels; label++) {
        const int32_t take = gr_min(costs[label] - least, GR_DEAREST_EDIT);
        int16_t *row = takes_of(table, label);
        row[table->cells] = (int16_t)take;
        add_from(table, &row[table->width], continues ? gr_min(insertion, take) : insertion);
    }
    add_from(table, distance->strays, gr_min(insertion, distance->stray_cost));
    distance->has_strays = distance->has_strays || (distance->stray_cost < insertion);
    distance->offset += least;
    table->cells++;
}
