#include "acoustic/network.h"

#include "kernels/plain.h"

#define MAX_OUTPUT_ROWS 4096U

static bool fits_columns(uint32_t columns) {
    return (columns > 0U) && (columns <= GR_MAX_COLUMNS) && ((columns % GR_COLUMN_MULTIPLE) == 0U);
}

static bool fits_rows(uint32_t rows) {
    return (rows > 0U) && (rows <= MAX_OUTPUT_ROWS) && ((rows % GR_ROW_MULTIPLE) == 0U);
}

static bool is_sound(const gr_network_shape *shape) {
    const uint32_t positions = shape->stem_positions;
    bool sound = fits_columns(shape->stem_columns) && fits_rows(shape->stem_rows) &&
                 fits_columns(positions * shape->stem_rows) && ((shape->stem_step % 4U) == 0U) &&
                 ((((positions - 1U) * shape->stem_step) + shape->stem_columns) <= GR_PATCH_SIZE) &&
                 fits_columns(shape->width) && ((shape->width & (shape->width - 1U)) == 0U) &&
                 fits_columns(shape->hidden) && fits_rows(shape->output_rows) &&
                 (shape->taps > GR_PAIR) && (shape->taps <= GR_MAX_TAPS) &&
                 (shape->block_count <= GR_MAX_BLOCKS) &&
                 (shape->causal_blocks < shape->block_count);
    for (size_t i = 0U; i <= GR_MAX_BLOCKS; i++) {
        sound = sound && (shape->deviations[i] <= 127U);
    }
    return sound;
}

static gr_layer take_layer(gr_bytes *rest, uint32_t rows, uint32_t columns) {
    gr_layer layer;
    layer.biases = gr_bytes_take(rest, rows * 4U);
    layer.multipliers_q32 = gr_bytes_take(rest, rows * 4U);
    layer.weights = gr_bytes_take(rest, rows * columns);
    layer.rows = rows;
    layer.columns = columns;
    return layer;
}

static size_t history_size(const gr_network_shape *shape) {
    return (size_t)shape->width * (shape->taps + 1U);
}

static size_t pair_size(const gr_network_shape *shape) {
    return (size_t)shape->width * GR_PAIR * sizeof(int16_t);
}

gr_status gr_network_init(gr_network *network, const void *image, gr_arena *arena,
                          size_t least_scratch) {
    gr_bytes rest = gr_image_section(image, GR_TAG('N', 'E', 'T', 'W'));
    const gr_network_shape *shape = gr_bytes_take(&rest, sizeof *shape);
    if ((shape == NULL) || !is_sound(shape)) {
        return GR_ERROR_DAMAGED;
    }
    /* Padding, so that the weights of an aligned image are aligned for any vector unit. */
    (void)gr_bytes_take(&rest, 64U - sizeof *shape);
    network->shape = shape;
    network->stem = take_layer(&rest, shape->stem_rows, shape->stem_columns);
    network->entry =
        take_layer(&rest, shape->width, (uint32_t)shape->stem_positions * shape->stem_rows);
    network->blocks = gr_arena_take(arena, shape->block_count * sizeof(gr_block));
    for (size_t i = 0U; i < shape->block_count; i++) {
        gr_block block;
        block.depthwise = take_layer(&rest, shape->width, shape->taps);
        block.expand = take_layer(&rest, shape->hidden, shape->width);
        block.project = take_layer(&rest, shape->width, shape->hidden);
        block.history = gr_arena_take(arena, history_size(shape));
        block.delayed = (i < shape->causal_blocks) ? NULL : gr_arena_take(arena, pair_size(shape));
        block.delayed_count = 0U;
        if (network->blocks != NULL) {
            network->blocks[i] = block;
        }
    }
    network->output = take_layer(&rest, shape->output_rows, shape->width);
    network->speech = take_layer(&rest, 1U, shape->width);

    const size_t scratch_start = arena->used;
    const int32_t most_rows =
        gr_max(gr_max(shape->width, shape->hidden), gr_max(shape->stem_rows, shape->output_rows));
    network->sums = gr_arena_take(arena, (size_t)most_rows * GR_PAIR * sizeof(int32_t));
    network->activations = gr_arena_take(arena, (size_t)GR_PAIR * GR_MAX_COLUMNS);
    network->stream = gr_arena_take(arena, pair_size(shape));
    network->logits = gr_arena_take(arena, (size_t)shape->output_rows * GR_PAIR * sizeof(int16_t));
    if ((arena->used - scratch_start) < least_scratch) {
        (void)gr_arena_take(arena, least_scratch - (arena->used - scratch_start));
    }
    return (rest.data == NULL) ? GR_ERROR_DAMAGED : GR_OK;
}

void gr_network_reset(gr_network *network) {
    for (size_t i = 0U; i < network->shape->block_count; i++) {
        gr_block *block = &network->blocks[i];
        (void)memset(block->history, 0, history_size(network->shape));
        if (block->delayed != NULL) {
            (void)memset(block->delayed, 0, pair_size(network->shape));
        }
        block->delayed_count = 0U;
    }
}

