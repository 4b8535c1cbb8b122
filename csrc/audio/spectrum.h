/* One window of samples to log-mel powers. */
#ifndef GR_SPECTRUM_H
#define GR_SPECTRUM_H

#include "audio/frontend.h"

/* `samples` has GR_WINDOW + 1 values. The result is log2 of each band's power, in Q8. */
void gr_log_mel(const gr_frontend_tables *tables, const int16_t *samples,
                gr_frontend_scratch *scratch, int16_t *log_mel_q8);

#endif
