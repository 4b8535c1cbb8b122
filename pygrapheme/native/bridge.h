/* What Python needs beyond the public API: whole-array loops, and single stages for training and
 * tests. No recognition logic lives here. */
#ifndef BRIDGE_H
#define BRIDGE_H

#include "grapheme.h"

/* Writes a patch for each frame of `pcm`, up to `capacity`. Returns how many, or -1. */
int32_t bridge_patches(const void *image, const int16_t *pcm, size_t count, int8_t *patches,
                       int32_t capacity);

/* The log-mel spectrum of the 401 samples at `samples`. */
void bridge_log_mel(gr_recognizer *recognizer, const int16_t *samples, int16_t *log_mel_q8);

/* Writes each spoken form as a penalty byte and its labels. `size` is the room, then the use. */
gr_status bridge_spoken_forms(const void *image, const gr_name *name, uint8_t *forms,
                              uint32_t *size);

/* Runs the scorer alone, over `frames` patches. `logits` is [frame][output row]. */
void bridge_logits(gr_recognizer *recognizer, const int8_t *patches, uint32_t frames,
                   int16_t *logits, int32_t *speech_logits);

/* Runs the search alone, as a whole utterance. `costs` gets the unit costs, [frame][unit]. */
gr_status bridge_search(gr_recognizer *recognizer, const int16_t *logits, uint32_t frames,
                        int16_t *costs);

#define BRIDGE_FEATURES 15

/* Writes the numbers that confidence is judged from, and the tag of the classifier that the method
 * asks for. False if there is no result. */
bool bridge_features(gr_recognizer *recognizer, int32_t *features_q8, char *tag);

/* Row i's text is bytes[starts[i]] up to bytes[starts[i + 1]]. */
typedef struct {
    const char *bytes;
    const uint32_t *starts;
} bridge_column;

typedef struct {
    uint32_t count;
    bridge_column texts;
    bridge_column spoken; /* starts may be NULL */
    const uint32_t *weights;
    uint8_t *left_out; /* gets each row's gr_status */
} bridge_table;

gr_status bridge_builder_init(gr_builder **builder, void *buffer, size_t size,
                              const gr_model *model, bridge_table *table);

/* Up to `steps` steps. */
gr_status bridge_builder_run(gr_builder *builder, uint32_t steps, gr_list *list);

/* Writes the handle, row and cost of each entry, in tree order. Returns how many there are. */
uint32_t bridge_entries(const gr_list *list, uint32_t *entries, uint32_t capacity);

/* The labels of an entry's spoken form, without the last. Returns how many: 250 at most. */
uint32_t bridge_labels(const gr_list *list, uint32_t handle, uint8_t *labels);

#endif
