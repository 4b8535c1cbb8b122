#include "audio/endpointer.h"

/* Noise hides weak sounds, so a doubtful frame is enough to begin and to go on. Only clear speech
 * counts toward a word. */
#define DOUBTFUL_LOGIT (-GR_NAT / 2)
#define SPEECH_LOGIT 0
#define SHORTEST_WORD_FRAMES 4U

gr_endpointing gr_default_endpointing(void) {
    return (gr_endpointing){5000U, 540U, 10000U};
}

bool gr_endpointer_heard_word(const gr_endpointer *endpointer) {
    return endpointer->speech_frames >= SHORTEST_WORD_FRAMES;
}

void gr_endpointer_step(gr_endpointer *endpointer, int32_t speech_logit, gr_progress *progress) {
    const gr_endpointing *settings = &endpointer->settings;
    const uint32_t now = progress->elapsed_ms;
    if ((progress->phase == GR_WAITING) && (speech_logit > DOUBTFUL_LOGIT)) {
        progress->phase = GR_HEARING;
        progress->speech_start_ms = now - GR_FRAME_MS;
        progress->speech_end_ms = now;
        endpointer->speech_frames = 0U;
    }
    if (progress->phase == GR_HEARING) {
        if (speech_logit > DOUBTFUL_LOGIT) {
            progress->speech_end_ms = now;
            endpointer->speech_frames += (speech_logit > SPEECH_LOGIT) ? 1U : 0U;
        } else if ((now - progress->speech_end_ms) >= settings->silence_ms) {
            progress->phase = gr_endpointer_heard_word(endpointer) ? GR_FINISHED : GR_WAITING;
        }
    }
    if ((progress->phase == GR_HEARING) && (settings->longest_ms > 0U) &&
        ((now - progress->speech_start_ms) >= settings->longest_ms)) {
        progress->phase = GR_CUT_OFF;
    }
    if ((progress->phase == GR_WAITING) && (settings->wait_ms > 0U) && (now >= settings->wait_ms)) {
        progress->phase = GR_NO_SPEECH;
    }
}
