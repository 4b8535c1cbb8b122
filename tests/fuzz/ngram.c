#include "grapheme/words.h"
#include "harness.h"

static void get_word(void *context, uint32_t row, gr_name *name) {
    static const char *const words[] = {"ja", "nein", "halle", "Halle", "a", "42"};
    (void)context;
    name->text = words[row % 6];
    name->text_size = (uint32_t)strlen(name->text);
}

static bool build_words(uint32_t count, gr_list *list) {
    const gr_names names = {count, get_word, NULL, NULL};
    gr_builder *builder;
    gr_status status = gr_builder_init(&builder, fuzz_memory(40000), 40000, fuzz_model(), &names);
    for (bool goes_on = status == GR_OK; goes_on; goes_on = status == GR_MORE) {
        status = gr_builder_step(builder, list);
    }
    return status == GR_OK;
}

static gr_status use_words(gr_recognizer *recognizer, const gr_loop_settings *settings,
                           gr_list *words) {
    const size_t size = gr_words_size(recognizer);
    if ((settings->ngram->token_count > 500) || !build_words(settings->ngram->token_count, words)) {
        return GR_ERROR_TOO_LONG;
    }
    if (fuzz_below(3) == 0) { /* a damaged list of words */
        uint8_t *copy = memcpy(fuzz_memory(words->size), words->image, words->size);
        copy[fuzz_below(2) ? fuzz_below(words->size) : words->size - 1 - fuzz_below(60)] ^= 0x55;
        const uint32_t bytes = words->size;
        gr_list_open(words, fuzz_image(copy, bytes), bytes);
    }
    return gr_use_words(recognizer, fuzz_memory(size), size, words, settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    gr_ngram ngram;
    if (gr_ngram_open(&ngram, fuzz_image(data, size), size) != GR_OK) {
        return 0;
    }
    gr_recognizer *recognizer = fuzz_recognizer(fuzz_model());
    const gr_loop_settings settings = {&ngram, (uint16_t)fuzz_below(GR_MAX_NGRAM_WEIGHT_Q8 + 1),
                                       (int16_t)((int32_t)fuzz_below(2561) - GR_MAX_INSERTION)};
    const size_t loop_size = gr_loop_size(recognizer);
    gr_list words;
    if ((gr_use_loop(recognizer, fuzz_memory(loop_size), loop_size, &settings) == GR_OK) ||
        (use_words(recognizer, &settings, &words) == GR_OK)) {
        fuzz_say(recognizer, fuzz_below(2) ? "nein halle ja a" : NULL);
        fuzz_read_results(recognizer, &words);
        gr_words(recognizer, fuzz_memory(3 * sizeof(uint16_t)), 3);
    }
    return 0;
}
