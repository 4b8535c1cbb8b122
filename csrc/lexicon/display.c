#include "lexicon/display.h"

/* A style has two bits for each of words 1, 2 and 3 onwards, and one for a first word in capitals.
 * In a script, a byte below 0x80 counts the literal bytes after it. Any other writes a word: two
 * bits of case, two of separator and three for which word. */
#define FIRST_IN_CAPITALS 0x40U
#define STYLED_WORDS 3U
#define WORD_OPERATION 0x80U
#define SCRIPT_WORDS 8U
#define SEPARATOR_COUNT 4U
#define CASE_PARTIAL 3U /* title case, and a byte follows: how many graphemes */
#define LONGEST_LITERAL 127U

typedef struct {
    uint32_t separator;
    uint32_t letter_case;
} word_style;

static word_style style_of(uint32_t style, uint32_t word) {
    static const uint8_t separators[] = {1U, 2U, 1U, 1U};
    static const uint8_t cases[] = {GR_CASE_TITLE, GR_CASE_TITLE, GR_CASE_LOWER, GR_CASE_UPPER};
    if (word == 0U) {
        return (word_style){0U,
                            ((style & FIRST_IN_CAPITALS) != 0U) ? GR_CASE_UPPER : GR_CASE_TITLE};
    }
    const uint32_t kind =
        (style >> (2U * (((word < STYLED_WORDS) ? word : STYLED_WORDS) - 1U))) & 3U;
    return (word_style){separators[kind], cases[kind]};
}

static const char *separator_text(uint32_t separator) {
    static const char texts[SEPARATOR_COUNT][GR_GRAPHEME_BYTES] = {"", " ", "-", ", "};
    return texts[separator];
}

static const char *spelling_of(const gr_alphabet *alphabet, gr_bytes word, uint32_t index,
                               uint32_t letter_case) {
    const bool title = (letter_case == (uint32_t)GR_CASE_TITLE) || (letter_case == CASE_PARTIAL);
    const uint32_t own_case = title ? ((index == 0U) ? GR_CASE_TITLE : GR_CASE_LOWER) : letter_case;
    return alphabet->spellings[word.data[index]][own_case];
}

/* Takes the first word off `rest`; an empty one if none is left. */
static gr_bytes next_word(gr_bytes *rest) {
    gr_bytes word = {rest->data, 0U};
    while ((word.size < rest->size) && gr_is_letter(word.data[word.size])) {
        word.size++;
    }
    (void)gr_bytes_take(rest, word.size + 1U);
    return word;
}

static void put_piece(gr_text *written, const char *piece) {
    for (size_t i = 0U; (i < GR_GRAPHEME_BYTES) && (piece[i] != '\0'); i++) {
        gr_text_put(written, (uint8_t)piece[i]);
    }
}

static void put_word(const gr_alphabet *alphabet, gr_bytes word, word_style style,
                     gr_text *written) {
    put_piece(written, separator_text(style.separator));
    for (uint32_t i = 0U; i < word.size; i++) {
        put_piece(written, spelling_of(alphabet, word, i, style.letter_case));
    }
}

void gr_display_decode(const gr_alphabet *alphabet, const gr_text *labels, const gr_entry *entry,
                       gr_text *written) {
    gr_bytes script = entry->script;
    gr_bytes rest = {labels->codes, labels->length};
    gr_text_clear(written);
    for (uint32_t word = 0U; (script.data == NULL) && (rest.size > 0U); word++) {
        put_word(alphabet, next_word(&rest), style_of(entry->style, word), written);
    }
    while (script.size > 0U) {
        const uint32_t operation = *(const uint8_t *)gr_bytes_take(&script, 1U);
        const word_style style = {(operation >> 3) & 3U, (operation >> 5) & 3U};
        const uint32_t operand_size = (operation < WORD_OPERATION)
                                          ? operation
                                          : ((style.letter_case == CASE_PARTIAL) ? 1U : 0U);
        const uint8_t *operand = gr_bytes_take(&script, operand_size);
        if (operand == NULL) {
            written->overflowed = true;
        } else if (operation < WORD_OPERATION) {
            gr_text_append(written, operand, operand_size);
        } else {
            rest = (gr_bytes){labels->codes, labels->length};
            gr_bytes word = next_word(&rest);
            for (uint32_t i = 0U; i < (operation % SCRIPT_WORDS); i++) {
                word = next_word(&rest);
            }
            word.size = ((operand_size > 0U) && (*operand < word.size)) ? *operand : word.size;
            put_word(alphabet, word, style, written);
        }
    }
}

/* Takes `piece` off the front of `written`, if that is what it starts with. */
static bool take_piece(gr_bytes *written, const char *piece) {
    uint32_t size = 0U;
    for (; (size < GR_GRAPHEME_BYTES) && (piece[size] != '\0'); size++) {
        if ((size == written->size) || (written->data[size] != (uint8_t)piece[size])) {
            return false;
        }
    }
    *written = (gr_bytes){&written->data[size], written->size - size};
    return true;
}

