/* Walks a list's tree by written letters, although it holds the graphemes of spoken forms. */
#ifndef GR_LETTER_WALK_H
#define GR_LETTER_WALK_H

#include "search/names.h"
#include "spelling/phrasebook.h"

#define GR_MAX_SPOTS 6U /* that one letter leads to */

/* Once a name has been spoken to its end, letters are hints: they must occur in it, in their order.
 * `owed` then counts the name's letters that the hints have passed, or has this value. */
#define GR_HINTS_ARE_ABSENT (GR_OWED_COUNT - 1U)

typedef struct {
    gr_state state; /* of the list's walk, with the list's index above GR_LIST_HISTORY_BITS */
    uint32_t owed;  /* the letters that the last label still needs */
    int32_t cost;
} gr_spot;

typedef struct {
    gr_phrasebook book;
    const gr_name_graph *names;
    /* What lies at the state that was looked at last: the engine asks about one many times. */
    gr_state state;
    uint32_t letters;   /* a set: those that may come next */
    uint32_t next_word; /* the arcs from this one on lie behind a space, which need not be said */
    uint32_t arc_count;
    gr_arc arcs[2U * GR_MAX_ARCS];
    gr_text name; /* its letters, if it has ended */
    gr_arc scratch[GR_MAX_ARCS];
} gr_letter_walk;

static inline uint32_t gr_list_index_of(gr_state state) {
    return (state.history >> GR_LIST_HISTORY_BITS) % (uint32_t)GR_MAX_LISTS;
}

static inline bool gr_has_ended(gr_state state) {
    return (state.history & GR_LIST_ENDED) != 0U;
}

void gr_letter_walk_start(gr_letter_walk *walk, const gr_name_graph *names);

/* The set of letters that may follow. If none is owed, `arcs` are then those of the spot. */
uint32_t gr_letters_after(gr_letter_walk *walk, gr_spot from);

/* Writes the spots that a letter leads to, once or twice: GR_MAX_SPOTS at most. Returns how many.
 */
uint32_t gr_walk_letter(gr_letter_walk *walk, gr_spot from, uint32_t letter, bool twice,
                        gr_spot *spots);

#endif
