/* One utterance's way from PCM to names. */
#include "recognizer.h"

#define RESAMPLED_BLOCK 160U
#define MOST_BRIDGED_HOPS 12U

gr_status gr_start(gr_recognizer *recognizer, const gr_endpointing *endpointing) {
    if (recognizer == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    if (recognizer->decoder.method == NULL) {
        return GR_ERROR_ORDER;
    }
    recognizer->has_endpointer = endpointing != NULL;
    if (endpointing != NULL) {
        recognizer->endpointer = (gr_endpointer){*endpointing, 0U};
    }
    recognizer->progress =
        (gr_progress){(endpointing != NULL) ? GR_WAITING : GR_HEARING, 0, 0, 0, 0};
    recognizer->patch_count = 0U;
    recognizer->dropped_samples = 0U;
    (void)memset(&recognizer->resampler, 0, sizeof recognizer->resampler);
    gr_frontend_reset(&recognizer->frontend);
    /* To the Gaussians, noise that starts out of silence would sound like speech. */
    if ((endpointing == NULL) && (recognizer->scorer.network != NULL)) {
        gr_frontend_lead_in(&recognizer->frontend);
    }
    gr_scorer_reset(&recognizer->scorer);
    gr_decoder_start(&recognizer->decoder);
    return GR_OK;
}

void gr_search_frame(gr_recognizer *recognizer, const int16_t *logits) {
    gr_units_score(&recognizer->decoder.units, logits, &recognizer->decoder.costs);
    gr_decoder_frame(&recognizer->decoder);
}

static void search_frames(gr_recognizer *self, uint32_t count) {
    for (size_t frame = 0U; frame < count; frame++) {
        gr_search_frame(self, &self->scorer.logits[frame * self->scorer.rows]);
    }
}

/* Searches the frames that the scorer still holds back. */
static void drain(gr_recognizer *self) {
    for (uint32_t i = 0U; i < self->scorer.delay; i++) {
        search_frames(self, gr_scorer_step(&self->scorer, self->patches, 0U));
    }
}

static void step(gr_recognizer *self) {
    gr_progress *progress = &self->progress;
    const uint32_t ready = gr_scorer_step(&self->scorer, self->patches, self->patch_count);
    for (size_t frame = 0U; frame < self->patch_count; frame++) {
        const gr_phase before = progress->phase;
        progress->elapsed_ms += GR_FRAME_MS;
        if (self->has_endpointer) {
            gr_endpointer_step(&self->endpointer, self->scorer.speech_logits[frame], progress);
        }
        if ((before == GR_WAITING) && (progress->phase == GR_HEARING)) {
            gr_decoder_start(&self->decoder);
        }
    }
    self->patch_count = 0U;
    if ((progress->phase == GR_WAITING) || (progress->phase == GR_NO_SPEECH)) {
        return;
    }
    search_frames(self, ready);
    if (progress->phase != GR_HEARING) {
        /* After the usual silence, all that the scorer holds back is silent too. */
        const uint32_t held_ms = self->scorer.delay * GR_PAIR * GR_FRAME_MS;
        if ((progress->elapsed_ms - progress->speech_end_ms) < (held_ms + (2U * GR_FRAME_MS))) {
            drain(self);
        }
        gr_decoder_finish(&self->decoder);
    }
}

static void take_patch(gr_recognizer *self, bool at_end) {
    int8_t *patch = &self->patches[(size_t)self->patch_count * GR_PATCH_SIZE];
    self->patch_count += gr_frontend_take(&self->frontend, at_end, patch) ? 1U : 0U;
    if ((self->patch_count == GR_PAIR) || (at_end && (self->patch_count > 0U))) {
        step(self);
    }
}

static gr_status check_listening(const gr_recognizer *recognizer) {
    if (recognizer == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    return gr_is_listening(recognizer) ? GR_OK : GR_ERROR_ORDER;
}

gr_status gr_feed(gr_recognizer *recognizer, const int16_t *pcm, size_t count, size_t *taken) {
    const gr_status status =
        ((pcm == NULL) && (count > 0U)) ? GR_ERROR_ARGUMENT : check_listening(recognizer);
    size_t at = 0U;
    while ((status == GR_OK) && (at < count) && gr_is_listening(recognizer)) {
        gr_frontend *frontend = &recognizer->frontend;
        if (recognizer->resample == NULL) {
            at += gr_frontend_feed(frontend, &pcm[at], count - at);
        } else {
            int16_t block[RESAMPLED_BLOCK + 1U];
            const size_t wanted = gr_frontend_wanted(frontend);
            const size_t made =
                recognizer->resample(&recognizer->resampler, pcm, count, &at, block,
                                     (wanted < RESAMPLED_BLOCK) ? wanted : RESAMPLED_BLOCK);
            (void)gr_frontend_feed(frontend, block, made);
        }
        take_patch(recognizer, false);
    }
    if (taken != NULL) {
        *taken = at;
    }
    return status;
}

gr_status gr_report_dropped(gr_recognizer *recognizer, uint32_t count) {
    const gr_status status = check_listening(recognizer);
    if (status == GR_OK) {
        const uint32_t hop = recognizer->sample_rate / 100U;
        const uint32_t rest = recognizer->dropped_samples + (count % hop);
        const uint32_t hops = (count / hop) + (rest / hop);
        recognizer->dropped_samples = rest % hop;
        recognizer->progress.dropped_ms += 10U * hops;
        for (uint32_t i = 0U; (i < hops) && (i < MOST_BRIDGED_HOPS) && gr_is_listening(recognizer);
             i++) {
            gr_frontend_repeat(&recognizer->frontend);
            take_patch(recognizer, false);
        }
    }
    return status;
}

gr_status gr_finish(gr_recognizer *recognizer) {
    if ((recognizer == NULL) || (recognizer->progress.phase == GR_IDLE)) {
        return check_listening(recognizer);
    }
    if (gr_is_listening(recognizer)) {
        take_patch(recognizer, true);
    }
    if (gr_is_listening(recognizer) && recognizer->has_endpointer &&
        !gr_endpointer_heard_word(&recognizer->endpointer)) {
        recognizer->progress.phase = GR_NO_SPEECH;
    } else if (recognizer->progress.phase == GR_HEARING) {
        drain(recognizer);
        gr_decoder_finish(&recognizer->decoder);
        recognizer->progress.phase = GR_FINISHED;
    }
    return GR_OK;
}

void gr_cancel(gr_recognizer *recognizer) {
    if (recognizer != NULL) {
        recognizer->progress.phase = GR_IDLE;
    }
}

gr_progress gr_progress_of(const gr_recognizer *recognizer) {
    return (recognizer != NULL) ? recognizer->progress : (gr_progress){GR_IDLE, 0, 0, 0, 0};
}
