#include "dialog/gate.h"

#define DECIBEL_Q8 85
#define BELOW_DRIVER_Q8 (9 * DECIBEL_Q8)
#define LOUD_BLOCKS 3U /* in a row: a vowel, and no click */

void gr_gate_restart(gr_gate *gate) {
    gate->filled = 0U;
    gate->sum = 0;
    gate->squares = 0U;
    gate->loudest_q8 = 0;
    gate->loud_blocks = 0U;
    gate->held_count = 0U;
    gate->held_end = 0U;
}

bool gr_gate_measure(gr_gate *gate, const int16_t *pcm, size_t count) {
    for (size_t i = 0U; i < count; i++) {
        gate->sum += pcm[i];
        gate->squares += (uint32_t)(pcm[i] * pcm[i]);
    }
    gate->filled += (uint32_t)count;
    if (gate->filled < gate->block_size) {
        return false;
    }
    /* The variance, so that a DC offset does not count. */
    const uint64_t offset = (uint64_t)((int64_t)gate->sum * gate->sum);
    const int32_t level_q8 = gr_log2_q8((gate->squares * gate->block_size) - offset);
    gate->loudest_q8 = gr_max(gate->loudest_q8, level_q8);
    gate->blocks++;
    gate->filled = 0U;
    gate->sum = 0;
    gate->squares = 0U;
    const bool is_loud = (gate->driver_q8 > 0) && (level_q8 > (gate->driver_q8 - BELOW_DRIVER_Q8));
    gate->loud_blocks = is_loud ? (gate->loud_blocks + 1U) : 0U;
    return gate->loud_blocks >= LOUD_BLOCKS;
}

void gr_gate_hold(gr_gate *gate, const int16_t *pcm, size_t count) {
    for (size_t i = 0U; i < count; i++) {
        gate->held_end = (gate->held_end < gate->held_size) ? gate->held_end : 0U;
        gate->held[gate->held_end] = pcm[i];
        gate->held_end++;
        gate->held_count += (gate->held_count < gate->held_size) ? 1U : 0U;
    }
}

void gr_gate_learn(gr_gate *gate) {
    gate->driver_q8 =
        (gate->driver_q8 > 0) ? ((gate->driver_q8 + gate->loudest_q8) / 2) : gate->loudest_q8;
}
