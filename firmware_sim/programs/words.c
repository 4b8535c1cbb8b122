/* Word sequences and the reading check. The n-gram, its words and the text come over the bus. */
#include "grapheme/words.h"
#include "grapheme/tutor.h"
#include "head_unit.h"

#define METHOD_BYTES (30U * 1024U)
#define MOST_WORDS 64U

enum {
    NGRAM = 'N', /* bytes: an n-gram image */
    WORDS = 'W', /* bytes: the list image of its words; listens for sequences of them */
    TEXT = 'T'   /* bytes: words with a space after each; checks how they are read */
};

static uint8_t arena[ARENA_BYTES];
static uint8_t memory[METHOD_BYTES];
static gr_ngram ngram;
static gr_list words;
static uint32_t text_words; /* 0 unless a text is being read */

static void expect_text(const char *text, uint32_t size) {
    gr_string pieces[MOST_WORDS];
    uint32_t start = 0;
    text_words = 0;
    for (uint32_t at = 0; (at < size) && (text_words < MOST_WORDS); at++) {
        if (text[at] == ' ') {
            pieces[text_words++] = (gr_string){&text[start], at - start};
            start = at + 1U;
        }
    }
    check(gr_use_reading(recognizer, memory, sizeof memory, pieces, text_words, NULL));
}

static void handle(uint32_t event, uint32_t number) {
    const gr_loop_settings settings = gr_default_words(&ngram);
    gr_cancel(recognizer);
    switch (event) {
    case NGRAM:
        check(gr_ngram_open(&ngram, receive_image(number), number));
        break;
    case WORDS:
        text_words = 0;
        check(gr_list_open(&words, receive_image(number), number));
        check(gr_use_words(recognizer, memory, sizeof memory, &words, &settings));
        break;
    case TEXT:
        expect_text(receive_image(number), number);
        break;
    default:
        check(GR_ERROR_ARGUMENT);
        break;
    }
}

static void show_marks(const char *cause) {
    static gr_word_mark marks[MOST_WORDS];
    check(gr_reading_marks(recognizer, marks, text_words));
    meter_show(cause);
    for (uint32_t word = 0; word < text_words; word++) {
        const gr_word_mark *mark = &marks[word];
        const int32_t fields[3] = {(int32_t)mark->verdict, mark->doubt_q15, mark->tries};
        display_line("mark", fields, 3, NULL);
    }
}

static void show_words(const char *cause) {
    uint16_t rows[MOST_WORDS];
    const uint32_t count = gr_words(recognizer, rows, MOST_WORDS);
    meter_show(cause);
    for (uint32_t at = 0; (at < count) && (at < MOST_WORDS); at++) {
        const int32_t row = rows[at];
        display_line("word", &row, 1, NULL);
    }
}

static void show(const char *cause) {
    if (text_words > 0U) {
        show_marks(cause);
    } else {
        show_words(cause);
    }
    show_decision(gr_decide(recognizer));
}

int main(void) {
    static const program firmware = {handle, show, NULL};
    open_recognizer(arena, sizeof arena, NULL);
    return serve(&firmware);
}
