/* Phrases with towns, in two passes. The images come over the bus. */
#include "grapheme/two_pass.h"
#include "head_unit.h"

/* gr_recognizer_init, gr_choose_known and gr_use_two_pass check that these are enough. */
#define METHOD_BYTES (84U * 1024U)
#define MOST_KNOWN 1024U

enum {
    TOWNS = 'T',   /* bytes: a list with states as its groups */
    STATES = 'U',  /* bytes: a list */
    GRAMMAR = 'W', /* bytes: a grammar with the slots <town> and <state>; after the lists */
};

static uint8_t arena[ARENA_BYTES];
static union {
    gr_result scratch[GR_LARGEST_NAMES];
    uint8_t method[METHOD_BYTES];
} memory;
static uint32_t known[MOST_KNOWN];
static gr_list towns;
static gr_list states;
static gr_grammar grammar;

static uint32_t slot_named(const char *name) {
    uint32_t slot = 0;
    for (; slot < grammar.slot_count; slot++) {
        const gr_string own = gr_grammar_slot_name(&grammar, slot);
        uint32_t same = 0;
        while ((same < own.size) && (name[same] != '\0') && (own.text[same] == name[same])) {
            same++;
        }
        if ((same == own.size) && (name[same] == '\0')) {
            return slot;
        }
    }
    check(GR_ERROR_ARGUMENT);
    return slot;
}

static void use_two_pass(void) {
    gr_two_pass_settings settings = gr_default_two_pass();
    settings.slot = slot_named("town");
    settings.known = known;
    settings.known_count = MOST_KNOWN;
    gr_slot slots[GR_MAX_GRAMMAR_SLOTS] = {0};
    const uint32_t state = slot_named("state");
    slots[state].list = states;
    slots[settings.slot] = (gr_slot){.list = towns, .group_slot = state, .group_penalty = 4};
    gr_cancel(recognizer);
    check(gr_choose_known(&towns, GR_LARGEST_NAMES, memory.scratch, known, &settings.known_count));
    check(gr_use_two_pass(recognizer, memory.method, METHOD_BYTES, &grammar, slots, &settings));
}

static void handle(uint32_t event, uint32_t size) {
    switch (event) {
    case TOWNS:
        check(gr_list_open(&towns, receive_image(size), size));
        break;
    case STATES:
        check(gr_list_open(&states, receive_image(size), size));
        break;
    case GRAMMAR:
        check(gr_grammar_open(&grammar, receive_image(size), size));
        use_two_pass();
        break;
    default:
        check(GR_ERROR_ARGUMENT);
        break;
    }
}

/* A command has no names to show. */
static void show(const char *cause) {
    const gr_phrase phrase = gr_phrase_of(recognizer);
    if (phrase.main_part < phrase.part_count) {
        gr_list lists[GR_MAX_GRAMMAR_SLOTS];
        lists[slot_named("town")] = towns;
        lists[slot_named("state")] = states;
        show_names(lists, cause);
    } else {
        const gr_decision decision = gr_decide(recognizer);
        meter_show(cause);
        show_decision(decision);
    }
}

int main(void) {
    static const program firmware = {handle, show, NULL};
    open_recognizer(arena, sizeof arena, NULL);
    return serve(&firmware);
}