/* Takes as much of the word off `written` as it starts with. Returns how many graphemes. */
static uint32_t take_word(const gr_alphabet *alphabet, gr_bytes word, word_style style,
                          gr_bytes *written) {
    uint32_t count = 0U;
    if (take_piece(written, separator_text(style.separator))) {
        while ((count < word.size) &&
               take_piece(written, spelling_of(alphabet, word, count, style.letter_case))) {
            count++;
        }
    }
    return count;
}

static bool find_style(const gr_alphabet *alphabet, const gr_text *labels, gr_bytes written,
                       uint32_t *style) {
    gr_bytes rest = {labels->codes, labels->length};
    gr_bytes left = written;
    bool fits = true;
    *style = 0U;
    for (uint32_t index = 0U; fits && (rest.size > 0U); index++) {
        const gr_bytes word = next_word(&rest);
        const uint32_t choices = (index == 0U) ? 2U : ((index <= STYLED_WORDS) ? 4U : 1U);
        const uint32_t step =
            (index == 0U) ? FIRST_IN_CAPITALS : (1U << (2U * ((index - 1U) % 4U)));
        fits = false;
        for (uint32_t choice = 0U; !fits && (choice < choices); choice++) {
            gr_bytes after = left;
            const uint32_t trial = *style + (choice * step);
            fits = take_word(alphabet, word, style_of(trial, index), &after) == word.size;
            left = fits ? after : left;
            *style = fits ? trial : *style;
        }
    }
    return fits && (left.size == 0U);
}

typedef struct {
    uint32_t operation;
    uint32_t graphemes;
    uint32_t size; /* of the text that it writes */
    int32_t saving;
} word_use;

/* The word operation that saves most at the start of `written`. */
static word_use best_word(const gr_alphabet *alphabet, const gr_text *labels, gr_bytes written) {
    word_use best = {0U, 0U, 0U, 0};
    uint32_t separator = SEPARATOR_COUNT - 1U;
    gr_bytes probe = written;
    while (!take_piece(&probe, separator_text(separator))) {
        separator--;
    }
    gr_bytes rest = {labels->codes, labels->length};
    for (uint32_t index = 0U; (index < SCRIPT_WORDS) && (rest.size > 0U); index++) {
        const gr_bytes word = next_word(&rest);
        for (uint32_t letter_case = 0U; letter_case < (uint32_t)GR_CASE_COUNT; letter_case++) {
            gr_bytes after = written;
            const word_style style = {separator, letter_case};
            const uint32_t count = take_word(alphabet, word, style, &after);
            const bool whole = count == word.size;
            const uint32_t size = written.size - after.size;
            /* Saving a byte pays for a literal that has to start again after the word. */
            const int32_t saving = (int32_t)size - (whole ? 1 : 2);
            if ((whole || (letter_case == (uint32_t)GR_CASE_TITLE)) && (saving > best.saving)) {
                const uint32_t how = ((whole ? letter_case : CASE_PARTIAL) << 5) | (separator << 3);
                best = (word_use){WORD_OPERATION | how | index, whole ? 0U : count, size, saving};
            }
        }
    }
    return best;
}

static void write_script(const gr_alphabet *alphabet, const gr_text *labels, gr_bytes written,
                         gr_text *code) {
    gr_bytes left = written;
    uint32_t literal_at = 0U; /* of the count of the literal being written; 0 if there is none */
    while (left.size > 0U) {
        const word_use use = best_word(alphabet, labels, left);
        if (use.size > 0U) {
            gr_text_put(code, use.operation);
            if (((use.operation >> 5) & 3U) == CASE_PARTIAL) {
                gr_text_put(code, use.graphemes);
            }
            (void)gr_bytes_take(&left, use.size);
            literal_at = 0U;
        } else {
            if ((literal_at == 0U) || (code->codes[literal_at] == LONGEST_LITERAL)) {
                literal_at = code->length;
                gr_text_put(code, 0U);
            }
            code->codes[literal_at]++;
            gr_text_append(code, gr_bytes_take(&left, 1U), 1U);
        }
    }
}

void gr_display_encode(const gr_alphabet *alphabet, const gr_text *labels, gr_bytes written,
                       gr_text *code) {
    uint32_t style = 0U;
    gr_text_clear(code);
    if (find_style(alphabet, labels, written, &style)) {
        gr_text_put(code, style);
        return;
    }
    gr_text_put(code, 0U);
    write_script(alphabet, labels, written, code);
    const uint32_t size = code->length - 1U;
    code->codes[0] = (uint8_t)(0x80U | ((size < GR_LONG_SCRIPT) ? size : GR_LONG_SCRIPT));
    if (size >= GR_LONG_SCRIPT) {
        for (uint32_t at = code->length; at > 1U; at--) {
            code->codes[at] = code->codes[at - 1U];
        }
        code->codes[1] = (uint8_t)size;
        code->length++;
    }
}
