#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    gr_list lists[2] = {*fuzz_list()};
    if (gr_list_open(&lists[1], fuzz_image(data, size), size) == GR_OK) {
        gr_recognizer *recognizer = fuzz_recognizer(fuzz_model());
        const uint32_t first = fuzz_below(4) == 0 ? 0 : 1;
        if (gr_use_lists(recognizer, &lists[first], 2 - first) == GR_OK) {
            const uint32_t group = gr_list_find_group(&lists[1], "b", fuzz_below(2));
            gr_prefer_group(recognizer, 1 - first, group, fuzz_below(2) ? GR_ONLY : 50);
            fuzz_say(recognizer, fuzz_below(2) ? "halle saale" : NULL);
            fuzz_read_results(recognizer, &lists[first]);
        }
    }
    return 0;
}
