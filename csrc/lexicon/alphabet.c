#include "lexicon/alphabet.h"

const gr_alphabet *gr_alphabet_of(const void *image) {
    gr_bytes section = gr_image_section(image, GR_TAG('A', 'L', 'P', 'H'));
    const gr_alphabet *alphabet = gr_bytes_take(&section, sizeof *alphabet);
    return ((alphabet != NULL) && ((alphabet->grapheme_count - 1U) < GR_MAX_GRAPHEMES)) ? alphabet
                                                                                        : NULL;
}

bool gr_alphabets_agree(const gr_alphabet *a, const gr_alphabet *b) {
    bool agree = a->grapheme_count == b->grapheme_count;
    for (size_t label = 1U; agree && (label <= a->grapheme_count); label++) {
        for (size_t i = 0U; i < GR_GRAPHEME_BYTES; i++) {
            agree = agree && (a->spellings[label][GR_CASE_LOWER][i] ==
                              b->spellings[label][GR_CASE_LOWER][i]);
        }
    }
    return agree;
}

gr_status gr_labels_write(const gr_alphabet *alphabet, gr_bytes labels, char *text,
                          size_t capacity) {
    size_t at = 0U;
    gr_status status = GR_OK;
    for (size_t i = 0U; (i < labels.size) && (status == GR_OK); i++) {
        const uint32_t label = labels.data[i] & GR_LABEL_END;
        const char *spelling =
            (label == GR_LABEL_SPACE) ? " " : alphabet->spellings[label][GR_CASE_LOWER];
        size_t size = 0U;
        while ((size < GR_GRAPHEME_BYTES) && (spelling[size] != '\0')) {
            size++;
        }
        if ((at + size) < capacity) {
            (void)memcpy(&text[at], spelling, size);
            at += size;
        } else {
            status = GR_ERROR_MEMORY;
        }
    }
    text[at] = '\0';
    return status;
}
