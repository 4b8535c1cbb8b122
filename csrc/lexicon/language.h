/* The spelling rules of a language: lookup tables over "text", a one-byte code for each letter. */
#ifndef GR_LANGUAGE_H
#define GR_LANGUAGE_H

#include "lexicon/alphabet.h"

/* Text codes. Letters are 1 to GR_MAX_GRAPHEMES. */
enum {
    GR_TEXT_ZERO = 64, /* to 73 */
    GR_TEXT_SPACE = 74,
    GR_TEXT_HYPHEN,
    GR_TEXT_DOT,
    GR_TEXT_COMMA,
    GR_TEXT_OPEN, /* a bracket or a slash */
    GR_TEXT_CLOSE,
    GR_TEXT_OR,          /* between the readings in a table's value */
    GR_TEXT_UPPER = 0x80 /* a flag on a letter */
};

typedef enum {
    GR_TABLE_CHARACTERS,    /* UTF-8 to text */
    GR_TABLE_GRAPHEMES,     /* letters to a label */
    GR_TABLE_RESPELLINGS,   /* letters to the letters that they may stand in for */
    GR_TABLE_ABBREVIATIONS, /* words, each closed by a dot or the last by a space, to readings */
    GR_TABLE_ENDINGS,       /* the same for the end of a word */
    GR_TABLE_LETTER_NAMES,  /* a letter to its readings */
    GR_TABLE_VOWELS,        /* letters, with no value */
    GR_TABLE_NUMBERS,       /* a number and a gr_number_kind to readings */
    GR_TABLE_ROLES,         /* a word and a space to a gr_role, then its linking words */
    GR_TABLE_FRAGMENTS,     /* labels to their one-byte code in the tree */
    GR_TABLE_COUNT
} gr_table;

typedef enum {
    GR_NUMBER_CARDINAL,
    GR_NUMBER_ORDINAL_STEM,
    GR_NUMBER_HUNDREDS,
    GR_NUMBER_THOUSANDS,
    GR_NUMBER_ORDINAL_ENDING, /* 0: at the start of a name, 1: inside */
    GR_NUMBER_DECIMAL_MARK    /* 0: dot, 1: comma */
} gr_number_kind;

typedef enum {
    GR_ROLE_NONE,
    GR_ROLE_PREPOSITION, /* starts a part of the name that may be left out */
    GR_ROLE_GENERIC,     /* too little to stand for a name */
    GR_ROLE_QUALIFIER    /* a river, region or title that follows a name */
} gr_role;

#define GR_MAX_TEXT 250U

typedef struct {
    uint32_t length;
    bool overflowed;
    uint8_t codes[GR_MAX_TEXT + 2U]; /* with room for a closing code */
} gr_text;

typedef struct {
    const gr_alphabet *alphabet;
    struct {
        const uint16_t *starts; /* into `entries`, by the key's first byte */
        const uint8_t *entries; /* key length, value length, key, value; longest keys first */
        uint32_t first_bytes;
    } tables[GR_TABLE_COUNT];
} gr_language;

typedef struct {
    uint32_t key_length; /* 0: no key matched */
    gr_bytes value;
} gr_match;

gr_status gr_language_open(gr_language *language, const void *image);

/* The longest key of the table that `text` starts with. */
gr_match gr_language_match(const gr_language *language, gr_table table, const uint8_t *text,
                           uint32_t length);

static inline bool gr_is_letter(uint32_t code) {
    return ((code & ~(uint32_t)GR_TEXT_UPPER) - 1U) < GR_MAX_GRAPHEMES;
}

static inline void gr_text_clear(gr_text *text) {
    text->length = 0U;
    text->overflowed = false;
}

static inline void gr_text_put(gr_text *text, uint32_t code) {
    if (text->length < GR_MAX_TEXT) {
        text->codes[text->length] = (uint8_t)code;
        text->length++;
    } else {
        text->overflowed = true;
    }
}

static inline void gr_text_append(gr_text *text, const uint8_t *codes, uint32_t count) {
    for (uint32_t i = 0U; i < count; i++) {
        gr_text_put(text, codes[i]);
    }
}

#endif
