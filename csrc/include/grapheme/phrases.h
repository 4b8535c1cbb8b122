/* Whole phrases: a compiled grammar, whose slots are bound to lists (docs/phrases.md).
 *
 * gr_results and gr_decide speak of the phrase's main slot, the one that a tie narrows down, or
 * else the one with the longest list. A result's `list` is then the slot's number. If no slot is
 * filled, each result stands for one meaning of the whole phrase: its `list` is GR_NO_SLOT, and it
 * has no name.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_PHRASES_H
#define GRAPHEME_PHRASES_H

#include "grapheme.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GR_MAX_GRAMMAR_SLOTS 16
#define GR_NO_SLOT 255
#define GR_MAX_FILLS 24       /* a phrase has fewer names than this */
#define GR_PHRASE_TOKENS 3200 /* the max_tokens that phrases are measured with */

/* Limits of a grammar's automaton. */
#define GR_MAX_GRAMMAR_NODES 8192
#define GR_MAX_GRAMMAR_EDGES 65535
#define GR_MAX_GRAMMAR_TREE 65536 /* bytes */
#define GR_MAX_WAYS 16            /* edges from a node with one spoken form, and with slots */

typedef struct {
    gr_list words;
    uint32_t slot_count;
} gr_grammar;

gr_status gr_grammar_open(gr_grammar *grammar, const void *image, size_t size);

/* Slots count from 0, in the order in which the grammar first uses them. */
gr_string gr_grammar_slot_name(const gr_grammar *grammar, uint32_t slot);

/* Phrases with a zeroed slot cannot be heard. */
typedef struct {
    gr_list list;
    /* Unless the penalty is 0, the names of slot `group_slot` are this list's groups. If a phrase
     * fills both, a name outside the group costs that many nats (up to 50), or GR_ONLY. */
    uint32_t group_slot;
    uint32_t group_penalty;
    /* Unless it is 0, any unknown words may fill the slot too, for that many nats (up to 50). */
    uint32_t unknown_penalty;
} gr_slot;

/* The memory that gr_use_phrases needs, whatever the grammar and lists. */
size_t gr_phrases_size(void);

/* Listens for the grammar's phrases from now on. `slots` has one binding for each of its slots, and
 * need not be kept. The memory may have any alignment. A list that is also one of gr_use_lists
 * keeps its preferred group. */
gr_status gr_use_phrases(gr_recognizer *recognizer, void *memory, size_t size,
                         const gr_grammar *grammar, const gr_slot *slots);

/* Tags are parted by line feeds. */
typedef struct {
    gr_string intent;
    gr_string last_tags; /* after the last part */
    uint32_t part_count; /* 0 if there is no phrase */
    uint32_t main_part;  /* part_count if no name was said */
} gr_phrase;

/* The best phrase, partial or final. */
gr_phrase gr_phrase_of(gr_recognizer *recognizer);

/* A word, or a filled slot. */
typedef struct {
    gr_string tags; /* before it */
    uint32_t slot;  /* GR_NO_SLOT for a word */
    uint32_t word;  /* for gr_list_name, with the grammar's `words` */
    /* The rest is for a slot. Frames are 30 ms, and count from the first one that was searched. */
    bool is_unknown;
    uint32_t first_frame; /* of its first grapheme */
    uint32_t end_frame;   /* of the next part's first grapheme, or the number of frames */
} gr_phrase_part;

gr_status gr_phrase_part_at(gr_recognizer *recognizer, uint32_t index, gr_phrase_part *part);

/* As gr_results and gr_decide, for the part at `index`. `decision` may be NULL. */
uint32_t gr_slot_results(gr_recognizer *recognizer, uint32_t index, gr_result *results,
                         uint32_t capacity, gr_decision *decision);

#ifdef __cplusplus
}
#endif

#endif
