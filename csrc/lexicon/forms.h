/* The spoken forms of a written name, as labels. */
#ifndef GR_FORMS_H
#define GR_FORMS_H

#include "lexicon/language.h"

/* Priors and penalties in a list count in 1/16 of a nat. */
#define GR_LIST_NAT 16U
#define GR_PRIOR_SCALE (GR_NAT / (int32_t)GR_LIST_NAT)

/* Of a form that leaves part of the name out. All other penalties are smaller. */
#define GR_PENALTY_SHORTENED (2U * GR_LIST_NAT)

/* `labels` are graphemes, with GR_LABEL_SPACE between words and GR_LABEL_END last. */
typedef void (*gr_form_sink)(void *context, const gr_text *labels, uint32_t penalty);

/* Gives each distinct form of the name to `sink`, the full and plain one first. Fails with
 * GR_ERROR_TOO_LONG or GR_ERROR_UNSPEAKABLE, and then has given none. */
gr_status gr_spoken_forms(const gr_language *language, const gr_name *name, gr_form_sink sink,
                          void *context);

#endif
