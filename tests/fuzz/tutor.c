#include "grapheme/tutor.h"
#include "harness.h"

static uint16_t any_cost(void) {
    return (uint16_t)fuzz_below(fuzz_below(2) ? 300 : (GR_MAX_READING_COST + 1));
}

/* The input is a text. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    gr_string *words = fuzz_memory((size + 1) * sizeof *words);
    uint32_t count = 0;
    for (size_t at = 0, start = 0; at <= size; at++) {
        if ((at == size) || (data[at] == ' ')) {
            words[count] = (gr_string){(const char *)&data[start], (uint32_t)(at - start)};
            count += (at > start) ? 1 : 0;
            start = at + 1;
        }
    }
    gr_recognizer *recognizer = fuzz_recognizer(fuzz_model());
    const size_t bytes = gr_reading_size(recognizer, words, count);
    const gr_reading_settings settings = {any_cost(), any_cost(), any_cost(),
                                          any_cost(), any_cost(), (uint16_t)fuzz_below(65536)};
    gr_word_mark *marks = fuzz_memory(count * sizeof *marks);
    if (gr_use_reading(recognizer, fuzz_memory(bytes), bytes, words, count,
                       fuzz_below(2) ? &settings : NULL) == GR_OK) {
        gr_reading_marks(recognizer, marks, count);
        fuzz_say(recognizer, fuzz_below(2) ? "der hu hund der hund ist rot" : NULL);
    }
    gr_reading_marks(recognizer, marks, count);
    return 0;
}
