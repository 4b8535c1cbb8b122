/* The ALPH section: how graphemes are written, and the fragments that shorten a tree. */
#ifndef GR_ALPHABET_H
#define GR_ALPHABET_H

#include "base/image.h"

/* Labels, in spoken forms and in the tree. Graphemes are 1 to GR_MAX_GRAPHEMES. */
#define GR_LABEL_SPACE 0U
#define GR_MAX_GRAPHEMES 62U
#define GR_LABEL_END 63U

#define GR_FIRST_FRAGMENT 64U
#define GR_FRAGMENT_COUNT 191U
#define GR_FRAGMENT_LABELS 8U
#define GR_NO_LABEL 255U /* fills a fragment up */

typedef enum { GR_CASE_TITLE, GR_CASE_LOWER, GR_CASE_UPPER, GR_CASE_COUNT } gr_case;

#define GR_GRAPHEME_BYTES 4U

typedef struct {
    uint32_t grapheme_count;
    char spellings[GR_MAX_GRAPHEMES + 2U][GR_CASE_COUNT][GR_GRAPHEME_BYTES]; /* UTF-8, by label */
    uint8_t fragments[GR_FRAGMENT_COUNT][GR_FRAGMENT_LABELS];
} gr_alphabet;

/* The alphabet of a checked model or list image, or NULL if it is missing or unsound. */
const gr_alphabet *gr_alphabet_of(const void *image);

/* Whether labels mean the same in both. Their fragments may differ. */
bool gr_alphabets_agree(const gr_alphabet *a, const gr_alphabet *b);

/* Writes labels as lower-case UTF-8, with a terminating zero. If they do not fit, it writes those
 * that do, and returns GR_ERROR_MEMORY. `capacity` is at least 1. */
gr_status gr_labels_write(const gr_alphabet *alphabet, gr_bytes labels, char *text,
                          size_t capacity);

#endif
