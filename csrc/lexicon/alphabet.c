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
