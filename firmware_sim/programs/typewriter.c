/* The typewriter, with the mapper over the towns in flash. The n-gram comes over the bus. */
#include "grapheme/typewriter.h"
#include "head_unit.h"

/* The loop needs fewer tokens than the tree, which leaves room for the typewriter's own memory. */
#define MEMORY_BYTES (ARENA_BYTES - 4096U)

enum { NGRAM = 'N' /* bytes: an n-gram image */ };

extern const uint32_t towns_image[];
extern const size_t towns_image_size;

static uint8_t memory[MEMORY_BYTES];
static size_t arena_size;
static gr_list towns;

static void use_typewriter(const gr_ngram *ngram) {
    const gr_typewriter_settings settings = gr_default_typewriter(ngram);
    check(gr_use_typewriter(recognizer, &memory[arena_size], MEMORY_BYTES - arena_size, &settings));
}

static void handle(uint32_t event, uint32_t number) {
    gr_ngram ngram;
    check((event == NGRAM) ? GR_OK : GR_ERROR_ARGUMENT);
    gr_cancel(recognizer);
    check(gr_ngram_open(&ngram, receive_image(number), number));
    use_typewriter(&ngram);
}

static void show(const char *cause) {
    char chain[GR_MAX_NAME_BYTES + 1];
    (void)gr_heard(recognizer, chain, sizeof chain);
    display_line("heard", NULL, 0, chain);
    show_names(&towns, cause);
}

int main(void) {
    static const program firmware = {handle, show, NULL};
    gr_config config = gr_default_config();
    config.max_tokens = GR_TYPEWRITER_TOKENS;
    open_recognizer(memory, sizeof memory, &config);
    arena_size = gr_recognizer_size(&model, &config);
    check(gr_list_open(&towns, towns_image, towns_image_size));
    check(gr_use_lists(recognizer, &towns, 1));
    use_typewriter(NULL);
    return serve(&firmware);
}
