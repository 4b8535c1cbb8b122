/* What the boards with no operating system share. Their bus and display are files on the host. */
#ifndef BARE_METAL_H
#define BARE_METAL_H

#include "board.h"

/* Each board's way to call the debugger. */
uintptr_t semihost(uintptr_t operation, const void *arguments);

/* Sets up memory and runs main. The stack pointer is already set. */
_Noreturn void bare_metal_start(void);

#endif
