/* The streaming int8 network: patches in, unit logits out, a pair of frames at a time.
 *
 * A convolution over bands and a dense layer start a 16-bit stream. Each block normalises it, mixes
 * each channel over time, and adds the result of two dense layers back. */
#ifndef GR_NETWORK_H
#define GR_NETWORK_H

#include "audio/frontend.h"
#include "base/arena.h"
#include "kernels/kernels.h"

#define GR_MAX_BLOCKS 15U

/* The start of the NETW section. The layers follow: biases, multipliers and weights of each. */
typedef struct {
    uint16_t stem_columns;
    uint16_t stem_step;
    uint16_t stem_positions;
    uint16_t stem_rows;
    uint16_t width;
    uint16_t hidden;
    uint16_t taps;
    uint16_t output_rows;
    uint16_t block_count;
    uint16_t causal_blocks;                 /* the later blocks look one pair of frames ahead */
    uint8_t deviations[GR_MAX_BLOCKS + 1U]; /* of each block's normalisation, and of the last */
} gr_network_shape;

typedef struct {
    gr_layer depthwise;
    gr_layer expand;
    gr_layer project;
    int8_t *history;  /* [taps + 1][width], normalised, the oldest first */
    int16_t *delayed; /* the pair that waits for its future */
    uint32_t delayed_count;
} gr_block;

typedef struct {
    const gr_network_shape *shape;
    const gr_kernels *kernels;
    gr_layer stem;
    gr_layer entry;
    gr_layer speech; /* one row, on the normalised input of the first block that looks ahead */
    gr_layer output;
    gr_block *blocks;
    /* Scratch. */
    int32_t *sums;
    int8_t *activations;
    int16_t *stream;
    int16_t *logits; /* [frame][output_rows], in 1/64; valid until the scratch is used again */
    int32_t speech_logits[GR_PAIR]; /* of the frames that just went in */
} gr_network;

/* Takes its memory from the arena; with one that only counts, this just checks the image. Scratch
 * goes to the arena's end, is at least `least_scratch` bytes, and starts at `sums`. */
gr_status gr_network_init(gr_network *network, const void *image, gr_arena *arena,
                          size_t least_scratch);

void gr_network_reset(gr_network *network);

/* Takes `count` patches, which is less than a pair only at the end of the audio. Returns how many
 * frames' logits came out; they lag by gr_network_delay steps. */
uint32_t gr_network_step(gr_network *network, const int8_t *patches, uint32_t count);

static inline uint32_t gr_network_delay(const gr_network *network) {
    return (uint32_t)network->shape->block_count - network->shape->causal_blocks;
}

#endif
