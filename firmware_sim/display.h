/* Lines for the display: a word, then tab-separated fields. */
#ifndef DISPLAY_H
#define DISPLAY_H

#include <stddef.h>
#include <stdint.h>

/* `text`, if not NULL, is the last field. */
void display_line(const char *kind, const int32_t *numbers, size_t count, const char *text);

#endif
