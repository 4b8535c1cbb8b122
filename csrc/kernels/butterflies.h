/* The FFT's butterflies, written once for any vector width. It defines fft_stages. First define:
 *   FFT_TARGET   attributes for its functions, if any
 *   LANES_TYPE   int32_t, or a vector of LANES of them, four at most
 *   LOAD(pointer), STORE(pointer, value) and MULTIPLY_HIGH(a, b) for that type
 */
FFT_TARGET static GR_INLINE void butterflies(int32_t *restrict real, int32_t *restrict imaginary,
                                             const int32_t *restrict twiddles_q31, size_t span) {
    for (size_t group = 0U; group < GR_FFT_POINTS; group += 4U * span) {
        const int32_t *twiddles = twiddles_q31;
        for (size_t at = group; at < (group + span); at += LANES) {
            int32_t *re = &real[at];
            int32_t *im = &imaginary[at];
            const LANES_TYPE even_sum_re = LOAD(re) + LOAD(&re[2U * span]);
            const LANES_TYPE even_gap_re = LOAD(re) - LOAD(&re[2U * span]);
            const LANES_TYPE odd_sum_re = LOAD(&re[span]) + LOAD(&re[3U * span]);
            const LANES_TYPE odd_gap_re = LOAD(&re[span]) - LOAD(&re[3U * span]);
            const LANES_TYPE even_sum_im = LOAD(im) + LOAD(&im[2U * span]);
            const LANES_TYPE even_gap_im = LOAD(im) - LOAD(&im[2U * span]);
            const LANES_TYPE odd_sum_im = LOAD(&im[span]) + LOAD(&im[3U * span]);
            const LANES_TYPE odd_gap_im = LOAD(&im[span]) - LOAD(&im[3U * span]);
            const LANES_TYPE x[3] = {even_gap_re + odd_gap_im, even_sum_re - odd_sum_re,
                                     even_gap_re - odd_gap_im};
            const LANES_TYPE y[3] = {even_gap_im - odd_gap_re, even_sum_im - odd_sum_im,
                                     even_gap_im + odd_gap_re};
            STORE(re, (even_sum_re + odd_sum_re) >> 1);
            STORE(im, (even_sum_im + odd_sum_im) >> 1);
            GR_UNROLL
            for (size_t i = 0U; i < 3U; i++) {
                const LANES_TYPE cosine = LOAD(&twiddles[2U * i * span]);
                const LANES_TYPE sine = LOAD(&twiddles[((2U * i) + 1U) * span]);
                STORE(&re[(i + 1U) * span],
                      MULTIPLY_HIGH(x[i], cosine) + MULTIPLY_HIGH(y[i], sine));
                STORE(&im[(i + 1U) * span],
                      MULTIPLY_HIGH(y[i], cosine) - MULTIPLY_HIGH(x[i], sine));
            }
            twiddles = &twiddles[LANES];
        }
    }
}

/* With constant spans, all offsets go into the load and store instructions. */
FFT_TARGET static void fft_stages(int32_t *real, int32_t *imaginary, const int32_t *twiddles_q31) {
    butterflies(real, imaginary, twiddles_q31, 64U);
    butterflies(real, imaginary, &twiddles_q31[384], 16U);
    butterflies(real, imaginary, &twiddles_q31[480], 4U);
}
