/* Hands out pieces of the caller's memory. With no memory, it only adds up their sizes. */
#ifndef GR_ARENA_H
#define GR_ARENA_H

#include "base/fixed.h"

#define GR_ARENA_ALIGNMENT 16U

typedef struct {
    uint8_t *base;
    size_t used;
} gr_arena;

/* What is skipped to align the start counts as used. */
static inline gr_arena gr_arena_at(void *memory) {
    const size_t skipped = (size_t)(0U - (uintptr_t)memory) % GR_ARENA_ALIGNMENT;
    return (gr_arena){memory, (memory == NULL) ? GR_ARENA_ALIGNMENT : skipped};
}

static inline void *gr_arena_take(gr_arena *arena, size_t size) {
    void *piece = (arena->base == NULL) ? NULL : &arena->base[arena->used];
    arena->used += (size + (GR_ARENA_ALIGNMENT - 1U)) & ~(size_t)(GR_ARENA_ALIGNMENT - 1U);
    return piece;
}

#endif
