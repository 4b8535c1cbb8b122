/* The state of the two passes, and the step between them. */
#ifndef GR_TWO_PASS_H
#define GR_TWO_PASS_H

#include "grapheme/two_pass.h"
#include "match/distance.h"
#include "match/first_layer.h"
#include "phrases/phrase_method.h"

/* So many of the first pass's own best names join the short list in the second. */
#define GR_KEPT_NAMES 50U

typedef struct {
    gr_phrases phrases; /* first, as gr_phrases_claim wants it */
    gr_recognizer *recognizer;
    gr_two_pass_settings settings;
    /* What unknown words cost as the slot was bound, for the second pass. */
    int32_t own_unknown_cost;
    int32_t own_grapheme_cost;
    gr_first_layer first_layer;
    gr_distance distance; /* in the memory of the graph's traces, which rest between the passes */
    gr_result *short_list;
    uint32_t short_count;
    uint32_t *handles; /* the second pass's mask */
    uint32_t handle_count;
} gr_two_pass;

/* Reads the first pass's results, which are then gone, and fills `short_list` and `handles`. False,
 * with the results untouched, if the phrase is plainly one without the slot. */
bool gr_select_short_list(gr_two_pass *self, gr_decoder *decoder, const gr_lattice_reader *lattice);

#endif