/* Runs a dense layer on the activations, and adds its outputs to `stream` ([frame][row]). */
static void add_layer(const gr_network *network, const gr_layer *layer, int16_t *stream) {
    const int8_t *input = network->activations;
    network->kernels->multiply(layer, input, &input[GR_MAX_COLUMNS], network->sums);
    network->kernels->accumulate(layer, network->sums, stream);
    network->kernels->accumulate(layer, &network->sums[layer->rows], &stream[layer->rows]);
}

/* Runs a dense layer with ReLU, and puts its outputs among the activations from `at` on. */
static void rectify_layer(const gr_network *network, const gr_layer *layer, const int8_t *first,
                          const int8_t *second, size_t at) {
    int8_t *out = &network->activations[at];
    network->kernels->multiply(layer, first, second, network->sums);
    network->kernels->narrow(layer, network->sums, 0, out);
    network->kernels->narrow(layer, &network->sums[layer->rows], 0, &out[GR_MAX_COLUMNS]);
}

static void start_stream(const gr_network *network, const int8_t *patches, uint32_t count) {
    const gr_network_shape *shape = network->shape;
    (void)memset(network->stream, 0, pair_size(shape));
    if (count > 0U) {
        const int8_t *second = &patches[(size_t)(count - 1U) * GR_PATCH_SIZE];
        for (size_t i = 0U; i < shape->stem_positions; i++) {
            const size_t at = i * shape->stem_step;
            rectify_layer(network, &network->stem, &patches[at], &second[at], i * shape->stem_rows);
        }
        add_layer(network, &network->entry, network->stream);
    }
}

/* Frames before the start and after the end of the audio are zero. Returns the newest pair. */
static const int8_t *remember(const gr_network *network, size_t index, uint32_t count) {
    const gr_network_shape *shape = network->shape;
    const size_t width = shape->width;
    int8_t *history = network->blocks[index].history;
    const size_t kept = shape->taps - 1U;
    for (size_t frame = 0U; frame < kept; frame += GR_PAIR) {
        const size_t frames = ((kept - frame) < GR_PAIR) ? 1U : GR_PAIR;
        (void)memcpy(&history[frame * width], &history[(frame + GR_PAIR) * width], frames * width);
    }
    for (size_t frame = 0U; frame < GR_PAIR; frame++) {
        int8_t *out = &history[(kept + frame) * width];
        if (frame < count) {
            network->kernels->normalise(&network->stream[frame * width], shape->width,
                                        shape->deviations[index], out);
        } else {
            (void)memset(out, 0, width);
        }
    }
    return &history[kept * width];
}

static void detect_speech(gr_network *network, const int8_t *pair) {
    const gr_layer *layer = &network->speech;
    for (size_t frame = 0U; frame < GR_PAIR; frame++) {
        const int32_t sum =
            gr_plain_dot(layer->weights, &pair[frame * layer->columns], layer->columns);
        network->speech_logits[frame] = gr_output_of(sum, *layer->biases, *layer->multipliers_q32);
    }
}

/* Swaps the stream with the pair of the step before. Returns how many frames that has. */
static uint32_t delay(const gr_network *network, gr_block *block, uint32_t count) {
    const size_t size = pair_size(network->shape);
    const uint32_t delayed_count = block->delayed_count;
    (void)memcpy(network->sums, block->delayed, size);
    (void)memcpy(block->delayed, network->stream, size);
    (void)memcpy(network->stream, network->sums, size);
    block->delayed_count = count;
    return delayed_count;
}

static void run_block(const gr_network *network, const gr_block *block) {
    int8_t *activations = network->activations;
    for (size_t frame = 0U; frame < GR_PAIR; frame++) {
        const int8_t *frames = &block->history[frame * network->shape->width];
        network->kernels->depthwise(&block->depthwise, frames, network->sums);
        network->kernels->narrow(&block->depthwise, network->sums, -127,
                                 &activations[frame * GR_MAX_COLUMNS]);
    }
    rectify_layer(network, &block->expand, activations, &activations[GR_MAX_COLUMNS], 0U);
    add_layer(network, &block->project, network->stream);
}

uint32_t gr_network_step(gr_network *network, const int8_t *patches, uint32_t count) {
    const gr_network_shape *shape = network->shape;
    uint32_t frames = count;
    start_stream(network, patches, frames);
    for (size_t i = 0U; i < shape->block_count; i++) {
        const int8_t *newest = remember(network, i, frames);
        if (i == shape->causal_blocks) {
            detect_speech(network, newest);
        }
        if (i >= shape->causal_blocks) {
            frames = delay(network, &network->blocks[i], frames);
        }
        if (frames > 0U) {
            run_block(network, &network->blocks[i]);
        }
    }
    if (frames > 0U) {
        for (size_t frame = 0U; frame < GR_PAIR; frame++) {
            network->kernels->normalise(&network->stream[frame * shape->width], shape->width,
                                        shape->deviations[shape->block_count],
                                        &network->activations[frame * GR_MAX_COLUMNS]);
        }
        (void)memset(network->logits, 0, (size_t)shape->output_rows * GR_PAIR * sizeof(int16_t));
        add_layer(network, &network->output, network->logits);
    }
    return frames;
}
