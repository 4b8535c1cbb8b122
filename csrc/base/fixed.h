/* Fixed-point helpers. Right shifts of negative values are arithmetic (see docs/porting.md). */
#ifndef GR_FIXED_H
#define GR_FIXED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All that the core needs of libc. Declared here because freestanding toolchains lack string.h. */
#if __STDC_HOSTED__
#include <string.h>
#else
void *memcpy(void *to, const void *from, size_t bytes);
void *memset(void *to, int value, size_t bytes);
#endif

#if defined(__GNUC__)
#define GR_INLINE inline __attribute__((always_inline))
#define GR_UNROLL _Pragma("GCC unroll 4")
#else
#define GR_INLINE inline
#define GR_UNROLL
#endif

/* A cost is a negative natural logarithm of a probability, in 1/64. */
#define GR_NAT 64

static inline int32_t gr_min(int32_t a, int32_t b) {
    return (a < b) ? a : b;
}

static inline int32_t gr_max(int32_t a, int32_t b) {
    return (a > b) ? a : b;
}

static inline int32_t gr_clamp(int32_t value, int32_t low, int32_t high) {
    return gr_min(gr_max(value, low), high);
}

/* a * b / 2^32, rounded down. */
static inline int32_t gr_multiply_high(int32_t a, int32_t b) {
    return (int32_t)(((int64_t)a * b) >> 32);
}

/* The number of bits that `value` needs; 0 for 0. */
static inline int32_t gr_bit_length(uint32_t value) {
#if defined(__GNUC__) && !defined(__riscv)
    return (value == 0U) ? 0 : (32 - __builtin_clz(value));
#else
    int32_t length = 0;
    uint32_t rest = value;
    for (int32_t step = 16; step > 0; step /= 2) {
        if ((rest >> step) != 0U) {
            rest >>= step;
            length += step;
        }
    }
    return length + (int32_t)rest;
#endif
}

/* log2(value) in Q8, within 1/256. Zero counts as one. */
static inline int32_t gr_log2_q8(uint64_t value) {
    const uint32_t high = (uint32_t)(value >> 32);
    const int32_t dropped = gr_bit_length(high);
    const uint32_t top = (uint32_t)(value >> dropped);
    const int32_t length = gr_max(gr_bit_length(top), 1);
    const int32_t x_q15 = (int32_t)(((top << (32 - length)) >> 16) & 0x7FFFU);
    /* A cubic through log2(1 + x) at 0 and 1. */
    const int32_t slope_q15 = 46624 - ((x_q15 * (19080 - ((x_q15 * 5224) >> 15))) >> 15);
    return ((dropped + length - 1) * 256) + (((x_q15 * slope_q15) + (1 << 21)) >> 22);
}

/* ln(1 + value / divisor) in Q8. A negative value counts as zero. */
static inline int32_t gr_log1p_q8(int32_t value, int32_t divisor) {
    const uint32_t sum = (uint32_t)gr_max(value, 0) + (uint32_t)divisor;
    return ((gr_log2_q8(sum) - gr_log2_q8((uint32_t)divisor)) * 177) >> 8;
}

/* exp(-cost) in Q16, within 0.02%, for a cost of 0 to 32767. */
static inline uint32_t gr_probability_q16(int32_t cost) {
    const uint32_t bits_q15 = ((uint32_t)cost * 47274U) >> 6;
    const uint32_t x_q15 = bits_q15 & 0x7FFFU;
    const uint32_t slope_q16 = 45324U - ((x_q15 * (15152U - ((x_q15 * 2596U) >> 15))) >> 15);
    const uint32_t whole = bits_q15 >> 15;
    return (65536U - ((x_q15 * slope_q16) >> 15)) >> ((whole < 31U) ? whole : 31U);
}

/* The inverse: -ln(probability). Sums above one give a negative cost. */
static inline int32_t gr_cost_of(uint32_t probability_q16) {
    return ((((16 * 256) - gr_log2_q8(probability_q16)) * 11357) + (1 << 15)) >> 16;
}

/* FNV-1a, a word at a time. */
#define GR_EMPTY_HASH 2166136261U
static inline uint32_t gr_hash(uint32_t so_far, uint32_t word) {
    return (so_far ^ word) * 16777619U;
}

/* The square root, rounded down. */
static inline uint32_t gr_sqrt(uint32_t value) {
    uint32_t root = 0U;
    for (uint32_t bit = 0x8000U; bit != 0U; bit >>= 1) {
        const uint32_t trial = root | bit;
        root = ((trial * trial) <= value) ? trial : root;
    }
    return root;
}

#endif
