/* AArch64 and Hexagon as a Linux process with no libc: the bus is stdin, the display stdout. */
#include "board.h"

enum { READ = 63, WRITE = 64, EXIT = 93 };

static long system_call(long number, long first, const void *second, size_t third) {
#ifdef __hexagon__
#define REGISTER(index) __asm__("r" #index)
    register long selector __asm__("r6") = number;
#define TRAP "trap0(#1)"
#else
#define REGISTER(index) __asm__("x" #index)
    register long selector __asm__("x8") = number;
#define TRAP "svc #0"
#endif
    register long result REGISTER(0) = first;
    register const void *data REGISTER(1) = second;
    register size_t size REGISTER(2) = third;
    __asm__ volatile(TRAP : "+r"(result) : "r"(selector), "r"(data), "r"(size) : "memory");
    return result;
}

bool board_receive(void *data, size_t size) {
    size_t done = 0U;
    long count = 1;
    while ((done < size) && (count > 0)) {
        count = system_call(READ, 0, &((uint8_t *)data)[done], size - done);
        done += (count > 0) ? (size_t)count : 0U;
    }
    return done == size;
}

void board_send(const char *text, size_t size) {
    (void)system_call(WRITE, 1, text, size);
}

void board_exit(int status) {
    for (;;) {
        (void)system_call(EXIT, status, NULL, 0U);
    }
}

uint8_t *board_storage(void) {
    static uint32_t storage[BOARD_STORAGE_BYTES / 4U];
    return (uint8_t *)storage;
}

uint32_t board_peak_stack(void) {
    return 0U;
}

_Noreturn void _start(void);

void _start(void) {
    board_exit(main());
}
