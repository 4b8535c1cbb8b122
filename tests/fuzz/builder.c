/* The input is contacts from a phone: a line each, with a tab before any more spoken forms. */
#include "harness.h"

#define MOST_NAMES 100U

static gr_name contacts[MOST_NAMES];

static void get_name(void *context, uint32_t row, gr_name *name) {
    (void)context;
    *name = contacts[row];
}

static void ignore_name(void *context, uint32_t row, gr_status reason) {
    (void)context, (void)row, (void)reason;
}

static uint32_t read_contacts(const uint8_t *data, size_t size) {
    uint32_t count = 0;
    for (size_t at = 0; (at < size) && (count < MOST_NAMES); count++) {
        const uint8_t *end = memchr(&data[at], '\n', size - at);
        const size_t length = (end == NULL) ? (size - at) : (size_t)(end - &data[at]);
        const char *line = memcpy(fuzz_memory(length), &data[at], length);
        const char *tab = memchr(line, '\t', length);
        const size_t text_size = (tab == NULL) ? length : (size_t)(tab - line);
        contacts[count] = (gr_name){line, (uint32_t)text_size, tab, (uint32_t)(length - text_size),
                                    fuzz_below(UINT32_MAX) >> fuzz_below(32)};
        at += length + 1;
    }
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    const gr_names names = {read_contacts(data, size), get_name, ignore_name, NULL};
    const size_t buffer_size = fuzz_below(40000);
    gr_builder *builder = NULL;
    gr_list list;
    gr_status status =
        gr_builder_init(&builder, fuzz_memory(buffer_size), buffer_size, fuzz_model(), &names);
    if (status == GR_OK) {
        do {
            status = gr_builder_step(builder, &list);
        } while (status == GR_MORE);
    }
    if (status == GR_OK) {
        gr_recognizer *recognizer = fuzz_recognizer(fuzz_model());
        if (gr_use_lists(recognizer, &list, 1) != GR_OK) {
            abort();
        }
        fuzz_say(recognizer, "anna");
        fuzz_read_results(recognizer, &list);
    }
    return 0;
}
