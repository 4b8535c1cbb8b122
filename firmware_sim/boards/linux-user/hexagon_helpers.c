/* Hexagon has no divide instruction. A vendor toolchain brings these helpers itself. */
#include <stdint.h>

uint32_t __hexagon_udivsi3(uint32_t dividend, uint32_t divisor) {
    uint32_t quotient = 0U;
    uint32_t rest = dividend;
    for (int bit = 31; bit >= 0; bit--) {
        if ((rest >> bit) >= divisor) {
            rest -= divisor << bit;
            quotient |= 1U << bit;
        }
    }
    return quotient;
}

uint32_t __hexagon_umodsi3(uint32_t dividend, uint32_t divisor) {
    return dividend - (__hexagon_udivsi3(dividend, divisor) * divisor);
}

static uint32_t size_of(int32_t value) {
    return (value < 0) ? (0U - (uint32_t)value) : (uint32_t)value;
}

int32_t __hexagon_divsi3(int32_t dividend, int32_t divisor) {
    const uint32_t quotient = __hexagon_udivsi3(size_of(dividend), size_of(divisor));
    return (int32_t)(((dividend < 0) != (divisor < 0)) ? (0U - quotient) : quotient);
}

void *memcpy(void *to, const void *from, __SIZE_TYPE__ bytes);

/* What the compiler calls to copy a large struct. */
void *__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(void *to, const void *from,
                                                            __SIZE_TYPE__ bytes) {
    return memcpy(to, from, bytes);
}
