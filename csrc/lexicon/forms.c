#include "lexicon/forms.h"

#include "lexicon/reading.h"

#define REMEMBERED_FORMS 32U

/* The written spelling outranks a guess. */
#define PENALTY_REWORDED (GR_LIST_NAT / 4U)

typedef struct {
    const gr_language *language;
    gr_form_sink sink;
    void *context;
    uint32_t hashes[REMEMBERED_FORMS];
    uint32_t form_count;
    bool too_long;
    gr_text labels;
} form_maker;

static void decode(const gr_language *language, const char *utf8, uint32_t size, gr_text *text) {
    const uint8_t *bytes = (const uint8_t *)utf8;
    const uint8_t space = (uint8_t)GR_TEXT_SPACE;
    uint32_t last = space;
    gr_text_clear(text);
    for (uint32_t at = 0U; at < size;) {
        gr_match match = gr_language_match(language, GR_TABLE_CHARACTERS, &bytes[at], size - at);
        if (match.key_length == 0U) { /* a symbol: not said, but it parts words */
            match = (gr_match){1U, {&space, 1U}};
        }
        for (uint32_t i = 0U; i < match.value.size; i++) {
            const uint32_t code = match.value.data[i];
            if ((code != space) || ((last != space) && (last != (uint32_t)GR_TEXT_DOT))) {
                gr_text_put(text, code);
                last = code;
            }
        }
        at += match.key_length;
    }
}

/* Undoes the spellings that stand in for missing letters. Returns whether there were any. */
static bool respell(const gr_language *language, gr_text *text, gr_text *lower) {
    bool changed = false;
    lower->length = text->length;
    for (uint32_t at = 0U; at < text->length; at++) {
        lower->codes[at] = text->codes[at] & 0x7FU;
    }
    lower->codes[lower->length] = (uint8_t)GR_TEXT_SPACE;
    uint32_t to = 0U;
    for (uint32_t at = 0U; at < lower->length;) {
        const gr_match match = gr_language_match(language, GR_TABLE_RESPELLINGS, &lower->codes[at],
                                                 (lower->length + 1U) - at);
        /* An empty value marks an exception. No value is longer than its key, so this works in
         * place. */
        const uint32_t span =
            (uint32_t)gr_clamp((int32_t)match.key_length, 1, (int32_t)(lower->length - at));
        const bool replace = (match.value.size - 1U) < span;
        for (uint32_t i = 0U; i < (replace ? match.value.size : span); i++) {
            const uint8_t code = text->codes[at + i];
            text->codes[to] = replace ? (uint8_t)(match.value.data[i] | (code & 0x80U)) : code;
            to++;
        }
        changed = changed || replace;
        at += span;
    }
    text->length = to;
    return changed;
}

static void add_words(form_maker *self, const uint8_t *said, uint32_t length) {
    gr_text *labels = &self->labels;
    for (uint32_t at = 0U; at <= length;) {
        const gr_match match =
            gr_language_match(self->language, GR_TABLE_GRAPHEMES, &said[at], length - at);
        if ((match.value.size == 1U) &&
            ((match.value.data[0] - 1U) < self->language->alphabet->grapheme_count)) {
            gr_text_put(labels, match.value.data[0]);
            at += match.key_length;
        } else {
            if ((labels->length > 0U) && (labels->codes[labels->length - 1U] != GR_LABEL_SPACE)) {
                gr_text_put(labels, GR_LABEL_SPACE);
            }
            at++;
        }
    }
}

static void emit(form_maker *self, uint32_t penalty) {
    gr_text *labels = &self->labels;
    bool fresh = (labels->length > 0U) && !labels->overflowed;
    self->too_long = self->too_long || labels->overflowed;
    if (fresh) {
        labels->codes[labels->length - 1U] = GR_LABEL_END;
        uint32_t hash = GR_EMPTY_HASH;
        for (uint32_t i = 0U; i < labels->length; i++) {
            hash = gr_hash(hash, labels->codes[i]);
        }
        for (uint32_t i = 0U; (i < self->form_count) && (i < REMEMBERED_FORMS); i++) {
            fresh = fresh && (self->hashes[i] != hash);
        }
        if (fresh) {
            self->hashes[self->form_count % REMEMBERED_FORMS] = hash;
            self->form_count++;
            self->sink(self->context, labels, penalty);
        }
    }
    gr_text_clear(labels);
}

/* The role of the first word from `start` on. Its linking words go to `link`. */
static gr_role role_at(const form_maker *self, gr_text *said, uint32_t start, gr_bytes *link) {
    uint32_t first = start;
    while ((first < said->length) && !gr_is_letter(said->codes[first])) {
        first++;
    }
    uint32_t end = first;
    while ((end < said->length) && gr_is_letter(said->codes[end])) {
        end++;
    }
    said->codes[said->length] = (uint8_t)GR_TEXT_SPACE;
    const uint8_t after = said->codes[end];
    said->codes[end] = (uint8_t)GR_TEXT_SPACE;
    *link =
        gr_language_match(self->language, GR_TABLE_ROLES, &said->codes[first], (end + 1U) - first)
            .value;
    said->codes[end] = after;
    const uint8_t *role = gr_bytes_take(link, 1U);
    return (role == NULL) ? GR_ROLE_NONE : (gr_role)(*role & 3U);
}

