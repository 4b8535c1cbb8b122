/* Arm's MPS2 (Cortex-M4) and MPS3 (Cortex-M55) boards. */
#include "boards/bare_metal.h"

#define COPROCESSOR_ACCESS 0xE000ED88U

extern uint32_t stack_top[];
extern volatile uint32_t clock_counter;

uintptr_t semihost(uintptr_t operation, const void *arguments) {
    register uintptr_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

uint32_t board_ticks(void) {
    return clock_counter;
}

void board_spin(void) {
    uint32_t rounds = 1000000U;
    __asm__ volatile("1: subs %0, #1\n bne 1b" : "+l"(rounds) : : "cc");
}

_Noreturn void reset(void);

void reset(void) {
    *(volatile uint32_t *)COPROCESSOR_ACCESS |= 0xFU << 20; /* Helium is off after a reset */
    __asm__ volatile("dsb\n isb" : : : "memory");
    bare_metal_start();
}

static void fault(void) {
    board_exit(2);
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
