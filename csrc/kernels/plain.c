#include "kernels/plain.h"

const gr_kernels *gr_plain_kernels(void) {
    static const gr_kernels kernels = {gr_plain_multiply, gr_plain_depthwise, gr_plain_narrow,
                                       gr_plain_accumulate, gr_plain_normalise};
    return &kernels;
}

#ifdef GR_KERNELS_PLAIN
const gr_kernels *gr_native_kernels(void) {
    return gr_plain_kernels();
}
#endif
