#include "spelling/letter_walk.h"

void gr_letter_walk_start(gr_letter_walk *walk, const gr_name_graph *names) {
    walk->names = names;
    walk->state = (gr_state){0U, UINT32_MAX};
}

static const gr_active_list *list_of(const gr_letter_walk *walk, gr_state state) {
    return &walk->names->lists[gr_list_index_of(state)];
}

static void look_at_name(gr_letter_walk *walk) {
    gr_text labels;
    (void)gr_tree_path(&list_of(walk, walk->state)->tree, gr_offset_of(walk->state.position),
                       &labels);
    gr_text_clear(&walk->name);
    for (size_t i = 0U; i < labels.length; i++) {
        gr_put_letters(&walk->book, labels.codes[i], &walk->name);
    }
    for (size_t i = 0U; i < walk->name.length; i++) {
        walk->letters |= gr_letter_bit(walk->name.codes[i]);
    }
}

static void look_at(gr_letter_walk *walk, gr_state state) {
    if ((state.position == walk->state.position) && (state.history == walk->state.history)) {
        return;
    }
    const gr_active_list *list = list_of(walk, state);
    gr_arc *arcs = walk->arcs;
    walk->state = state;
    walk->letters = 0U;
    walk->next_word = gr_list_arcs(list, state, arcs);
    uint32_t count = walk->next_word;
    for (size_t i = 0U; (i < walk->next_word) && (count == walk->next_word); i++) {
        if (arcs[i].label == GR_LABEL_SPACE) {
            count += gr_list_arcs(list, arcs[i].to, &arcs[count]);
            for (size_t behind = walk->next_word; behind < count; behind++) {
                arcs[behind].cost = (int16_t)(arcs[behind].cost + arcs[i].cost);
            }
        }
    }
    walk->arc_count = count;
    for (size_t i = 0U; i < count; i++) {
        arcs[i].label = (uint16_t)gr_min(arcs[i].label, (int32_t)GR_LABEL_END);
        walk->letters |= walk->book.header->first_letters[arcs[i].label];
    }
    if (gr_has_ended(state)) {
        look_at_name(walk);
    }
}

static bool is_owing(gr_spot spot) {
    return (spot.owed != 0U) && (spot.owed != GR_AFTER_GAP);
}

uint32_t gr_letters_after(gr_letter_walk *walk, gr_spot from) {
    if (is_owing(from) && !gr_has_ended(from.state)) {
        return gr_letter_bit(walk->book.header->owed[from.owed].letter);
    }
    look_at(walk, from.state);
    return ((from.owed == GR_HINTS_ARE_ABSENT) && gr_has_ended(from.state)) ? UINT32_MAX
                                                                            : walk->letters;
}

/* The arc with a label, where the end of a name counts as a space. NULL if there is none. */
static const gr_arc *arc_with(gr_letter_walk *walk, gr_state state, uint32_t label) {
    const uint32_t count = gr_list_arcs(list_of(walk, state), state, walk->scratch);
    for (size_t i = 0U; i < count; i++) {
        if ((walk->scratch[i].label % GR_LABEL_END) == label) {
            return &walk->scratch[i];
        }
    }
    return NULL;
}

/* Moves the spot over labels that must end a word. */
static bool follow_tail(gr_letter_walk *walk, const uint8_t *tail, gr_spot *spot) {
    for (const uint8_t *label = tail; *label != 0U; label++) {
        const gr_arc *arc = arc_with(walk, spot->state, *label);
        if (arc == NULL) {
            return false;
        }
        spot->state = arc->to;
        spot->cost += arc->cost;
    }
    return (*tail == 0U) || (arc_with(walk, spot->state, GR_LABEL_SPACE) != NULL);
}

/* The spots behind one of the walk's arcs. */
static uint32_t write_label(gr_letter_walk *walk, gr_spot from, uint32_t letter, size_t index,
                            gr_spot *spots, uint32_t room) {
    const gr_arc *arc = &walk->arcs[index];
    const uint16_t *bounds = &walk->book.header->first_writings[arc->label];
    const bool begins_word =
        (index >= walk->next_word) || (from.owed == GR_AFTER_GAP) || (from.state.position == 0U);
    uint32_t count = 0U;
    for (size_t i = bounds[0]; (i < bounds[1]) && (count < room); i++) {
        const gr_writing *writing = &walk->book.writings[i];
        if ((writing->tail != 0U) && !begins_word) {
            break;
        }
        if (writing->letter == letter) {
            spots[count] = (gr_spot){arc->to, writing->owed, from.cost + arc->cost + writing->cost};
            count += follow_tail(walk, &walk->book.tails[writing->tail], &spots[count]) ? 1U : 0U;
        }
    }
    return count;
}

static uint32_t write_letter(gr_letter_walk *walk, gr_spot from, uint32_t letter, gr_spot *spots,
                             uint32_t room) {
    const gr_phrasebook_header *header = walk->book.header;
    if (is_owing(from)) {
        const gr_owed owed = header->owed[from.owed];
        if ((room == 0U) || (owed.letter != letter)) {
            return 0U;
        }
        spots[0] = (gr_spot){from.state, owed.next, from.cost};
        return 1U;
    }
    look_at(walk, from.state);
    const uint32_t bit = gr_letter_bit(letter);
    uint32_t count = 0U;
    for (size_t i = 0U; i < walk->arc_count; i++) {
        if ((header->first_letters[walk->arcs[i].label] & bit) != 0U) {
            count += write_label(walk, from, letter, i, &spots[count], room - count);
        }
    }
    return count;
}

static uint32_t take_hint(gr_letter_walk *walk, gr_spot from, uint32_t letter, bool twice,
                          gr_spot *spot) {
    look_at(walk, from.state);
    const bool is_absent = from.owed == GR_HINTS_ARE_ABSENT;
    const uint8_t *codes = walk->name.codes;
    const uint32_t span = twice ? 2U : 1U;
    *spot = from;
    for (uint32_t end = (is_absent ? 0U : from.owed) + span;
         (end <= walk->name.length) && (end < GR_HINTS_ARE_ABSENT); end++) {
        if ((codes[end - span] == letter) && (codes[end - 1U] == letter)) {
            spot->owed = end;
            return is_absent ? 0U : 1U;
        }
    }
    return is_absent ? 1U : 0U;
}

uint32_t gr_walk_letter(gr_letter_walk *walk, gr_spot from, uint32_t letter, bool twice,
                        gr_spot *spots) {
    if (gr_has_ended(from.state)) {
        return take_hint(walk, from, letter, twice, spots);
    }
    if (!twice) {
        return write_letter(walk, from, letter, spots, GR_MAX_SPOTS);
    }
    gr_spot halfway[GR_MAX_SPOTS];
    const uint32_t halfway_count = write_letter(walk, from, letter, halfway, GR_MAX_SPOTS);
    uint32_t count = 0U;
    for (size_t i = 0U; i < halfway_count; i++) {
        count += write_letter(walk, halfway[i], letter, &spots[count], GR_MAX_SPOTS - count);
    }
    return count;
}
