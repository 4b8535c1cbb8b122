#include "harness.h"

static void get_name(void *context, uint32_t row, gr_name *name) {
    static const char *const texts[] = {"Halle (Saale)", "17. Juni-Str. 1860", "WDR 9,5",
                                        "Mueller, Dr. Çelik", "Hof a.d. Saale"};
    (void)context;
    name->text = texts[row];
    name->text_size = (uint32_t)strlen(texts[row]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    gr_model model;
    if (gr_model_open(&model, fuzz_image(data, size), size) != GR_OK) {
        return 0;
    }
    gr_list list = *fuzz_list();
    gr_builder *builder = NULL;
    const gr_names names = {5, get_name, NULL, NULL};
    if (gr_builder_init(&builder, fuzz_memory(16384), 16384, &model, &names) == GR_OK) {
        while (gr_builder_step(builder, &list) == GR_MORE) {
        }
    }
    gr_recognizer *recognizer = fuzz_recognizer(&model);
    if (gr_use_lists(recognizer, &list, 1) == GR_OK) {
        const gr_endpointing endpointing = {0, fuzz_below(100), fuzz_below(200)};
        gr_start(recognizer, (fuzz_below(4) == 0) ? &endpointing : NULL);
        fuzz_feed_audio(recognizer, fuzz_below(3000));
        fuzz_feed_text(recognizer, "hof");
        gr_finish(recognizer);
        fuzz_read_results(recognizer, &list);
    }
    return 0;
}
