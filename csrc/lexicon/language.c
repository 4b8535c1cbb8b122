#include "lexicon/language.h"

/* Whether each first byte's entries fill their range exactly. */
static bool entries_are_sound(const uint16_t *starts, uint32_t first_bytes,
                              const uint8_t *entries) {
    uint32_t at = 0U;
    for (uint32_t first = 0U; first < first_bytes; first++) {
        const uint32_t end = starts[first + 1U];
        if ((starts[first] != at) || (end > starts[first_bytes])) {
            return false;
        }
        while (((at + 2U) < end) && (entries[at] != 0U)) {
            at += 2U + entries[at] + entries[at + 1U];
        }
        if (at != end) {
            return false;
        }
    }
    return true;
}

gr_status gr_language_open(gr_language *language, const void *image) {
    gr_bytes rest = gr_image_section(image, GR_TAG('R', 'U', 'L', 'E'));
    language->alphabet = gr_alphabet_of(image);
    for (size_t table = 0U; table < (size_t)GR_TABLE_COUNT; table++) {
        const uint16_t *count = gr_bytes_take(&rest, 2U);
        const uint32_t first_bytes = (count == NULL) ? 0U : *count;
        const uint16_t *starts = gr_bytes_take(&rest, 2U * (first_bytes + 1U));
        if (starts == NULL) {
            return GR_ERROR_DAMAGED;
        }
        const uint8_t *entries = gr_bytes_take(&rest, (starts[first_bytes] + 1U) & ~1U);
        if ((entries == NULL) || !entries_are_sound(starts, first_bytes, entries)) {
            return GR_ERROR_DAMAGED;
        }
        language->tables[table].first_bytes = first_bytes;
        language->tables[table].starts = starts;
        language->tables[table].entries = entries;
    }
    return (language->alphabet == NULL) ? GR_ERROR_DAMAGED : GR_OK;
}

gr_match gr_language_match(const gr_language *language, gr_table table, const uint8_t *text,
                           uint32_t length) {
    if ((length > 0U) && (text[0] < language->tables[table].first_bytes)) {
        const uint16_t *starts = language->tables[table].starts;
        const uint8_t *entry = &language->tables[table].entries[starts[text[0]]];
        const uint8_t *end = &language->tables[table].entries[starts[text[0] + 1U]];
        for (; entry < end; entry = &entry[2U + entry[0] + entry[1]]) {
            const uint32_t key_length = entry[0];
            if (key_length <= length) {
                uint32_t same = 1U;
                while ((same < key_length) && (entry[2U + same] == text[same])) {
                    same++;
                }
                if (same == key_length) {
                    return (gr_match){key_length, {&entry[2U + key_length], entry[1]}};
                }
            }
        }
    }
    return (gr_match){0U, {NULL, 0U}};
}
