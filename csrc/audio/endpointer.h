/* Finds the start and the end of an utterance from the scorer's speech logits. Those come well
 * before the unit scores of the same frame, so the search loses nothing by waiting for a start. */
#ifndef GR_ENDPOINTER_H
#define GR_ENDPOINTER_H

#include "base/fixed.h"
#include "grapheme.h"

#define GR_FRAME_MS 30U

typedef struct {
    gr_endpointing settings;
    uint32_t speech_frames;
} gr_endpointer;

/* Takes the frame that ends at progress->elapsed_ms, and updates the phase and the speech times.
 * After a sound too short for a word, the phase goes back to GR_WAITING. */
void gr_endpointer_step(gr_endpointer *endpointer, int32_t speech_logit, gr_progress *progress);

/* Whether the speech since the last start is long enough for a word. */
bool gr_endpointer_heard_word(const gr_endpointer *endpointer);

#endif
