/* Tells the driver from what is left of the playback, by level. The front end cannot: it hears a
 * quiet voice as well as a loud one. */
#ifndef GR_GATE_H
#define GR_GATE_H

#include "base/fixed.h"

#define GR_GATE_BLOCK_MS 20U
#define GR_GATE_HELD_BLOCKS 10U

/* Levels are log2 of a block's power in Q8. */
typedef struct {
    uint32_t block_size;
    uint32_t filled;
    int32_t sum;
    uint64_t squares;
    uint32_t blocks; /* so far; wraps round */
    uint32_t loud_blocks;
    int32_t loudest_q8; /* since gr_gate_restart */
    int32_t driver_q8;  /* 0 until an answer is known */
    int16_t *held;      /* a ring of the last samples, so that a word keeps its quiet start */
    uint32_t held_size;
    uint32_t held_count;
    uint32_t held_end;
} gr_gate;

void gr_gate_restart(gr_gate *gate);

/* How many samples the block still needs. The next two take that many at most. */
static inline uint32_t gr_gate_wanted(const gr_gate *gate) {
    return gate->block_size - gate->filled;
}

/* Returns whether the samples end a stretch that is about as loud as the driver. */
bool gr_gate_measure(gr_gate *gate, const int16_t *pcm, size_t count);
void gr_gate_hold(gr_gate *gate, const int16_t *pcm, size_t count);

/* All since gr_gate_restart was the driver's answer. */
void gr_gate_learn(gr_gate *gate);

#endif
