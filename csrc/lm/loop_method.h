/* The grapheme loop as the steps of a method, whose state starts with a gr_loop. */
#ifndef GR_LOOP_METHOD_H
#define GR_LOOP_METHOD_H

#include "decoder.h"
#include "search/grapheme_loop.h"

void gr_loop_method_start(gr_decoder *decoder);
void gr_loop_method_heard(gr_decoder *decoder, gr_text *labels);

#endif
