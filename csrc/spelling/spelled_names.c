/* The graph of spelled names: the phrasebook, composed with the lists' trees as the search goes.
 * Each phrase ends with GR_LABEL_END, so a token is final after any letter. */
#include "decoder.h"
#include "grapheme/spelling.h"
#include "spelling/completions.h"

/* A history holds the list's walk and index, the phrase's state, a flag, and the owed letters. */
#define PHRASE_SHIFT (GR_LIST_HISTORY_BITS + 2U)
#define TWICE (1U << (PHRASE_SHIFT + GR_PHRASE_BITS))
#define OWED_SHIFT (PHRASE_SHIFT + GR_PHRASE_BITS + 1U)
#define SPOKEN GR_MAX_STEPS /* as a phrase's state: a word is being said as the tree holds it */

typedef struct {
    gr_letter_walk walk;
    gr_completions completions;
    uint32_t spoken_lists;
} speller;

typedef struct {
    gr_arc *arcs;
    uint32_t count;
} arc_list;

static gr_spot spot_of(gr_state state) {
    const gr_state walked = {state.position, state.history % (1U << PHRASE_SHIFT)};
    return (gr_spot){walked, state.history >> OWED_SHIFT, 0};
}

static bool is_spoken(const speller *self, gr_state state) {
    return ((self->spoken_lists >> gr_list_index_of(state)) & 1U) != 0U;
}

static void add_arc(arc_list *out, gr_spot to, uint32_t phrase, uint32_t flags, uint32_t label) {
    if (out->count < GR_MAX_ARCS) {
        const uint32_t history =
            to.state.history | (phrase << PHRASE_SHIFT) | flags | (to.owed << OWED_SHIFT);
        out->arcs[out->count] = (gr_arc){
            {to.state.position, history}, (int16_t)gr_min(to.cost, GR_DEAD), (uint16_t)label};
        out->count++;
    }
}

/* A spoken word goes on, gives way to spelling at a space, or to hints at the end of the name. */
static void add_spoken(speller *self, gr_spot from, arc_list *out) {
    gr_letter_walk *walk = &self->walk;
    const gr_phrasebook_header *header = walk->book.header;
    const int32_t entry = (from.state.position == 0U) ? (int32_t)header->spoken_cost : 0;
    const uint32_t count =
        gr_list_arcs(&walk->names->lists[gr_list_index_of(from.state)], from.state, walk->scratch);
    for (const gr_arc *arc = walk->scratch; arc < &walk->scratch[count]; arc++) {
        add_arc(out, (gr_spot){arc->to, 0U, entry + arc->cost},
                (arc->label == GR_LABEL_END) ? header->hint_state : SPOKEN, 0U, arc->label);
        if (arc->label == GR_LABEL_SPACE) {
            add_arc(out, from, GR_PHRASE_START, 0U, GR_LABEL_END);
        }
    }
}

/* The first steps of the phrases for letters that the tree allows, and of the next word spoken. */
static void add_first_steps(speller *self, gr_spot from, uint32_t twice, arc_list *out) {
    gr_letter_walk *walk = &self->walk;
    const gr_phrasebook_header *header = walk->book.header;
    const uint32_t wanted = gr_letters_after(walk, from) | ((twice == 0U) ? 1U : 0U);
    for (uint32_t i = 0U; i < walk->book.first_step_count; i++) {
        if ((header->first_meanings[i] & wanted) != 0U) {
            const gr_step step = gr_step_at(&walk->book, i);
            const gr_spot to = {from.state, from.owed, step.cost};
            add_arc(out, to, step.next, twice, step.label);
        }
    }
    if ((from.owed == 0U) && (twice == 0U)) {
        for (size_t i = walk->next_word; i < walk->arc_count; i++) {
            const gr_arc *arc = &walk->arcs[i];
            add_arc(out, (gr_spot){arc->to, 0U, arc->cost + header->spoken_cost}, SPOKEN, 0U,
                    arc->label);
        }
    }
}

static void add_step(speller *self, gr_spot from, uint32_t twice, gr_step step, arc_list *out) {
    gr_spot to = {from.state, from.owed, step.cost};
    if (step.meaning == (uint32_t)GR_MEANS_NOTHING) {
        add_arc(out, to, step.next, twice, step.label);
    } else if (step.meaning <= (uint32_t)GR_MEANS_HYPHEN) {
        const uint32_t letter = (uint32_t)gr_min((int32_t)step.meaning, GR_MEANS_GAP);
        gr_spot spots[GR_MAX_SPOTS];
        const uint32_t count = gr_walk_letter(&self->walk, to, letter, twice != 0U, spots);
        for (size_t i = 0U; i < count; i++) {
            add_arc(out, spots[i], step.next, 0U, step.label);
        }
    } else if (twice == 0U) {
        to.owed = (step.meaning == (uint32_t)GR_MEANS_WITHOUT) ? GR_HINTS_ARE_ABSENT : to.owed;
        add_arc(out, to, step.next, (step.meaning == (uint32_t)GR_MEANS_DOUBLE) ? TWICE : 0U,
                step.label);
    }
}

