/* Decides whether an answer is a command or a name. */
#ifndef GR_UNDERSTANDING_H
#define GR_UNDERSTANDING_H

#include "decide/confidence.h"
#include "dialog/strategy.h"

#define GR_COMMAND_LIST 1U /* beside the field's list */

/* Hands the finished utterance, whose claim this is, to the strategy. */
void gr_understand(gr_strategy *strategy, gr_recognizer *recognizer, const gr_claim *claim);

#endif
