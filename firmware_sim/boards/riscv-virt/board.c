/* QEMU's generic RISC-V board. */
#include "boards/bare_metal.h"

uintptr_t semihost(uintptr_t operation, const void *arguments) {
    register uintptr_t a0 __asm__("a0") = operation;
    register const void *a1 __asm__("a1") = arguments;
    __asm__ volatile(".balign 16\n slli x0, x0, 0x1f\n ebreak\n srai x0, x0, 7"
                     : "+r"(a0)
                     : "r"(a1)
                     : "memory");
    return a0;
}

__asm__(".section .vectors, \"ax\"\n"
        ".global reset\n"
        "reset: la sp, stack_top\n tail bare_metal_start\n"
        ".text\n");
