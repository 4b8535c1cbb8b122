#include "grapheme/mapper.h"
#include "harness.h"

static void map(const gr_lattice *lattice) {
    const gr_mapper_config config = {1 + fuzz_below(GR_MAX_SLOTS), fuzz_below(2), fuzz_below(2),
                                     (uint16_t)fuzz_below(300), (uint16_t)fuzz_below(300)};
    const size_t size = gr_mapper_size(fuzz_model(), &config);
    const uint32_t first = fuzz_below(lattice->frame_count + 1);
    uint32_t count = 1 + fuzz_below(200);
    gr_result *results = fuzz_memory(count * sizeof *results);
    gr_mapper *mapper;
    gr_mapper_init(&mapper, fuzz_memory(size), size, fuzz_model(), &config);
    gr_mapper_use_lists(mapper, fuzz_list(), 1);
    gr_map_lattice(mapper, lattice, first, first + fuzz_below(lattice->frame_count - first + 1),
                   results, &count);
    for (uint32_t i = 0; i < count; i++) {
        fuzz_read_result(fuzz_list(), &results[i]);
    }
}

/* What the first layer writes must open again. */
static void write_one(gr_recognizer *recognizer, const uint8_t *expected, size_t count) {
    const gr_lattice_settings settings = {1 + fuzz_below(GR_MAX_LATTICE_BEAM),
                                          1 + fuzz_below(GR_MAX_ALTERNATIVES), expected,
                                          (uint32_t)count, fuzz_below(GR_MAX_LATTICE_BEAM)};
    const size_t size = gr_lattice_size(recognizer, &settings, fuzz_below(1500));
    gr_lattice written, opened;
    gr_use_lattice(recognizer, fuzz_memory(size), size, &settings);
    fuzz_say(recognizer, NULL);
    if ((gr_lattice_of(recognizer, &written) == GR_OK) &&
        ((gr_lattice_open(&opened, written.image, written.size) != GR_OK) ||
         (opened.frame_count != written.frame_count))) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    gr_lattice lattice;
    if (gr_lattice_open(&lattice, fuzz_image(data, size), size) == GR_OK) {
        gr_recognizer *recognizer = fuzz_recognizer(fuzz_model());
        if (fuzz_below(4) == 0) {
            write_one(recognizer, data, size);
        }
        gr_decode_lattice(recognizer, &lattice);
        fuzz_read_results(recognizer, fuzz_list());
        map(&lattice);
    }
    return 0;
}