/* Where the main part of a name ends: at a bracket, slash, comma or preposition. */
static uint32_t main_part_end(const form_maker *self, gr_text *said, uint32_t *word_count) {
    gr_bytes link;
    *word_count = 0U;
    for (uint32_t at = 0U; at < said->length; at++) {
        const uint32_t code = said->codes[at];
        if (gr_is_letter(code)) {
            *word_count += ((at == 0U) || !gr_is_letter(said->codes[at - 1U])) ? 1U : 0U;
        } else if ((*word_count > 0U) &&
                   ((code == (uint32_t)GR_TEXT_OPEN) || (code == (uint32_t)GR_TEXT_COMMA) ||
                    ((code == (uint32_t)GR_TEXT_SPACE) && ((at + 1U) < said->length) &&
                     gr_is_letter(said->codes[at + 1U]) &&
                     (role_at(self, said, at, &link) == GR_ROLE_PREPOSITION)))) {
            return at;
        }
    }
    return said->length;
}

/* The name in full, and then turned round, with linking words, or without its qualifier. */
static void emit_arrangements(form_maker *self, gr_text *said, uint32_t penalty) {
    const uint8_t *codes = said->codes;
    add_words(self, codes, said->length);
    self->labels.overflowed = self->labels.overflowed || said->overflowed;
    emit(self, penalty);

    uint32_t word_count = 0U;
    const uint32_t cut = main_part_end(self, said, &word_count);
    if ((cut == said->length) || self->too_long) {
        return;
    }
    gr_bytes link;
    const gr_role role = role_at(self, said, cut, &link);
    if ((codes[cut] == (uint8_t)GR_TEXT_COMMA) && (role == GR_ROLE_NONE)) {
        add_words(self, &codes[cut], said->length - cut);
        add_words(self, codes, cut);
        emit(self, penalty);
        return;
    }
    if (link.size > 0U) {
        add_words(self, codes, cut);
        add_words(self, link.data, link.size);
        add_words(self, &codes[cut], said->length - cut);
        emit(self, penalty + PENALTY_REWORDED);
    }
    if ((word_count > 1U) || (role_at(self, said, 0U, &link) == GR_ROLE_NONE) ||
        (role_at(self, said, 0U, &link) == GR_ROLE_QUALIFIER)) {
        uint32_t resume = (codes[cut] == (uint8_t)GR_TEXT_OPEN) ? cut : said->length;
        while ((resume < said->length) && (codes[resume] != (uint8_t)GR_TEXT_CLOSE)) {
            resume++;
        }
        add_words(self, codes, cut);
        add_words(self, &codes[resume], said->length - resume);
        emit(self, penalty + GR_PENALTY_SHORTENED);
    }
}

static void emit_forms(form_maker *self, const char *utf8, uint32_t size) {
    gr_text written;
    gr_text said;
    decode(self->language, utf8, size, &written);
    for (uint32_t spelling = 0U; spelling < 2U; spelling++) {
        uint32_t reading_count = 1U;
        for (uint32_t reading = 0U; (reading < reading_count) && !self->too_long; reading++) {
            const uint32_t count = gr_read_aloud(self->language, &written, reading, &said);
            reading_count = (reading == 0U) ? count : reading_count;
            emit_arrangements(self, &said, ((spelling + reading) > 0U) ? PENALTY_REWORDED : 0U);
        }
        if ((spelling == 0U) && !respell(self->language, &written, &said)) {
            break;
        }
    }
}

gr_status gr_spoken_forms(const gr_language *language, const gr_name *name, gr_form_sink sink,
                          void *context) {
    if (name->text_size > GR_MAX_NAME_BYTES) {
        return GR_ERROR_TOO_LONG;
    }
    form_maker self;
    self.language = language;
    self.sink = sink;
    self.context = context;
    self.form_count = 0U;
    self.too_long = false;
    gr_text_clear(&self.labels);
    emit_forms(&self, name->text, name->text_size);
    const bool too_long = self.too_long;
    uint32_t start = 0U;
    for (uint32_t at = 0U; (name->spoken_size > 0U) && (at <= name->spoken_size); at++) {
        if ((at == name->spoken_size) || (name->spoken[at] == '|') || (name->spoken[at] == ';')) {
            self.too_long = false;
            emit_forms(&self, &name->spoken[start], at - start);
            start = at + 1U;
        }
    }
    if (self.form_count > 0U) {
        return GR_OK;
    }
    return too_long ? GR_ERROR_TOO_LONG : GR_ERROR_UNSPEAKABLE;
}
