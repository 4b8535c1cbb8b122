/* Whole phrases and addresses, or a town inside other speech. The grammar and the lists of its
 * slots come over the bus. */
#include "grapheme/phrases.h"
#include "grapheme/anywhere.h"
#include "head_unit.h"

#define PHRASE_ARENA_BYTES (ARENA_BYTES + (36U * 1024U)) /* for GR_PHRASE_TOKENS */
#define METHOD_BYTES (42U * 1024U)
#define SHOWN_NAMES 5U
#define SHOWN_PARTS 12U

enum {
    GRAMMAR = 'G', /* bytes: a grammar image; no slot is bound yet */
    SLOT = 'N',    /* number: the slot that the next two events are about */
    LIST = 'M',    /* bytes: its list image */
    TIE = 'T',     /* number: the slot that names its groups << 8 | the penalty */
    PHRASES = 'U', /* listens for the grammar */
    ANYWHERE = 'W' /* listens for the slot's names inside other speech */
};

static uint8_t arena[PHRASE_ARENA_BYTES];
static uint8_t memory[METHOD_BYTES];
static gr_grammar grammar;
static gr_slot slots[GR_MAX_GRAMMAR_SLOTS];
static gr_slot *slot = slots;
static bool is_anywhere;

static void handle(uint32_t event, uint32_t number) {
    gr_cancel(recognizer);
    switch (event) {
    case GRAMMAR:
        check(gr_grammar_open(&grammar, receive_image(number), number));
        for (uint32_t i = 0; i < grammar.slot_count; i++) {
            slots[i] = (gr_slot){0};
        }
        break;
    case SLOT:
        slot = &slots[number % GR_MAX_GRAMMAR_SLOTS];
        break;
    case LIST:
        check(gr_list_open(&slot->list, receive_image(number), number));
        break;
    case TIE:
        slot->group_slot = number >> 8;
        slot->group_penalty = number & 0xFFU;
        break;
    case PHRASES:
        is_anywhere = false;
        check(gr_use_phrases(recognizer, memory, sizeof memory, &grammar, slots));
        break;
    case ANYWHERE:
        is_anywhere = true;
        check(gr_use_lists(recognizer, &slot->list, 1));
        check(gr_use_anywhere(recognizer, memory, sizeof memory));
        break;
    default:
        check(GR_ERROR_ARGUMENT);
        break;
    }
}

typedef struct {
    gr_phrase_part part;
    gr_result names[SHOWN_NAMES];
    uint32_t count;
    gr_decision decision;
} shown_part;

static void show_string(const char *kind, gr_string string) {
    if (string.size > 0U) {
        char text[GR_MAX_NAME_BYTES + 1] = {0};
        for (uint32_t i = 0; (i < string.size) && (i < GR_MAX_NAME_BYTES); i++) {
            text[i] = (string.text[i] == '\n') ? '\t' : string.text[i];
        }
        display_line(kind, NULL, 0, text);
    }
}

static void show_part(const shown_part *shown) {
    show_string("tags", shown->part.tags);
    if (shown->part.slot == GR_NO_SLOT) {
        char word[GR_MAX_NAME_BYTES + 1];
        check(gr_list_name(&grammar.words, shown->part.word, word, sizeof word));
        display_line("word", NULL, 0, word);
        return;
    }
    const int32_t fields[] = {(int32_t)shown->part.slot, shown->decision.confidence_q15};
    display_line("slot", fields, 2, NULL);
    for (uint32_t i = 0; i < shown->count; i++) {
        show_result("name", &slots[shown->part.slot].list, &shown->names[i]);
    }
}

static void show_phrase(const char *cause) {
    static shown_part parts[SHOWN_PARTS];
    const gr_phrase phrase = gr_phrase_of(recognizer);
    const uint32_t count = (phrase.part_count < SHOWN_PARTS) ? phrase.part_count : SHOWN_PARTS;
    for (uint32_t i = 0; i < count; i++) {
        shown_part *shown = &parts[i];
        check(gr_phrase_part_at(recognizer, i, &shown->part));
        shown->count = gr_slot_results(recognizer, i, shown->names, SHOWN_NAMES, &shown->decision);
    }
    const gr_decision decision = gr_decide(recognizer);
    meter_show(cause);
    show_string("intent", phrase.intent);
    for (uint32_t i = 0; i < count; i++) {
        show_part(&parts[i]);
    }
    show_string("tags", phrase.last_tags);
    show_decision(decision);
}

static void show(const char *cause) {
    if (is_anywhere) {
        show_names(&slot->list, cause);
    } else {
        show_phrase(cause);
    }
}

int main(void) {
    static const program firmware = {handle, show, NULL};
    gr_config config = gr_default_config();
    config.max_tokens = GR_PHRASE_TOKENS;
    open_recognizer(arena, sizeof arena, &config);
    return serve(&firmware);
}
