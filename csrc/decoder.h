/* The half of a recogniser that follows the scorer: unit costs in, results out. */
#ifndef GR_DECODER_H
#define GR_DECODER_H

#include "decide/confidence.h"

typedef struct gr_decoder gr_decoder;

/* One way from unit costs to results. Each has a gr_use_ function that selects it, so a firmware
 * holds only the methods that it calls. `decoder->state` is the method's own memory. */
typedef struct {
    void (*start)(gr_decoder *decoder);
    void (*frame)(gr_decoder *decoder);  /* `costs` hold the frame */
    void (*finish)(gr_decoder *decoder); /* the audio has ended */
    /* Fills in a zeroed claim, partial or final. It is not asked twice between two frames. If NULL,
     * there are no results. */
    void (*claim)(gr_decoder *decoder, gr_claim *claim);
    /* Writes the method's own chain of labels. If NULL, the free loop's chain serves. */
    void (*heard)(gr_decoder *decoder, gr_text *labels);
} gr_method;

/* Sees each frame's costs before the method does, and may rewrite them. It is the first member of
 * its own state. */
typedef struct gr_filter {
    void (*start)(struct gr_filter *filter);
    void (*frame)(struct gr_filter *filter, gr_costs *costs);
} gr_filter;

struct gr_decoder {
    const void *image;
    const gr_alphabet *alphabet;
    gr_units units;
    gr_costs costs;
    gr_name_graph names; /* as gr_use_lists and gr_prefer_group left them */
    gr_viterbi search;
    gr_evidence evidence;
    const gr_method *method; /* NULL until there is something to search */
    void *state;
    gr_filter *filter; /* or NULL */
    gr_claim claim;
    bool has_claim;
    bool has_ended; /* the audio has */
};

/* Takes its memory from the arena; with one that only counts, this just checks the image. */
gr_status gr_decoder_init(gr_decoder *decoder, const void *image, const gr_config *config,
                          gr_arena *arena);

void gr_decoder_start(gr_decoder *decoder);
void gr_decoder_frame(gr_decoder *decoder); /* after `costs` have been filled */
void gr_decoder_finish(gr_decoder *decoder);
const gr_claim *gr_decoder_claim(gr_decoder *decoder);
void gr_decoder_heard(gr_decoder *decoder, gr_text *labels);

/* `frame` and `finish` of a method that is one graph. */
void gr_decoder_step_search(gr_decoder *decoder);
void gr_decoder_complete_search(gr_decoder *decoder);

/* For a step at which a method has no work. */
void gr_decoder_rest(gr_decoder *decoder);

/* Completes a claim whose results are entries of `names`. */
void gr_decoder_claim_names(const gr_decoder *decoder, gr_ranking best, gr_claim *claim);

/* The search of the lists' trees. */
const gr_method *gr_tree_method(void);

/* For the gr_use_ functions. It checks that settings may change now, and drops the last results;
 * then the caller may set `method` and `state`. Returns NULL and a status if not. */
gr_decoder *gr_begin_change(gr_recognizer *recognizer, bool arguments_are_sound, gr_status *status);

/* The same for a method with memory of its own, of which it needs `needed` bytes. That is 0 if its
 * arguments are unsound. */
gr_decoder *gr_begin_method(gr_recognizer *recognizer, const void *memory, size_t size,
                            size_t needed, gr_status *status);

/* The same for one that searches the lists in use, of which there must be some. */
gr_decoder *gr_begin_list_method(gr_recognizer *recognizer, const void *memory, size_t size,
                                 size_t needed, gr_status *status);

/* The decoder, if the utterance has partial or final results; otherwise NULL. */
gr_decoder *gr_decoder_with_results(gr_recognizer *recognizer);

#endif
