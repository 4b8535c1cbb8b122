#include "boards/bare_metal.h"

#include "base/fixed.h"

#define UNTOUCHED 0xC5C5C5C5U

enum { OPEN = 0x01, WRITE = 0x05, READ = 0x06, EXIT_WITH_STATUS = 0x20 };
enum { FOR_READING = 1, FOR_WRITING = 5, APPLICATION_EXIT = 0x20026 };

/* From the linker script. */
extern uint8_t data_source[], data_start[], data_end[], zero_start[], zero_end[], storage[];
extern uint32_t stack_bottom[], stack_top[];

static uintptr_t bus;
static uintptr_t display;

bool board_receive(void *data, size_t size) {
    const uintptr_t arguments[] = {bus, (uintptr_t)data, size};
    return semihost(READ, arguments) == 0U;
}

void board_send(const char *text, size_t size) {
    const uintptr_t arguments[] = {display, (uintptr_t)text, size};
    (void)semihost(WRITE, arguments);
}

void board_exit(int status) {
    const uintptr_t arguments[] = {APPLICATION_EXIT, (uintptr_t)status};
    for (;;) {
        (void)semihost(EXIT_WITH_STATUS, arguments);
    }
}

uint8_t *board_storage(void) {
    return storage;
}

uint32_t board_peak_stack(void) {
    const uint32_t *deepest = stack_bottom;
    while (*deepest == UNTOUCHED) {
        deepest++;
    }
    return (uint32_t)((uintptr_t)stack_top - (uintptr_t)deepest);
}

void bare_metal_start(void) {
    memcpy(data_start, data_source, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(zero_start, 0, (uintptr_t)zero_end - (uintptr_t)zero_start);
    for (volatile uint32_t *word = stack_bottom; (uintptr_t)word < ((uintptr_t)stack_top - 256U);
         word++) {
        *word = UNTOUCHED;
    }
    const uintptr_t input[] = {(uintptr_t) "bus", FOR_READING, 3U};
    const uintptr_t output[] = {(uintptr_t) "display", FOR_WRITING, 7U};
    bus = semihost(OPEN, input);
    display = semihost(OPEN, output);
    board_exit(main());
}
