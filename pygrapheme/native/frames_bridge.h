/* An utterance's costs, kept so that they can be searched again. A frame is a row of them: by unit,
 * then gr_costs' two arrays by grapheme. */
#ifndef FRAMES_BRIDGE_H
#define FRAMES_BRIDGE_H

#include "grapheme.h"

uint32_t bridge_frame_size(const gr_recognizer *recognizer);

/* Scores push-to-talk audio, with no search. Returns how many frames it wrote. */
uint32_t bridge_record(gr_recognizer *recognizer, const int16_t *pcm, size_t count, int16_t *frames,
                       uint32_t capacity);

/* Decodes frames as a whole utterance. `cutoffs` gets the cost from which on paths were dropped. */
gr_status bridge_replay(gr_recognizer *recognizer, const int16_t *frames, uint32_t count,
                        int32_t *cutoffs);

/* The best path through one spoken form, whose labels end with GR_LABEL_END. `said` gets, for each
 * frame, how many labels the path has passed, and `costs` its cost so far. False if there are too
 * few frames. The recogniser has no results afterwards. */
bool bridge_align(gr_recognizer *recognizer, const int16_t *frames, uint32_t count,
                  const uint8_t *labels, uint32_t length, int32_t *said, int32_t *costs);

#endif
