/* What the fuzz targets share. Every block comes from malloc at its exact size, so that the address
 * sanitizer sees any step outside it. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdlib.h>
#include <string.h>

#include "grapheme.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Call it first. It frees the blocks of the last input, and seeds fuzz_below from this one. */
void fuzz_begin(const uint8_t *data, size_t size);

uint32_t fuzz_below(uint32_t limit);

void *fuzz_memory(size_t size);

/* A copy of the input, with its header's size and checksum made right. */
const void *fuzz_image(const uint8_t *data, size_t size);

/* The German model with a tiny network; and 150 towns with weights, ids and groups. */
const gr_model *fuzz_model(void);
const gr_list *fuzz_list(void);

/* With a small random config, and fuzz_list in use if the model's alphabet agrees. */
gr_recognizer *fuzz_recognizer(const gr_model *model);

/* Feeds made-up network outputs that say `text` (a to z and spaces, with random slips), or random
 * graphemes if it is NULL. Start the utterance before, and finish it after. */
void fuzz_feed_text(gr_recognizer *recognizer, const char *text);

/* A whole utterance of that, with a look at the partial results. */
void fuzz_say(gr_recognizer *recognizer, const char *text);

/* Feeds noise, full-scale square waves, DC or silence. */
void fuzz_feed_audio(gr_recognizer *recognizer, uint32_t samples);

/* Reads the decision, the chain, and all about each result, which is from one of `lists`. */
void fuzz_read_results(gr_recognizer *recognizer, const gr_list *lists);

void fuzz_read_result(const gr_list *list, const gr_result *result);
void fuzz_read_string(gr_string string);

#endif
