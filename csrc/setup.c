/* Opening a model, and laying out a recogniser. */
#include "recognizer.h"

#define LEAST_TOKENS 16U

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
    self->sample_rate = 16000U;
    self->frontend.tables = gr_frontend_tables_of(image);
    if ((self->frontend.tables == NULL) ||
        (gr_decoder_init(&self->decoder, image, &config, arena) != GR_OK) ||
        (gr_scorer_init(&self->scorer, &self->network, image,
                        self->decoder.units.header->unit_count, arena) != GR_OK)) {
        return GR_ERROR_DAMAGED;
    }
    self->network.kernels = config.plain_kernels ? gr_plain_kernels() : gr_native_kernels();
    self->frontend.kernels = self->network.kernels;
    self->frontend.scratch = self->scorer.scratch;
    self->patches = gr_arena_take(arena, (size_t)GR_PAIR * GR_PATCH_SIZE);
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
