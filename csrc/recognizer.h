/* The inside of a recogniser. */
#ifndef GR_RECOGNIZER_H
#define GR_RECOGNIZER_H

#include "acoustic/scorer.h"
#include "audio/endpointer.h"
#include "audio/resampler.h"
#include "decoder.h"

struct gr_recognizer {
    uint32_t sample_rate;
    gr_resample resample; /* NULL at 16 kHz */
    gr_resampler resampler;
    gr_frontend frontend;
    int8_t *patches;
    uint32_t patch_count;
    gr_scorer scorer;
    gr_network network; /* if the scorer is one */
    gr_decoder decoder;
    bool has_endpointer;
    gr_endpointer endpointer;
    gr_progress progress;
    uint32_t dropped_samples; /* too few so far to bridge */
};

/* All that happens to a frame after the scorer. */
void gr_search_frame(gr_recognizer *recognizer, const int16_t *logits);

static inline bool gr_is_listening(const gr_recognizer *recognizer) {
    return (recognizer->progress.phase == GR_WAITING) || (recognizer->progress.phase == GR_HEARING);
}

#endif
