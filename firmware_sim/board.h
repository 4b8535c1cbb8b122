/* What the head unit needs of a board. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BOARD_STORAGE_BYTES 0x1000000U

/* Waits for `size` bytes from the vehicle bus. False if it has closed. */
bool board_receive(void *data, size_t size);

/* To the display. */
void board_send(const char *text, size_t size);

_Noreturn void board_exit(int status);

/* External memory, for map updates and the phonebook. */
uint8_t *board_storage(void);

/* A clock that ticks with instructions, and the deepest the stack has been. 0 if unknown. */
uint32_t board_ticks(void);
uint32_t board_peak_stack(void);

/* On a board with that clock: two million instructions, which show what a tick is worth. */
void board_spin(void);

int main(void);

#endif
