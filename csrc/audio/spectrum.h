/* One window of samples to log-mel powers. */
#ifndef GR_SPECTRUM_H
#define GR_SPECTRUM_H

#include "audio/frontend.h"

/* log2 of each band's power in the front end's full window, in Q8. */
void gr_log_mel(const gr_frontend *frontend, int16_t *log_mel_q8);

#endif
