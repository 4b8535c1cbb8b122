#include "kernels/plain.h"

#define FFT_TARGET
#define LANES 1U
#define LANES_TYPE int32_t
#define LOAD(pointer) (*(pointer))
#define STORE(pointer, value) (*(pointer) = (value))
#define MULTIPLY_HIGH gr_multiply_high
#include "kernels/butterflies.h"

void gr_plain_fft_stages(int32_t *real, int32_t *imaginary, const int32_t *twiddles_q31) {
    fft_stages(real, imaginary, twiddles_q31);
}

const gr_kernels *gr_plain_kernels(void) {
    static const gr_kernels kernels = {gr_plain_multiply,  gr_plain_depthwise,
                                       gr_plain_narrow,    gr_plain_accumulate,
                                       gr_plain_normalise, gr_plain_fft_stages};
    return &kernels;
}

#ifdef GR_KERNELS_PLAIN
const gr_kernels *gr_native_kernels(void) {
    return gr_plain_kernels();
}
#endif
