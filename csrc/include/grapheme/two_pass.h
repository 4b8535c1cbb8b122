/* Phrases in two passes (docs/phrases.md). The first knows few names of one slot, and takes the
 * others for unknown words. The lattice under them selects a short list from the whole list, and
 * the second pass decodes the lattice with that. Results are read as for grapheme/phrases.h.
 *
 * Partial results are the first pass's. The rest of the work falls into the call that ends the
 * utterance, and grows with the list.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_TWO_PASS_H
#define GRAPHEME_TWO_PASS_H

#include "grapheme/mapper.h"
#include "grapheme/phrases.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GR_LARGEST_NAMES 500 /* that the first pass is measured with */
#define GR_VERY_SHORT 3      /* graphemes */

/* Writes the rising handles of all spoken forms of the `largest` names by weight (up to
 * GR_MAX_MAPPED), and of all very short forms. `scratch` has room for `largest` results. `count` is
 * the room for handles, and then how many there are, also after GR_ERROR_MEMORY. They depend on
 * the list alone, so they can be kept in flash. */
gr_status gr_choose_known(const gr_list *list, uint32_t largest, gr_result *scratch,
                          uint32_t *handles, uint32_t *count);

/* Of the short list. The second pass always uses the weights. */
typedef enum {
    GR_ZEROGRAM,     /* all names are equally likely */
    GR_UNIGRAM,      /* the list's weights */
    GR_UNIGRAM_STATE /* and the group that the first pass heard in the slot's `group_slot` */
} gr_short_list_prior;

typedef struct {
    uint32_t slot;
    const uint32_t *known; /* the names of the first pass, which are not copied */
    uint32_t known_count;
    uint32_t unknown_penalty; /* in the first pass: 1 to 50 nats */
    uint32_t short_list;      /* its most names: 1 to GR_MAX_MAPPED */
    gr_short_list_prior prior;
    /* Any utterance of this length fits the lattice. If a longer one does not, the first pass's
     * results stand. */
    uint32_t longest_ms;
} gr_two_pass_settings;

/* For slot 0, with no known names. */
gr_two_pass_settings gr_default_two_pass(void);

/* Whatever the grammar and lists; 0 if an argument is unsound. */
size_t gr_two_pass_size(const gr_recognizer *recognizer, const gr_two_pass_settings *settings);

/* As gr_use_phrases. The other slots' lists are searched whole, in both passes. If the slot's list
 * has a preferred group, that is its mask, and there is only one pass. The settings need not be
 * kept. */
gr_status gr_use_two_pass(gr_recognizer *recognizer, void *memory, size_t size,
                          const gr_grammar *grammar, const gr_slot *slots,
                          const gr_two_pass_settings *settings);

/* The short list of an utterance that has ended, the best first, as gr_results. If the slot was
 * filled several times, each has an equal share of it, in the order of speaking. */
uint32_t gr_short_list(gr_recognizer *recognizer, gr_result *results, uint32_t capacity);

#ifdef __cplusplus
}
#endif

#endif
