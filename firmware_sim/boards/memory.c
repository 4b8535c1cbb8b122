/* The two libc functions that the core calls. Nothing else is linked. */
#include "base/fixed.h"

typedef struct __attribute__((may_alias)) {
    uint32_t words[4];
} chunk;

void *memcpy(void *to, const void *from, size_t bytes) {
    uint8_t *target = to;
    const uint8_t *source = from;
    const uint8_t *end = &source[bytes];
    if ((((uintptr_t)to | (uintptr_t)from) % 4U) == 0U) {
        for (size_t left = bytes / sizeof(chunk); left > 0U; left--) {
            *(chunk *)(void *)target = *(const chunk *)(const void *)source;
            target += sizeof(chunk);
            source += sizeof(chunk);
        }
    }
    while (source < end) {
        *target++ = *source++;
    }
    return to;
}

void *memset(void *to, int value, size_t bytes) {
    uint8_t *target = to;
    const uint8_t *end = &target[bytes];
    if (((uintptr_t)to % 4U) == 0U) {
        const uint32_t word = 0x01010101U * (uint8_t)value;
        for (size_t left = bytes / sizeof(chunk); left > 0U; left--) {
            *(chunk *)(void *)target = (chunk){{word, word, word, word}};
            target += sizeof(chunk);
        }
    }
    while (target < end) {
        *target++ = (uint8_t)value;
    }
    return to;
}
