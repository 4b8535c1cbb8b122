#include "display.h"

#include "board.h"

static void send_text(const char *text) {
    size_t size = 0;
    while (text[size] != '\0') {
        size++;
    }
    board_send(text, size);
}

static void send_number(int32_t number) {
    char field[12];
    size_t at = sizeof field;
    uint32_t rest = (number < 0) ? (0U - (uint32_t)number) : (uint32_t)number;
    do {
        field[--at] = (char)('0' + (rest % 10U));
        rest /= 10U;
    } while (rest > 0U);
    if (number < 0) {
        field[--at] = '-';
    }
    field[--at] = '\t';
    board_send(&field[at], sizeof field - at);
}

void display_line(const char *kind, const int32_t *numbers, size_t count, const char *text) {
    send_text(kind);
    for (size_t i = 0; i < count; i++) {
        send_number(numbers[i]);
    }
    if (text != NULL) {
        send_text("\t");
        send_text(text);
    }
    send_text("\n");
}
