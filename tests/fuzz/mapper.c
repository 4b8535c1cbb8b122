/* The input is a list, whose tree the mapper walks; its bytes serve as matrix, text and chain too.
 */
#include "match/mapper.h"
#include "grapheme/typewriter.h"
#include "harness.h"

static void map_with_any_matrix(const gr_list *list, const uint8_t *data, size_t size) {
    const gr_alphabet *alphabet = gr_alphabet_of(fuzz_model()->image);
    const uint32_t labels = alphabet->grapheme_count + 1;
    int8_t *matrix = fuzz_memory((size_t)labels * labels);
    for (size_t i = 0; i < ((size_t)labels * labels); i++) {
        matrix[i] = (int8_t)data[fuzz_below((uint32_t)size)];
    }
    const gr_edits edits = {matrix, labels, 0};
    const gr_mapper_config config = {.max_slots = 1 + fuzz_below(GR_MAX_SLOTS)};
    gr_distance distance;
    gr_arena arena = gr_arena_at(NULL);
    gr_distance_init(&distance, labels, &config, &arena);
    arena = gr_arena_at(fuzz_memory(arena.used));
    gr_distance_init(&distance, labels, &config, &arena);
    gr_name_graph names;
    gr_ranking best = {fuzz_memory(3 * sizeof(gr_result)), 3, 0};
    const uint32_t length = fuzz_below((uint32_t)size);
    if ((gr_name_graph_use(&names, list, 1, alphabet) == GR_OK) &&
        (gr_distance_to_chain(&distance, &edits, (gr_bytes){&data[size - length], length}) ==
         GR_OK)) {
        gr_distance_search(&distance, &names, 0, &best);
        gr_ranking_close(&best, 0);
    }
}

static void map_text(const gr_list *list, const uint8_t *data, size_t size) {
    const gr_mapper_config config = {.max_slots = 1 + fuzz_below(40)};
    const size_t needed = gr_mapper_size(fuzz_model(), &config);
    const uint32_t length = fuzz_below(16);
    uint32_t count = 1 + fuzz_below(20);
    gr_result *results = fuzz_memory(count * sizeof *results);
    gr_mapper *mapper;
    gr_mapper_init(&mapper, fuzz_memory(needed), needed, fuzz_model(), &config);
    gr_mapper_use_lists(mapper, list, 1);
    gr_mapper_prefer_group(mapper, 0, fuzz_below(4), fuzz_below(2) ? GR_ONLY : 50);
    gr_map_text(mapper, fuzz_below(2) ? "St. Halle (Saale)" : (const char *)&data[size - length],
                length, results, &count);
    for (uint32_t i = 0; i < count; i++) {
        fuzz_read_result(list, &results[i]);
    }
}

static void typewrite(const gr_list *list) {
    gr_recognizer *recognizer = fuzz_recognizer(fuzz_model());
    gr_typewriter_settings settings = gr_default_typewriter(NULL);
    settings.longest_chain = 1 + fuzz_below(20);
    settings.results = 1 + fuzz_below(GR_MAX_RESULTS);
    const size_t size = gr_typewriter_size(recognizer, &settings);
    if (gr_use_lists(recognizer, list, 1) == GR_OK) {
        gr_use_typewriter(recognizer, fuzz_memory(size), size, &settings);
        fuzz_say(recognizer, "halle saale");
        fuzz_read_results(recognizer, list);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    gr_list list;
    if (gr_list_open(&list, fuzz_image(data, size), size) == GR_OK) {
        map_with_any_matrix(&list, data, size);
        map_text(&list, data, size);
        if (fuzz_below(8) == 0) {
            typewrite(&list);
        }
    }
    return 0;
}
