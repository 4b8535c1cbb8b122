/* 16 kHz PCM to level-normalised log-mel patches, one patch for each 30 ms frame. */
#ifndef GR_FRONTEND_H
#define GR_FRONTEND_H

#include "base/image.h"
#include "kernels/kernels.h"

#define GR_WINDOW 400 /* samples in a spectrum */
#define GR_LEAD_IN 280U
#define GR_BANDS 38
#define GR_SPECTRA_PER_FRAME 3
#define GR_PATCH_SPECTRA 8
#define GR_PATCH_SIZE (GR_BANDS * GR_PATCH_SPECTRA)

/* A patch value is 1/8 of a doubling in power, and the running level maps to this value. */
#define GR_VALUE_AT_LEVEL 64

/* The model's FRNT section. */
typedef struct {
    /* For the radix-4 stages of 64, 16 and 4 butterflies: cos and sin of w, 2w and 3w. */
    int32_t stage_twiddles_q31[6 * (64 + 16 + 4)];
    int32_t split_cos_q31[GR_FFT_POINTS / 2];
    int32_t split_sin_q31[GR_FFT_POINTS / 2];
    int16_t window_q14[GR_WINDOW];
    uint16_t rising_weight_q12[GR_FFT_POINTS]; /* of a bin in the band that peaks above it */
    uint8_t digit_reversal[GR_FFT_POINTS];
    uint8_t band_edges[GR_BANDS + 2];
    uint16_t hop;
    uint16_t level_bands; /* the level is the loudest of this many low bands */
    int16_t level_decay_q8;
    int16_t level_floor_q8;
} gr_frontend_tables;

/* Needed only during a call, so that the other stages can use the same memory. */
typedef struct {
    int32_t real[GR_FFT_POINTS];
    int32_t imaginary[GR_FFT_POINTS];
    uint64_t power[GR_FFT_POINTS];
} gr_frontend_scratch;

typedef struct {
    const gr_frontend_tables *tables;
    const gr_kernels *kernels;
    gr_frontend_scratch *scratch;
    int16_t samples[GR_WINDOW + 1]; /* one before the window, for pre-emphasis */
    uint32_t sample_count;
    int16_t log_mel_q8[GR_PATCH_SPECTRA][GR_BANDS]; /* a ring of log2 powers */
    uint32_t newest;
    uint32_t pending_spectra;
    int32_t level_q8;
    uint32_t lead_in; /* how often the first sample counts, besides itself */
    bool started;
} gr_frontend;

/* The tables in a model image, or NULL if they are missing or unsound. */
const gr_frontend_tables *gr_frontend_tables_of(const void *image);

void gr_frontend_reset(gr_frontend *frontend);

/* After a reset: a little silence goes before the audio, which may begin right on the word. */
static inline void gr_frontend_lead_in(gr_frontend *frontend) {
    frontend->lead_in = GR_LEAD_IN;
}

/* Takes samples until a frame is complete or none are left. Returns how many it took. */
size_t gr_frontend_feed(gr_frontend *frontend, const int16_t *pcm, size_t count);

/* How many more samples complete the frame. */
size_t gr_frontend_wanted(const gr_frontend *frontend);

/* Stands in for one hop of lost audio by repeating the last spectrum. */
void gr_frontend_repeat(gr_frontend *frontend);

/* Writes the patch ([band][spectrum]) of a complete frame, if there is one. At the end of the
 * audio, a frame that has begun counts as complete. */
bool gr_frontend_take(gr_frontend *frontend, bool at_end, int8_t *patch);

#endif
