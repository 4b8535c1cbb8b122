/* A dialogue about a directory. The images come over the bus, and prompts go to the display. */
#include "grapheme/dialog.h"
#include "head_unit.h"

#define DIALOG_BYTES (34U * 1024U) /* gr_dialog_init checks that it is enough */

enum {
    COMMANDS = 'W',  /* bytes: the list of command words */
    DIRECTORY = 'T', /* bytes: a directory; after the commands */
    BEGIN = 'B',
    VOICE = 'V',   /* bytes: one block of audio */
    PLAYING = 'Y', /* number: the item that the loudspeaker has come to */
    PLAYED = 'Z'
};

static uint8_t arena[ARENA_BYTES];
static uint8_t dialog_memory[DIALOG_BYTES];
static gr_list commands;
static gr_directory directory;
static gr_dialog *dialog;

static void show_prompt(const char *cause) {
    const gr_prompt prompt = gr_dialog_prompt(dialog);
    const int32_t fields[] = {(int32_t)prompt.kind, (int32_t)prompt.field, (int32_t)prompt.current};
    meter_show(cause);
    display_line("prompt", fields, 3, NULL);
    for (const gr_result *row = prompt.rows; row < &prompt.rows[prompt.count]; row++) {
        const int32_t numbers[] = {(int32_t)row->id, row->cost, row->probability_q15};
        display_line("row", numbers, 3, NULL);
        for (uint32_t field = 0; field < directory.field_count; field++) {
            char cell[GR_MAX_NAME_BYTES + 1];
            check(gr_directory_cell(&directory, row->row, field, cell, sizeof cell));
            display_line("cell", NULL, 0, cell);
        }
    }
    show_decision((gr_decision){0, prompt.kind == GR_PROMPT_DONE, GR_ASK_AGAIN});
}

/* What follows the end of an answer belongs to the next one. */
static void hear(uint32_t size) {
    static int16_t block[160];
    receive(block, size, sizeof block);
    const size_t count = size / sizeof *block;
    size_t taken = 0;
    for (size_t at = 0; at < count; at += taken) {
        meter_start();
        if (gr_dialog_feed(dialog, &block[at], count - at, &taken) != GR_OK) {
            return;
        }
        const gr_event event = gr_dialog_event(dialog);
        if (event == GR_EVENT_PROMPT) {
            show_prompt("endpoint");
        } else {
            meter_show("block");
        }
        if (event == GR_EVENT_INTERRUPTED) {
            display_line("interrupted", NULL, 0, NULL);
        }
    }
}

static void handle(uint32_t event, uint32_t number) {
    switch (event) {
    case COMMANDS:
        check(gr_list_open(&commands, receive_image(number), number));
        break;
    case DIRECTORY:
        check(gr_directory_open(&directory, receive_image(number), number));
        check(gr_dialog_init(&dialog, dialog_memory, sizeof dialog_memory, recognizer, &directory,
                             &commands, NULL));
        break;
    case BEGIN:
        meter_start();
        check(gr_dialog_start(dialog));
        (void)gr_dialog_event(dialog);
        show_prompt("endpoint");
        break;
    case VOICE:
        hear(number);
        break;
    case PLAYING:
        (void)gr_dialog_playing(dialog, number);
        break;
    case PLAYED:
        (void)gr_dialog_played(dialog);
        break;
    default:
        check(GR_ERROR_ARGUMENT);
        break;
    }
}

int main(void) {
    static const program firmware = {handle, show_prompt, NULL};
    open_recognizer(arena, sizeof arena, NULL);
    return serve(&firmware);
}
