#include "match/mapper.h"

#include "lexicon/forms.h"

struct gr_mapper {
    const void *image;
    gr_mapper_config config;
    gr_name_graph names;
    gr_distance distance;
};

/* The search for each way to say a text. */
typedef struct {
    gr_mapper *mapper;
    gr_ranking best;
    gr_status status;
} text_search;

gr_status gr_distance_to_chain(gr_distance *distance, const gr_edits *edits, gr_bytes labels) {
    uint32_t count = 0U;
    for (size_t i = 0U; i < labels.size; i++) {
        count += ((labels.data[i] - 1U) < (edits->labels - 1U)) ? 1U : 0U;
    }
    if (count > distance->max_slots) {
        return GR_ERROR_TOO_LONG;
    }
    gr_distance_begin(distance, edits, count);
    for (size_t i = 0U; i < labels.size; i++) {
        const gr_alternative heard = {labels.data[i], 0U, 0U};
        if ((heard.grapheme - 1U) < (edits->labels - 1U)) {
            gr_distance_add(distance, (gr_frame_slot){&heard, 1U}, false);
        }
    }
    return GR_OK;
}

gr_status gr_distance_to_lattice(gr_distance *distance, const gr_edits *edits,
                                 const gr_lattice_reader *at, uint32_t frame_count) {
    gr_lattice_reader reader = *at;
    gr_frame_slot slot;
    uint32_t count = 0U;
    for (uint32_t i = 0U; (i < frame_count) && gr_lattice_next(&reader, &slot); i++) {
        count += gr_slot_is_silent(slot) ? 0U : 1U;
    }
    if (count > distance->max_slots) {
        return GR_ERROR_TOO_LONG;
    }
    gr_distance_begin(distance, edits, count);
    reader = *at;
    bool continues = false;
    for (uint32_t i = 0U; (i < frame_count) && gr_lattice_next(&reader, &slot); i++) {
        if (!gr_slot_is_silent(slot)) {
            gr_distance_add(distance, slot, continues);
        }
        continues = !gr_slot_is_silent(slot);
    }
    return GR_OK;
}

gr_mapper_config gr_default_mapper(void) {
    return (gr_mapper_config){GR_MAX_SLOTS, false, false, 0U, 0U};
}

/* With an arena that only counts, this returns NULL. So it does, and takes nothing, if an argument
 * is unsound. */
static gr_mapper *lay_out_mapper(const gr_model *model, const gr_mapper_config *given,
                                 gr_arena *arena) {
    const gr_mapper_config config = (given == NULL) ? gr_default_mapper() : *given;
    const gr_alphabet *alphabet = (model == NULL) ? NULL : gr_alphabet_of(model->image);
    if ((alphabet == NULL) || ((config.max_slots - 1U) >= (uint32_t)GR_MAX_SLOTS)) {
        arena->used = 0U;
        return NULL;
    }
    gr_mapper made = {.image = model->image, .config = config};
    gr_mapper *placed = gr_arena_take(arena, sizeof made);
    gr_distance_init(&made.distance, alphabet->grapheme_count + 1U, &config, arena);
    if (placed != NULL) {
        *placed = made;
    }
    return placed;
}

size_t gr_mapper_size(const gr_model *model, const gr_mapper_config *config) {
    gr_arena arena = gr_arena_at(NULL);
    (void)lay_out_mapper(model, config, &arena);
    return arena.used;
}

