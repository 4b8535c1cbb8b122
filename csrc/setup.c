/* Opening a model, and laying out and configuring a recogniser. */
#include "recognizer.h"

#define LEAST_TOKENS 16U
#define MAX_GROUP_PENALTY 50U

gr_config gr_default_config(void) {
    return (gr_config){1600U, 18U, false};
}

/* With an arena that only counts, this checks the image and adds up the memory. */
static gr_status lay_out(gr_recognizer *self, const void *image, const gr_config *given,
                         gr_arena *arena) {
    const gr_config config = (given == NULL) ? gr_default_config() : *given;
    if ((image == NULL) || (config.max_tokens < LEAST_TOKENS) ||
        (config.max_tokens > (uint32_t)GR_MAX_TOKENS) || (config.beam == 0U) ||
        (config.beam > (uint32_t)GR_MAX_BEAM)) {
        return GR_ERROR_ARGUMENT;
    }
    (void)memset(self, 0, sizeof *self);
    self->image = image;
    self->sample_rate = 16000U;
    self->alphabet = gr_alphabet_of(image);
    self->frontend.tables = gr_frontend_tables_of(image);
    if ((self->frontend.tables == NULL) || (gr_units_open(&self->units, image) != GR_OK) ||
        (gr_network_init(&self->network, image, arena, sizeof(gr_frontend_scratch)) != GR_OK) ||
        (self->network.output.rows < self->units.header->unit_count)) {
        return GR_ERROR_DAMAGED;
    }
    self->network.kernels = config.plain_kernels ? gr_plain_kernels() : gr_native_kernels();
    self->frontend.kernels = self->network.kernels;
    self->frontend.scratch = (void *)self->network.sums;
    self->patches = gr_arena_take(arena, (size_t)GR_PAIR * GR_PATCH_SIZE);
    self->costs.units = gr_arena_take(arena, self->units.header->unit_count * sizeof(int16_t));
    self->search.units = &self->units;
    gr_viterbi_init(&self->search, &config, arena);
    return GR_OK;
}

static gr_status measure(const void *image, const gr_config *config, size_t *size) {
    gr_recognizer trial;
    gr_arena arena = gr_arena_at(NULL);
    (void)gr_arena_take(&arena, sizeof trial);
    const gr_status status = lay_out(&trial, image, config, &arena);
    *size = (status == GR_OK) ? arena.used : 0U;
    return status;
}

gr_status gr_model_open(gr_model *model, const void *image, size_t size) {
    if (model == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    size_t arena_size = 0U;
    gr_status status = gr_image_check(image, size, GR_MODEL_MAGIC, GR_MODEL_VERSION);
    if (status == GR_OK) {
        status = measure(image, NULL, &arena_size);
    }
    model->image = (status == GR_OK) ? image : NULL;
    return status;
}

size_t gr_recognizer_size(const gr_model *model, const gr_config *config) {
    size_t size = 0U;
    (void)measure((model == NULL) ? NULL : model->image, config, &size);
    return size;
}

gr_status gr_recognizer_init(gr_recognizer **recognizer, void *arena, size_t size,
                             const gr_model *model, const gr_config *config) {
    if (recognizer == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    *recognizer = NULL;
    const size_t needed = gr_recognizer_size(model, config);
    if ((arena == NULL) || (needed == 0U)) {
        return GR_ERROR_ARGUMENT;
    }
    if (size < needed) {
        return GR_ERROR_MEMORY;
    }
    gr_arena memory = gr_arena_at(arena);
    *recognizer = gr_arena_take(&memory, sizeof(gr_recognizer));
    return lay_out(*recognizer, model->image, config, &memory);
}

/* The last results refer to the old settings, so they go. */
static gr_status begin_change(gr_recognizer *recognizer, bool arguments_are_sound) {
    if ((recognizer == NULL) || !arguments_are_sound) {
        return GR_ERROR_ARGUMENT;
    }
    if (gr_is_listening(recognizer)) {
        return GR_ERROR_ORDER;
    }
    gr_cancel(recognizer);
    return GR_OK;
}

gr_status gr_set_sample_rate(gr_recognizer *recognizer, uint32_t hertz) {
    const gr_status status =
        begin_change(recognizer, (hertz == 8000U) || (hertz == 16000U) || (hertz == 48000U));
    if (status == GR_OK) {
        recognizer->sample_rate = hertz;
        recognizer->resample =
            (hertz == 16000U) ? NULL : ((hertz == 8000U) ? gr_resample_8k : gr_resample_48k);
    }
    return status;
}

gr_status gr_use_lists(gr_recognizer *recognizer, const gr_list *lists, uint32_t count) {
    gr_status status =
        begin_change(recognizer, (lists != NULL) && ((count - 1U) < (uint32_t)GR_MAX_LISTS));
    gr_name_graph names = {.count = count};
    for (size_t i = 0U; (status == GR_OK) && (i < count); i++) {
        gr_active_list *active = &names.lists[i];
        active->list = lists[i];
        if (gr_tree_open(&active->tree, lists[i].image) != GR_OK) {
            status = GR_ERROR_ARGUMENT;
        } else if (!gr_alphabets_agree(active->tree.alphabet, recognizer->alphabet)) {
            status = GR_ERROR_ALPHABET;
        }
    }
    if (status == GR_OK) {
        recognizer->names = names;
    }
    return status;
}

gr_status gr_prefer_group(gr_recognizer *recognizer, uint32_t list, uint32_t group,
                          uint32_t penalty) {
    const gr_status status = begin_change(
        recognizer, (recognizer != NULL) && (list < recognizer->names.count) &&
                        (group < recognizer->names.lists[list].list.group_count) &&
                        ((penalty <= MAX_GROUP_PENALTY) || (penalty == (uint32_t)GR_ONLY)));
    if (status == GR_OK) {
        gr_active_list *active = &recognizer->names.lists[list];
        active->mask = gr_list_group_mask(&active->list, group);
        active->penalty = penalty;
    }
    return status;
}
