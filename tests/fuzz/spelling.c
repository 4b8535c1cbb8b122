/* The input is a model's SPEL section, or a list image that is spelled against. */
#include "grapheme/spelling.h"

#include "base/image.h"
#include "harness.h"

static const char *const TEXTS[] = {NULL,
                                    "be e er",
                                    "ha a doppel el e",
                                    "es te punkt i",
                                    "berlin mit er und i",
                                    "hamburg ohne doppel em",
                                    "bad es ze ha",
                                    "ka wie kaufmann bindestrich o e"};

static const char *some_text(void) {
    return TEXTS[fuzz_below(sizeof TEXTS / sizeof TEXTS[0])];
}

/* The section goes last, so that a step past its end is seen. */
static gr_model model_with(const uint8_t *section, size_t size) {
    const gr_image_header *base = fuzz_model()->image;
    const uint32_t start = (base->size + 3U) & ~3U;
    uint8_t *image = fuzz_memory(start + size);
    memcpy(image, base, base->size);
    memcpy(&image[start], section, size);
    gr_section_entry *entries = (void *)&image[sizeof *base];
    for (size_t i = 0; i < base->section_count; i++) {
        if (entries[i].tag == GR_TAG('S', 'P', 'E', 'L')) {
            entries[i] = (gr_section_entry){entries[i].tag, start, (uint32_t)size};
        }
    }
    return (gr_model){image};
}

static void write_letters(gr_recognizer *recognizer) {
    const gr_loop_settings settings = gr_default_letters(NULL);
    const size_t size = gr_letters_size(recognizer);
    if (gr_use_letters(recognizer, fuzz_memory(size), size, &settings) == GR_OK) {
        const size_t capacity = 1 + fuzz_below(12);
        char *text = fuzz_memory(capacity);
        gr_result result;
        fuzz_say(recognizer, some_text());
        for (uint32_t rank = 0; rank < 4; rank++) {
            gr_letters_at(recognizer, rank, text, capacity, &result);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    gr_list lists[2] = {*fuzz_list(), *fuzz_list()};
    const bool is_list = gr_list_open(&lists[0], fuzz_image(data, size), size) == GR_OK;
    lists[0] = is_list ? lists[0] : lists[1];
    const gr_model model = is_list ? *fuzz_model() : model_with(data, size);
    gr_recognizer *recognizer = fuzz_recognizer(&model);
    void *memory = fuzz_memory(gr_spelling_size());
    if ((gr_use_lists(recognizer, lists, 1 + fuzz_below(2)) == GR_OK) &&
        (gr_use_spelling(recognizer, memory, gr_spelling_size(), 2 * fuzz_below(2)) == GR_OK)) {
        gr_prefer_group(recognizer, 0, fuzz_below(4), (fuzz_below(2) == 0) ? GR_ONLY : 3);
        fuzz_say(recognizer, some_text());
        fuzz_read_results(recognizer, lists);
    }
    write_letters(recognizer);
    return 0;
}
