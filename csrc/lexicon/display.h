/* A written name is stored as its difference from the spoken form's labels: mostly a style, which
 * gives each word's case and separator, and otherwise a short script. */
#ifndef GR_DISPLAY_H
#define GR_DISPLAY_H

#include "lexicon/tree.h"

/* Writes what follows an entry's row and cost to `code`: at most GR_MAX_NAME_BYTES + 4 bytes. */
void gr_display_encode(const gr_alphabet *alphabet, const gr_text *labels, gr_bytes written,
                       gr_text *code);

/* `written` overflows if the entry is damaged. */
void gr_display_decode(const gr_alphabet *alphabet, const gr_text *labels, const gr_entry *entry,
                       gr_text *written);

#endif
