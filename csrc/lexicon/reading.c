#include "lexicon/reading.h"

#define LONGEST_ACRONYM 4U
#define LONGEST_CARDINAL 4U   /* longer numbers are said digit by digit */
#define FIRST_ORDINAL_MARK 2U /* the marks follow the two ordinal endings */
#define MOST_ORDINAL_MARKS 8U

typedef struct {
    const gr_language *language;
    const gr_text *written;
    uint8_t lower[GR_MAX_TEXT + 2U]; /* `written` without case, closed by spaces */
    bool has_lower_case;
    uint32_t choice;
    uint32_t reading_count;
    gr_text *said;
} reader;

/* Picks among `count` readings of one word. A word with too few takes its first. */
static uint32_t choose(reader *self, uint32_t count) {
    self->reading_count = (count > self->reading_count) ? count : self->reading_count;
    return (self->choice < count) ? self->choice : 0U;
}

static void say(reader *self, gr_bytes readings) {
    uint32_t count = 1U;
    for (uint32_t i = 0U; i < readings.size; i++) {
        count += (readings.data[i] == (uint8_t)GR_TEXT_OR) ? 1U : 0U;
    }
    const uint32_t wanted = choose(self, count);
    uint32_t reading = 0U;
    for (uint32_t i = 0U; i < readings.size; i++) {
        if (readings.data[i] == (uint8_t)GR_TEXT_OR) {
            reading++;
        } else if (reading == wanted) {
            gr_text_put(self->said, readings.data[i]);
        }
    }
}

static gr_match match_at(const reader *self, gr_table table, uint32_t at) {
    return gr_language_match(self->language, table, &self->lower[at],
                             (self->written->length + 1U) - at);
}

static bool is_digit(uint32_t code) {
    return (code - (uint32_t)GR_TEXT_ZERO) < 10U;
}

static void say_number_word(reader *self, uint32_t number, gr_number_kind kind) {
    const uint8_t key[2] = {(uint8_t)number, (uint8_t)kind};
    say(self, gr_language_match(self->language, GR_TABLE_NUMBERS, key, 2U).value);
}

/* `last` is the kind of its last two digits. */
static void say_number(reader *self, uint32_t value, gr_number_kind last) {
    const bool may_be_year = (value >= 1100U) && (value < 2000U);
    const uint32_t thousands = (may_be_year && (self->choice == 1U)) ? 0U : (value / 1000U);
    const uint32_t hundreds = (value / 100U) - (10U * thousands);
    if (thousands > 0U) {
        say_number_word(self, thousands, GR_NUMBER_THOUSANDS);
    }
    if (hundreds > 0U) {
        say_number_word(self, hundreds, GR_NUMBER_HUNDREDS);
    }
    if (((value % 100U) != 0U) || (value == 0U)) {
        say_number_word(self, value % 100U, last);
    }
}

/* The length of the word at `at` if it makes the digits before it an ordinal, as in "42nd". */
static uint32_t ordinal_mark_length(const reader *self, uint32_t at) {
    for (uint32_t mark = 0U; mark < MOST_ORDINAL_MARKS; mark++) {
        const uint8_t key[2] = {(uint8_t)(FIRST_ORDINAL_MARK + mark),
                                (uint8_t)GR_NUMBER_ORDINAL_ENDING};
        const gr_bytes text = gr_language_match(self->language, GR_TABLE_NUMBERS, key, 2U).value;
        uint32_t same = 0U;
        while (gr_is_letter(self->lower[at + same]) && (same < text.size) &&
               (self->lower[at + same] == text.data[same])) {
            same++;
        }
        if ((same == text.size) && !gr_is_letter(self->lower[at + same])) {
            return same;
        }
    }
    return 0U;
}

/* Each read_ function takes the position of a token and returns the position after it. */
static uint32_t read_number(reader *self, uint32_t start) {
    const uint8_t *text = self->lower;
    uint32_t end = start;
    uint32_t value = 0U;
    for (; is_digit(text[end]); end++) {
        value = (value * 10U) + (text[end] - (uint32_t)GR_TEXT_ZERO);
    }
    const uint32_t digits = end - start;
    const bool dotted = text[end] == (uint8_t)GR_TEXT_DOT;
    const bool has_decimals =
        (dotted || (text[end] == (uint8_t)GR_TEXT_COMMA)) && is_digit(text[end + 1U]);
    const uint32_t mark_length = ordinal_mark_length(self, end);
    if ((mark_length > 0U) && (digits <= LONGEST_CARDINAL) && ((value % 100U) != 0U)) {
        say_number(self, value, GR_NUMBER_ORDINAL_STEM);
        say_number_word(self, (start == 0U) ? 0U : 1U, GR_NUMBER_ORDINAL_ENDING);
        end += mark_length;
    } else if (dotted && !has_decimals && (digits <= 2U) && (value > 0U) &&
               ((end + 1U) < self->written->length)) {
        say_number_word(self, value, GR_NUMBER_ORDINAL_STEM);
        say_number_word(self, (start == 0U) ? 0U : 1U, GR_NUMBER_ORDINAL_ENDING);
    } else if ((digits > LONGEST_CARDINAL) || (text[start] == (uint8_t)GR_TEXT_ZERO) ||
               ((digits > 2U) && (choose(self, GR_MAX_READINGS) == 2U))) {
        for (uint32_t at = start; at < end; at++) {
            say_number(self, text[at] - (uint32_t)GR_TEXT_ZERO, GR_NUMBER_CARDINAL);
            gr_text_put(self->said, GR_TEXT_SPACE);
        }
    } else {
        say_number(self, value, GR_NUMBER_CARDINAL);
    }
    if (has_decimals) {
        gr_text_put(self->said, GR_TEXT_SPACE);
        say_number_word(self, dotted ? 0U : 1U, GR_NUMBER_DECIMAL_MARK);
        end++;
    }
    return end;
}

