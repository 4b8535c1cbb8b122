/* The input is calls in any order: a byte for the function, and one for its argument. */
#include "grapheme/anywhere.h"
#include "grapheme/lattice.h"
#include "grapheme/spelling.h"
#include "grapheme/typewriter.h"
#include "harness.h"

#define TEXTS_AN_HOUR 8500 /* of 14 frames, on average */

/* One time in four, the memory is a byte short. */
static void use_method(gr_recognizer *recognizer, uint32_t argument) {
    const gr_typewriter_settings typewriter = gr_default_typewriter(NULL);
    const gr_lattice_settings lattice = gr_default_lattice();
    const gr_loop_settings letters = gr_default_letters(NULL);
    const size_t sizes[] = {gr_anywhere_size(), gr_spelling_size(), gr_letters_size(recognizer),
                            gr_typewriter_size(recognizer, &typewriter),
                            gr_lattice_size(recognizer, &lattice, 1000)};
    const size_t size = sizes[argument % 5] - (argument >= 192);
    void *memory = fuzz_memory(size);
    switch (argument % 5) {
    case 0:
        gr_use_anywhere(recognizer, memory, size);
        break;
    case 1:
        gr_use_spelling(recognizer, memory, size, argument / 5);
        break;
    case 2:
        gr_use_letters(recognizer, memory, size, &letters);
        break;
    case 3:
        gr_use_typewriter(recognizer, memory, size, &typewriter);
        break;
    default:
        gr_use_lattice(recognizer, memory, size, &lattice);
        break;
    }
}

static void speak(gr_recognizer *recognizer) {
    const char *hours = getenv("FUZZ_HOURS");
    for (int texts = (hours == NULL) ? 1 : (atoi(hours) * TEXTS_AN_HOUR); texts > 0; texts--) {
        fuzz_feed_text(recognizer, NULL);
    }
}

static void call(gr_recognizer *recognizer, uint32_t function, uint32_t argument) {
    const gr_list lists[GR_MAX_LISTS] = {*fuzz_list(), *fuzz_list(), *fuzz_list(), *fuzz_list()};
    const gr_endpointing endpointing = {argument << (argument % 32), argument, argument * 3};
    gr_recognizer *other = NULL;
    switch (function % 12) {
    case 0:
        gr_start(recognizer, (argument % 2 == 0) ? NULL : &endpointing);
        break;
    case 1:
        fuzz_feed_audio(recognizer, argument * 8);
        break;
    case 2:
        speak(recognizer);
        break;
    case 3:
        gr_report_dropped(recognizer, argument << (argument % 32));
        break;
    case 4:
        gr_finish(recognizer);
        break;
    case 5:
        gr_cancel(recognizer);
        break;
    case 6:
        gr_set_sample_rate(recognizer, 8000 * (argument % 8));
        break;
    case 7:
        gr_use_lists(recognizer, (argument < 8) ? NULL : lists, argument % (GR_MAX_LISTS + 2));
        break;
    case 8:
        gr_prefer_group(recognizer, argument % 5, argument % 3, argument);
        break;
    case 9:
        gr_recognizer_init(&other, fuzz_memory(argument * 100), argument * 100, fuzz_model(), NULL);
        gr_start(other, NULL);
        gr_feed(other, NULL, argument, NULL);
        gr_finish(other);
        fuzz_read_results(other, lists);
        break;
    case 11:
        use_method(recognizer, argument);
        break;
    default:
        fuzz_read_results(recognizer, lists);
        break;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    gr_recognizer *recognizer = fuzz_recognizer(fuzz_model());
    for (size_t at = 0; (at + 1 < size) && (at < 60); at += 2) {
        call(recognizer, data[at], data[at + 1]);
    }
    return 0;
}
