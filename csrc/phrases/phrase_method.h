/* The method that searches a grammar once, and what it reads from the search. Another method can
 * start its own state with a gr_phrases, drive `graph` itself, and use gr_phrases_claim: the
 * functions of grapheme/phrases.h then work for it too. */
#ifndef GR_PHRASE_METHOD_H
#define GR_PHRASE_METHOD_H

#include "decoder.h"
#include "phrases/phrase_graph.h"

typedef struct {
    gr_phrase_graph graph;
    /* As of the last claim. */
    gr_result endings[GR_MAX_RESULTS]; /* the best final tokens, whose indices are the rows */
    uint32_t ending_count;
    gr_state best;
    gr_way way; /* from it to the end */
    gr_fills fills;
    gr_phrase phrase;
    uint32_t word_graphemes;
    uint32_t name_graphemes;
    int32_t gap;
    gr_result results[GR_MAX_RESULTS];
} gr_phrases;

/* `decoder->state` starts with a gr_phrases. */
void gr_phrases_claim(gr_decoder *decoder, gr_claim *claim);

#endif