static void spell(reader *self, uint32_t start, uint32_t end) {
    for (uint32_t at = start; at < end; at++) {
        if (at > start) {
            gr_text_put(self->said, GR_TEXT_HYPHEN);
        }
        say(self, match_at(self, GR_TABLE_LETTER_NAMES, at).value);
    }
}

/* Looks up text from `at` on, in a word that ends at `end`. A key that needs no dot is closed by
 * a space. The match's length leaves the closing code out. */
static gr_match match_word(reader *self, gr_table table, uint32_t at, uint32_t end) {
    const uint8_t after = self->lower[end];
    gr_match match = {0U, {NULL, 0U}};
    if (after == (uint8_t)GR_TEXT_DOT) {
        match = match_at(self, table, at);
    }
    if (match.key_length == 0U) {
        self->lower[end] = (uint8_t)GR_TEXT_SPACE;
        match = match_at(self, table, at);
        self->lower[end] = after;
    }
    match.key_length = (match.key_length > (end - at)) ? (match.key_length - 1U) : 0U;
    return match;
}

static bool is_spelled(reader *self, uint32_t start, uint32_t end) {
    bool has_vowel = false;
    bool capitals = true;
    for (uint32_t at = start; at < end; at++) {
        has_vowel = has_vowel || (match_at(self, GR_TABLE_VOWELS, at).key_length > 0U);
        capitals = capitals && (self->written->codes[at] >= (uint8_t)GR_TEXT_UPPER);
    }
    if (!has_vowel || ((end - start) == 1U)) {
        return true;
    }
    /* In a name that is all capitals, they say nothing about its later words. */
    return capitals && ((end - start) <= LONGEST_ACRONYM) &&
           (match_word(self, GR_TABLE_ROLES, start, end).key_length == 0U) &&
           (self->has_lower_case || (start == 0U)) && (choose(self, 2U) == 1U);
}

static uint32_t read_word(reader *self, uint32_t start) {
    uint32_t end = start;
    while (gr_is_letter(self->lower[end])) {
        end++;
    }
    const gr_match whole = match_word(self, GR_TABLE_ABBREVIATIONS, start, end);
    if (whole.key_length > 0U) {
        /* "A." is an initial; only between words in a name of capitals may it be "a." too. */
        const bool initial =
            (whole.key_length == 1U) && (self->written->codes[start] >= (uint8_t)GR_TEXT_UPPER);
        if (!initial || (!self->has_lower_case && (start > 0U) && (choose(self, 2U) == 0U))) {
            say(self, whole.value);
            return start + whole.key_length;
        }
    }
    for (uint32_t at = start + 2U; at < end; at++) {
        const gr_match ending = match_word(self, GR_TABLE_ENDINGS, at, end);
        if (ending.key_length > 0U) {
            gr_text_append(self->said, &self->lower[start], at - start);
            say(self, ending.value);
            return at + ending.key_length;
        }
    }
    if (is_spelled(self, start, end)) {
        spell(self, start, end);
    } else {
        gr_text_append(self->said, &self->lower[start], end - start);
    }
    return end;
}

uint32_t gr_read_aloud(const gr_language *language, const gr_text *written, uint32_t choice,
                       gr_text *said) {
    reader self;
    self.language = language;
    self.written = written;
    self.has_lower_case = false;
    self.choice = choice;
    self.reading_count = 1U;
    self.said = said;
    for (uint32_t at = 0U; at < written->length; at++) {
        const uint8_t code = written->codes[at];
        self.lower[at] = code & 0x7FU;
        self.has_lower_case =
            self.has_lower_case || ((code == self.lower[at]) && gr_is_letter(code));
    }
    self.lower[written->length] = (uint8_t)GR_TEXT_SPACE;
    self.lower[written->length + 1U] = (uint8_t)GR_TEXT_SPACE;

    gr_text_clear(said);
    uint32_t at = 0U;
    while (at < written->length) {
        const uint32_t code = self.lower[at];
        if (gr_is_letter(code) || is_digit(code)) {
            at = is_digit(code) ? read_number(&self, at) : read_word(&self, at);
            if (gr_is_letter(self.lower[at]) || is_digit(self.lower[at])) {
                gr_text_put(said, GR_TEXT_SPACE);
            }
        } else {
            gr_text_put(said, (code == (uint32_t)GR_TEXT_DOT) ? (uint32_t)GR_TEXT_SPACE : code);
            at++;
        }
    }
    said->overflowed = said->overflowed || written->overflowed;
    return (self.reading_count < GR_MAX_READINGS) ? self.reading_count : GR_MAX_READINGS;
}
