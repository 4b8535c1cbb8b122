/* Spelled towns, or any letters once a letter n-gram has come over the bus. */
#include "grapheme/spelling.h"

#include "head_unit.h"

#define METHOD_BYTES (21U * 1024U)
#define SHOWN_SPELLINGS 10U

enum { LETTERS = 'N' }; /* bytes: an n-gram image */

extern const uint32_t towns_image[];
extern const size_t towns_image_size;

static uint8_t arena[ARENA_BYTES];
static uint8_t memory[METHOD_BYTES];
static gr_list towns;
static gr_ngram ngram;

static void handle(uint32_t event, uint32_t number) {
    check((event == LETTERS) ? GR_OK : GR_ERROR_ARGUMENT);
    check(gr_ngram_open(&ngram, receive_image(number), number));
    const gr_loop_settings settings = gr_default_letters(&ngram);
    check(gr_use_letters(recognizer, memory, sizeof memory, &settings));
}

static void show(const char *cause) {
    char text[GR_MAX_NAME_BYTES + 1];
    gr_result result;
    for (uint32_t rank = 0; (rank < SHOWN_SPELLINGS) &&
                            (gr_letters_at(recognizer, rank, text, sizeof text, &result) == GR_OK);
         rank++) {
        const int32_t numbers[] = {result.cost, result.probability_q15};
        display_line("letters", numbers, 2, text);
    }
    show_names(&towns, cause);
}

int main(void) {
    static const program firmware = {handle, show, NULL};
    open_recognizer(arena, sizeof arena, NULL);
    check(gr_list_open(&towns, towns_image, towns_image_size));
    check(gr_use_lists(recognizer, &towns, 1));
    check(gr_use_spelling(recognizer, memory, sizeof memory, 0));
    return serve(&firmware);
}
