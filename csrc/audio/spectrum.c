#include "audio/spectrum.h"

/* Each of the four FFT stages grows values by at most 4, so 21 bits cannot overflow, whatever the
 * twiddles are. */
#define INPUT_BITS 21
#define POWER_SHIFT 10

/* Packs even and odd samples as complex points. Returns how far they were shifted left. */
static int32_t load_window(const int16_t *restrict window_q14, const int16_t *restrict samples,
                           int32_t *restrict real, int32_t *restrict imaginary) {
    const size_t points = GR_WINDOW / 2;
    uint32_t bits = 0U;
    for (size_t i = 0U; i < points; i++) {
        /* A plain difference as pre-emphasis removes any DC offset exactly. */
        real[i] = (samples[(2U * i) + 1U] - samples[2U * i]) * window_q14[2U * i];
        imaginary[i] =
            (samples[(2U * i) + 2U] - samples[(2U * i) + 1U]) * window_q14[(2U * i) + 1U];
        bits |=
            (uint32_t)(real[i] ^ (real[i] >> 31)) | (uint32_t)(imaginary[i] ^ (imaginary[i] >> 31));
    }
    const int32_t shift = gr_max(gr_bit_length(bits) - INPUT_BITS, 0);
    for (size_t i = 0U; i < points; i++) {
        real[i] >>= shift;
        imaginary[i] >>= shift;
    }
    (void)memset(&real[points], 0, (GR_FFT_POINTS - points) * sizeof *real);
    (void)memset(&imaginary[points], 0, (GR_FFT_POINTS - points) * sizeof *imaginary);
    return -shift;
}

/* The stage with no twiddles. The result is 1/8 of the transform, in digit-reversed order. */
static void last_stage(int32_t *restrict re, int32_t *restrict im) {
    for (size_t at = 0U; at < GR_FFT_POINTS; at += 4U) {
        const int32_t even_sum_re = re[at] + re[at + 2U];
        const int32_t even_sum_im = im[at] + im[at + 2U];
        const int32_t even_gap_re = re[at] - re[at + 2U];
        const int32_t even_gap_im = im[at] - im[at + 2U];
        const int32_t odd_sum_re = re[at + 1U] + re[at + 3U];
        const int32_t odd_sum_im = im[at + 1U] + im[at + 3U];
        const int32_t odd_gap_re = re[at + 1U] - re[at + 3U];
        const int32_t odd_gap_im = im[at + 1U] - im[at + 3U];
        re[at] = even_sum_re + odd_sum_re;
        im[at] = even_sum_im + odd_sum_im;
        re[at + 1U] = even_gap_re + odd_gap_im;
        im[at + 1U] = even_gap_im - odd_gap_re;
        re[at + 2U] = even_sum_re - odd_sum_re;
        im[at + 2U] = even_sum_im - odd_sum_im;
        re[at + 3U] = even_gap_re - odd_gap_im;
        im[at + 3U] = even_gap_im + odd_gap_re;
    }
}

static inline uint64_t power_of(int32_t re, int32_t im) {
    return (uint64_t)(((int64_t)re * re) + ((int64_t)im * im)) >> POWER_SHIFT;
}

/* Untangles the packed transform into the powers of the real one's bins 1 to 255. */
static void bin_powers(const gr_frontend_tables *tables, gr_frontend_scratch *scratch) {
    const int32_t *re = scratch->real;
    const int32_t *im = scratch->imaginary;
    const size_t half = GR_FFT_POINTS / 2;
    for (size_t bin = 1U; bin < half; bin++) {
        const uint32_t low = tables->digit_reversal[bin];
        const uint32_t high = tables->digit_reversal[GR_FFT_POINTS - bin];
        const int32_t even_re = (re[low] + re[high]) >> 1;
        const int32_t even_im = (im[low] - im[high]) >> 1;
        const int32_t x = im[low] + im[high];
        const int32_t y = re[high] - re[low];
        const int32_t cos_q31 = tables->split_cos_q31[bin];
        const int32_t sin_q31 = tables->split_sin_q31[bin];
        const int32_t odd_re = gr_multiply_high(x, cos_q31) + gr_multiply_high(y, sin_q31);
        const int32_t odd_im = gr_multiply_high(y, cos_q31) - gr_multiply_high(x, sin_q31);
        scratch->power[bin] = power_of(even_re + odd_re, even_im + odd_im);
        scratch->power[GR_FFT_POINTS - bin] = power_of(even_re - odd_re, even_im - odd_im);
    }
    const uint32_t middle = tables->digit_reversal[half];
    scratch->power[half] = power_of(re[middle], im[middle]);
}

void gr_log_mel(const gr_frontend *frontend, int16_t *log_mel_q8) {
    const gr_frontend_tables *tables = frontend->tables;
    gr_frontend_scratch *scratch = frontend->scratch;
    const int32_t shift =
        load_window(tables->window_q14, frontend->samples, scratch->real, scratch->imaginary);
    frontend->kernels->fft_stages(scratch->real, scratch->imaginary, tables->stage_twiddles_q31);
    last_stage(scratch->real, scratch->imaginary);
    bin_powers(tables, scratch);

    /* Undoes the window's Q14, the shift, the transform's 1/8, POWER_SHIFT and the weights' Q12. */
    const int32_t scale_q8 = ((2 * (3 - 14 - shift)) + POWER_SHIFT - 12) * 256;
    uint64_t rising_before = 0U;
    for (size_t edge = 0U; edge <= GR_BANDS; edge++) {
        uint64_t total = 0U;
        uint64_t rising = 0U;
        for (size_t bin = tables->band_edges[edge]; bin < tables->band_edges[edge + 1U]; bin++) {
            total += scratch->power[bin];
            rising += scratch->power[bin] * tables->rising_weight_q12[bin];
        }
        if (edge > 0U) {
            const uint64_t band = rising_before + ((total << 12) - rising);
            log_mel_q8[edge - 1U] = (int16_t)(gr_log2_q8(band) + scale_q8);
        }
        rising_before = rising;
    }
}