static void add_steps(speller *self, gr_spot from, uint32_t twice, uint32_t phrase, arc_list *out) {
    uint32_t letters = 0U; /* looked up only if needed, as most steps mean nothing */
    gr_step step = {0};
    for (uint32_t i = phrase; !step.is_last; i++) {
        step = gr_step_at(&self->walk.book, i);
        const bool is_letter = (step.meaning - 1U) < (uint32_t)GR_MEANS_GAP;
        if (is_letter && (letters == 0U)) {
            letters = gr_letters_after(&self->walk, from) | 1U;
        }
        if (!is_letter || ((letters & gr_letter_bit(step.meaning)) != 0U)) {
            add_step(self, from, twice, step, out);
        }
    }
}

static uint32_t spelled_arcs(void *graph, gr_state state, gr_arc *arcs) {
    speller *self = graph;
    if (is_spoken(self, state)) {
        return gr_list_arcs(&self->walk.names->lists[gr_list_index_of(state)], state, arcs);
    }
    const uint32_t phrase = (state.history >> PHRASE_SHIFT) % (1U << GR_PHRASE_BITS);
    const gr_spot from = spot_of(state);
    arc_list out = {arcs, 0U};
    if (phrase == SPOKEN) {
        add_spoken(self, from, &out);
    } else if (phrase == GR_PHRASE_START) {
        add_first_steps(self, from, state.history & TWICE, &out);
    } else {
        add_steps(self, from, state.history & TWICE, phrase, &out);
    }
    return out.count;
}

static void start_spelling(gr_decoder *decoder) {
    speller *self = decoder->state;
    gr_letter_walk_start(&self->walk, &decoder->names);
    decoder->search.graph =
        (gr_graph){.arcs_from = spelled_arcs, .graph = self, .goes_on_after_names = true};
    for (uint32_t list = 0U; list < decoder->names.count; list++) {
        gr_state root = {0U, list << GR_LIST_HISTORY_BITS};
        gr_viterbi_add_start(&decoder->search, root);
        if (!is_spoken(self, root)) {
            root.history |= SPOKEN << PHRASE_SHIFT;
            gr_viterbi_add_start(&decoder->search, root);
        }
    }
}

/* Offers the names that end at a final token, and notes it for those that go on. */
static void offer_spot(speller *self, gr_spot spot, int32_t cost, gr_ranking *best) {
    const uint32_t index = gr_list_index_of(spot.state);
    const gr_active_list *list = &self->walk.names->lists[index];
    if (gr_has_ended(spot.state)) {
        gr_list_offer(list, index, spot.state, cost, best);
        return;
    }
    gr_arc *arcs = self->walk.scratch;
    const uint32_t count = (spot.owed == 0U) ? gr_list_arcs(list, spot.state, arcs) : 0U;
    for (size_t i = 0U; i < count; i++) {
        if (arcs[i].label == GR_LABEL_END) {
            gr_list_offer(list, index, arcs[i].to, cost + arcs[i].cost, best);
        }
    }
    gr_completions_add(&self->completions, spot.state,
                       cost + self->walk.book.header->completion_cost);
}

static void claim_spelled(gr_decoder *decoder, gr_claim *claim) {
    speller *self = decoder->state;
    gr_viterbi *search = &decoder->search;
    gr_ranking best = {(void *)search->movers, GR_MAX_RESULTS, 0U};
    self->completions.count = 0U;
    for (const gr_token *token = search->tokens; token < &search->tokens[search->count]; token++) {
        if (gr_token_is_final(search, token)) {
            offer_spot(self, spot_of(token->state), gr_token_cost(token), &best);
        }
    }
    const int32_t best_whole = (best.count > 0U) ? best.results[0].cost : INT32_MAX;
    gr_completions_offer(&self->completions, &decoder->names, self->walk.scratch, &best);
    claim->is_completed = (best.count > 0U) && (best.results[0].cost < best_whole);
    gr_ranking_close(&best, search->offset);
    gr_decoder_claim_names(decoder, best, claim);
    /* A name's length says little about how much was said to spell it. */
    claim->graphemes = (uint32_t)gr_max((int32_t)decoder->evidence.heard_count, 1);
    claim->shortfall = gr_shortfall(search, claim);
    claim->classifier = GR_TAG('C', 'N', 'F', 'S');
}

size_t gr_spelling_size(void) {
    gr_arena arena = gr_arena_at(NULL);
    (void)gr_arena_take(&arena, sizeof(speller));
    return arena.used;
}

gr_status gr_use_spelling(gr_recognizer *recognizer, void *memory, size_t size,
                          uint32_t spoken_lists) {
    static const gr_method method = {start_spelling, gr_decoder_step_search,
                                     gr_decoder_complete_search, claim_spelled, NULL};
    gr_status status = GR_OK;
    gr_decoder *decoder =
        gr_begin_list_method(recognizer, memory, size, gr_spelling_size(), &status);
    if (decoder == NULL) {
        return status;
    }
    gr_phrasebook book;
    status = gr_phrasebook_open(&book, decoder->image);
    if (status == GR_OK) {
        gr_arena arena = gr_arena_at(memory);
        speller *self = gr_arena_take(&arena, sizeof *self);
        self->walk.book = book;
        self->spoken_lists = spoken_lists;
        decoder->method = &method;
        decoder->state = self;
    }
    return status;
}