gr_status gr_mapper_init(gr_mapper **mapper, void *memory, size_t size, const gr_model *model,
                         const gr_mapper_config *config) {
    const size_t needed = gr_mapper_size(model, config);
    if (mapper == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    gr_arena arena = gr_arena_at((size < needed) ? NULL : memory);
    *mapper = lay_out_mapper(model, config, &arena);
    if ((memory == NULL) || (needed == 0U)) {
        return GR_ERROR_ARGUMENT;
    }
    return (size < needed) ? GR_ERROR_MEMORY : GR_OK;
}

gr_status gr_mapper_use_lists(gr_mapper *mapper, const gr_list *lists, uint32_t count) {
    if ((mapper == NULL) || !gr_lists_are_sound(lists, count)) {
        return GR_ERROR_ARGUMENT;
    }
    const gr_status status =
        gr_name_graph_use(&mapper->names, lists, count, gr_alphabet_of(mapper->image));
    for (size_t i = 0U; i < mapper->names.count; i++) {
        mapper->names.lists[i].without_priors = mapper->config.without_priors;
    }
    return status;
}

gr_status gr_mapper_prefer_group(gr_mapper *mapper, uint32_t list, uint32_t group,
                                 uint32_t penalty) {
    if ((mapper == NULL) || !gr_preference_is_sound(&mapper->names, list, group, penalty)) {
        return GR_ERROR_ARGUMENT;
    }
    gr_list_prefer(&mapper->names.lists[list], group, penalty);
    return GR_OK;
}

static gr_edits chosen(const gr_mapper *self, gr_edits edits) {
    return (gr_edits){self->config.plain_costs ? NULL : edits.matrix, edits.labels, edits.plain};
}

static gr_status begin(const gr_mapper *self, bool has_input, gr_result *results, uint32_t *count,
                       gr_ranking *best) {
    if (count == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    *best = (gr_ranking){results, *count, 0U};
    *count = 0U;
    if ((self == NULL) || !has_input || (results == NULL) ||
        ((best->capacity - 1U) >= (uint32_t)GR_MAX_MAPPED)) {
        return GR_ERROR_ARGUMENT;
    }
    return (self->names.count > 0U) ? GR_OK : GR_ERROR_ORDER;
}

static gr_status close_with(gr_status status, gr_ranking *best, uint32_t *count) {
    if (status == GR_OK) {
        gr_ranking_close(best, 0);
        *count = best->count;
    }
    return status;
}

static gr_status search_chain(gr_mapper *self, gr_bytes labels, int32_t extra, gr_ranking *best) {
    const gr_edits edits = chosen(self, gr_chain_edits(self->image));
    const gr_status status = gr_distance_to_chain(&self->distance, &edits, labels);
    if (status == GR_OK) {
        gr_distance_search(&self->distance, &self->names, extra, best);
    }
    return status;
}

static void search_form(void *context, const gr_text *labels, uint32_t penalty) {
    text_search *search = context;
    if ((search->status == GR_OK) && (penalty < GR_PENALTY_SHORTENED)) {
        const int32_t extra = (int32_t)penalty * GR_PRIOR_SCALE;
        search->status = search_chain(search->mapper, (gr_bytes){labels->codes, labels->length},
                                      extra, &search->best);
    }
}

gr_status gr_map_text(gr_mapper *mapper, const char *text, uint32_t size, gr_result *results,
                      uint32_t *count) {
    text_search search = {.mapper = mapper};
    gr_language language;
    gr_status status = begin(mapper, text != NULL, results, count, &search.best);
    if (status == GR_OK) {
        status = gr_language_open(&language, mapper->image);
    }
    if (status == GR_OK) {
        const gr_name name = {text, size, NULL, 0U, 0U};
        status = gr_spoken_forms(&language, &name, search_form, &search);
    }
    return close_with((status == GR_OK) ? search.status : status, &search.best, count);
}

gr_status gr_map_chain(gr_mapper *mapper, const uint8_t *labels, uint32_t size, gr_result *results,
                       uint32_t *count) {
    gr_ranking best;
    gr_status status = begin(mapper, (labels != NULL) || (size == 0U), results, count, &best);
    if (status == GR_OK) {
        status = search_chain(mapper, (gr_bytes){labels, size}, 0, &best);
    }
    return close_with(status, &best, count);
}

gr_status gr_map_lattice(gr_mapper *mapper, const gr_lattice *lattice, uint32_t first, uint32_t end,
                         gr_result *results, uint32_t *count) {
    gr_ranking best;
    gr_lattice_reader reader;
    const bool is_sound = (lattice != NULL) && (first <= end) && (end <= lattice->frame_count);
    gr_status status = begin(mapper, is_sound, results, count, &best);
    if (status == GR_OK) {
        status = gr_lattice_read(&reader, lattice, gr_alphabet_of(mapper->image));
    }
    if (status == GR_OK) {
        const gr_edits edits = chosen(mapper, gr_lattice_edits(mapper->image));
        gr_lattice_skip(&reader, first);
        status = gr_distance_to_lattice(&mapper->distance, &edits, &reader, end - first);
    }
    if (status == GR_OK) {
        gr_distance_search(&mapper->distance, &mapper->names, 0, &best);
    }
    return close_with(status, &best, count);
}
