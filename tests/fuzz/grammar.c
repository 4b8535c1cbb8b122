#include "grapheme/anywhere.h"
#include "grapheme/phrases.h"
#include "harness.h"

static void read_phrase(gr_recognizer *recognizer, const gr_grammar *grammar,
                        const gr_slot *slots) {
    gr_result results[8];
    char word[GR_MAX_NAME_BYTES + 1];
    const gr_phrase phrase = gr_phrase_of(recognizer);
    fuzz_read_string(phrase.intent);
    fuzz_read_string(phrase.last_tags);
    gr_results(recognizer, results, 8);
    gr_decide(recognizer);
    gr_phrase_part part;
    for (uint32_t at = 0; gr_phrase_part_at(recognizer, at, &part) == GR_OK; at++) {
        gr_decision decision;
        fuzz_read_string(part.tags);
        gr_list_name(&grammar->words, part.word, word, sizeof word);
        for (uint32_t i = gr_slot_results(recognizer, at, results, 8, &decision); i > 0; i--) {
            fuzz_read_result(&slots[part.slot].list, &results[i - 1]);
        }
    }
}

static void use_grammar(const gr_grammar *grammar, const gr_list *list) {
    static const uint32_t penalties[] = {0, 4, 50, GR_ONLY, GR_ONLY};
    static const char *const texts[] = {"nach halle in berlin", "halle hall an", "ja ja", NULL};
    gr_slot *slots = fuzz_memory(grammar->slot_count * sizeof *slots);
    for (uint32_t i = 0; i < grammar->slot_count; i++) {
        const uint32_t other = fuzz_below(grammar->slot_count);
        fuzz_read_string(gr_grammar_slot_name(grammar, i));
        slots[i] = (gr_slot){fuzz_below(8) ? *list : (gr_list){0}, other,
                             (other == i) ? 0 : penalties[fuzz_below(5)], 5 * (fuzz_below(4) == 0)};
    }
    gr_recognizer *recognizer = fuzz_recognizer(fuzz_model());
    void *memory = fuzz_memory(gr_phrases_size());
    if (gr_use_phrases(recognizer, memory, gr_phrases_size(), grammar, slots) == GR_OK) {
        gr_start(recognizer, NULL);
        fuzz_feed_text(recognizer, texts[fuzz_below(4)]);
        read_phrase(recognizer, grammar, slots);
        gr_finish(recognizer);
        read_phrase(recognizer, grammar, slots);
    }
}

static void use_anywhere(const gr_list *list) {
    gr_recognizer *recognizer = fuzz_recognizer(fuzz_model());
    const gr_list lists[GR_MAX_LISTS] = {*list, *fuzz_list(), *list, *list};
    if (gr_use_lists(recognizer, lists, 1 + fuzz_below(GR_MAX_LISTS)) == GR_OK) {
        gr_use_anywhere(recognizer, fuzz_memory(gr_anywhere_size()), gr_anywhere_size());
        fuzz_say(recognizer, fuzz_below(2) ? "nach halle bitte" : NULL);
        fuzz_read_results(recognizer, lists);
    }
}

/* The input is a grammar and then a list for its slots; two bytes give the grammar's size. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    const size_t first = (size < 2) ? 1 : (size_t)(data[0] | (data[1] << 8));
    if ((first + 2) > size) {
        return 0;
    }
    const size_t rest = size - 2 - first;
    gr_grammar grammar;
    gr_list list;
    if (gr_list_open(&list, fuzz_image(&data[2 + first], rest), rest) != GR_OK) {
        list = *fuzz_list();
    }
    if (gr_grammar_open(&grammar, fuzz_image(&data[2], first), first) == GR_OK) {
        use_grammar(&grammar, &list);
    } else {
        use_anywhere(&list);
    }
    return 0;
}
