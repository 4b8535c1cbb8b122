/* A grammar image: an automaton over words and slots, with no empty edges. It is a list of its
 * words too, and the words that leave a node are a mask over that list's tree. Node 0 is the start.
 */
#ifndef GR_GRAMMAR_H
#define GR_GRAMMAR_H

#include "grapheme/phrases.h"
#include "lexicon/list.h"

#define GR_GRAMMAR_MAGIC GR_TAG('G', 'R', 'G', 'R')
#define GR_GRAMMAR_VERSION 1U
#define GR_NO_TEXT 0U /* the empty one */
#define GR_MAX_GRAMMAR_COST (50 * GR_NAT)

/* The NODE section. Its edges are those with words, and then those with slots. */
typedef struct {
    uint16_t first_edge;
    uint16_t word_count;
    uint16_t slot_count;
    uint16_t intent; /* a text; GR_NO_TEXT if no phrase ends here */
    uint16_t tags;   /* and what ending here adds */
    uint16_t cost;
} gr_grammar_node;

/* The EDGE section. */
typedef struct {
    uint16_t to;
    uint16_t tags; /* a text */
    uint16_t cost;
} gr_edge;

typedef struct {
    const gr_grammar_node *nodes;
    const gr_edge *edges;
    const uint32_t *symbols; /* by edge: the offset of a word's entry, or a slot's number */
    uint32_t node_count;
    uint32_t slot_count;
} gr_automaton;

/* Checks every node and edge of a checked image, so that the search need not. */
gr_status gr_automaton_open(gr_automaton *automaton, const void *image);

gr_string gr_grammar_text(const void *image, uint32_t text);

static inline gr_mask gr_words_from(const gr_automaton *automaton, uint32_t node) {
    const gr_grammar_node *from = &automaton->nodes[node];
    return (gr_mask){&automaton->symbols[from->first_edge], from->word_count};
}

#endif
