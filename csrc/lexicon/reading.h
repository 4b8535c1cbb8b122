/* Reads written text aloud: abbreviations, initials, acronyms and numbers become words. */
#ifndef GR_READING_H
#define GR_READING_H

#include "lexicon/language.h"

#define GR_MAX_READINGS 3U

/* Writes reading number `choice` of `written` to `said`: lower-case letters, spaces, hyphens,
 * commas and brackets. Returns how many readings the text has. */
uint32_t gr_read_aloud(const gr_language *language, const gr_text *written, uint32_t choice,
                       gr_text *said);

#endif
