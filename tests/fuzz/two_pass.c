#include "grapheme/two_pass.h"
#include "harness.h"

static void read_all(gr_recognizer *recognizer, const gr_list *list) {
    gr_result results[40];
    gr_phrase_part part;
    gr_decide(recognizer);
    for (uint32_t i = gr_short_list(recognizer, results, 40); i > 0; i--) {
        fuzz_read_result(list, &results[i - 1]);
    }
    for (uint32_t at = 0; gr_phrase_part_at(recognizer, at, &part) == GR_OK; at++) {
        for (uint32_t i = gr_slot_results(recognizer, at, results, 8, NULL); i > 0; i--) {
            fuzz_read_result(list, &results[i - 1]);
        }
    }
}

/* Now and then the handles are rubbish, as in flash that belongs to another list. */
static void choose_known(const gr_list *list, gr_two_pass_settings *settings) {
    const uint32_t largest = fuzz_below(20);
    gr_result *scratch = fuzz_memory(largest * sizeof *scratch);
    gr_choose_known(list, largest, scratch, NULL, &settings->known_count);
    uint32_t *known = fuzz_memory(settings->known_count * sizeof *known);
    if (gr_choose_known(list, largest, scratch, known, &settings->known_count) != GR_OK) {
        abort();
    }
    const bool is_rubbish = fuzz_below(8) == 0;
    for (uint32_t i = 0; is_rubbish && (i < settings->known_count); i++) {
        known[i] = fuzz_below(2 * list->size);
    }
    settings->known = known;
}

static void use_two_pass(const gr_grammar *grammar, const gr_list *list) {
    static const uint32_t penalties[] = {0, 4, 50, GR_ONLY};
    static const char *const texts[] = {"nach halle in berlin", "halle hall an", "ja ja", "", NULL};
    gr_slot *slots = fuzz_memory(grammar->slot_count * sizeof *slots);
    for (uint32_t i = 0; i < grammar->slot_count; i++) {
        const uint32_t other = fuzz_below(grammar->slot_count);
        slots[i] = (gr_slot){fuzz_below(8) ? *list : (gr_list){0}, other,
                             (other == i) ? 0 : penalties[fuzz_below(4)], 5 * (fuzz_below(4) == 0)};
    }
    gr_two_pass_settings settings = {.slot = fuzz_below(3),
                                     .unknown_penalty = 1 + fuzz_below(10),
                                     .short_list = 1 + fuzz_below(1U << fuzz_below(8)),
                                     .prior = (gr_short_list_prior)fuzz_below(3),
                                     .longest_ms = 1 + fuzz_below(8000)};
    choose_known(list, &settings);
    gr_recognizer *recognizer = fuzz_recognizer(fuzz_model());
    const size_t size = gr_two_pass_size(recognizer, &settings);
    if (gr_use_two_pass(recognizer, fuzz_memory(size), size, grammar, slots, &settings) != GR_OK) {
        return;
    }
    for (uint32_t utterances = 1 + fuzz_below(2); utterances > 0; utterances--) {
        gr_start(recognizer, NULL);
        for (uint32_t texts_left = fuzz_below(16) ? 1 : 12; texts_left > 0; texts_left--) {
            fuzz_feed_text(recognizer, texts[fuzz_below(5)]);
        }
        read_all(recognizer, list);
        gr_finish(recognizer);
        read_all(recognizer, list);
    }
}

/* The input is as for the grammar's target: two bytes of size, a grammar, and a list. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    const size_t first = (size < 2) ? 1 : (size_t)(data[0] | (data[1] << 8));
    gr_grammar grammar;
    if (((first + 2) <= size) &&
        (gr_grammar_open(&grammar, fuzz_image(&data[2], first), first) == GR_OK)) {
        const size_t rest = size - 2 - first;
        gr_list list;
        const bool has_list =
            gr_list_open(&list, fuzz_image(&data[2 + first], rest), rest) == GR_OK;
        use_two_pass(&grammar, has_list ? &list : fuzz_list());
    }
    return 0;
}
