/* The best phrase among the final tokens, and the best names for each of its slots. */
#include "phrases/phrase_method.h"

/* How much worse than the free loop right speech usually fits, for each grapheme. */
#define WORD_GAP (GR_NAT / 4)
#define NAME_GAP (5 * GR_NAT / 8)

typedef struct {
    gr_state state;
    gr_way way;
    gr_fills path;
} ending;

static void read_ending(const gr_phrases *self, const gr_viterbi *search, size_t index,
                        ending *read) {
    read->state = search->tokens[self->endings[index].row].state;
    (void)gr_way_to_end(&self->graph, read->state, &read->way);
    gr_fills_of(&self->graph, read->state, read->way.fill, &read->path);
}

static void find_endings(gr_phrases *self, const gr_viterbi *search) {
    gr_ranking best = {self->endings, GR_MAX_RESULTS, 0U};
    for (uint32_t i = 0U; i < search->count; i++) {
        const gr_token *token = &search->tokens[i];
        gr_way way;
        if (((token->sound & 0xFFU) == GR_LABEL_END) && (gr_token_cost(token) < search->cutoff) &&
            gr_way_to_end(&self->graph, token->state, &way)) {
            const gr_result result = {.row = i, .cost = gr_token_cost(token) + way.cost};
            gr_ranking_offer(&best, &result);
        }
    }
    self->ending_count = best.count;
}

/* With what ties add, such as a town outside its state; INT32_MAX if they rule it out. */
static int32_t cost_with_ties(gr_phrases *self, const gr_fills *path, int32_t cost) {
    int32_t most = cost;
    for (uint32_t i = 0U; i < path->count; i++) {
        if (gr_fill_offset(path->fills[i]) != 0U) {
            gr_result first;
            gr_ranking names = {&first, 1U, 0U};
            gr_offer_fill(&self->graph.slots, path, i, cost, &names);
            most = gr_max(most, (names.count > 0U) ? first.cost : INT32_MAX);
        }
    }
    return most;
}

/* Returns its index; the number of endings if there is none. */
static uint32_t choose_ending(gr_phrases *self, const gr_viterbi *search) {
    uint32_t chosen = self->ending_count;
    int32_t least = INT32_MAX;
    for (uint32_t i = 0U; (i < self->ending_count) && (self->endings[i].cost < least); i++) {
        ending read;
        read_ending(self, search, i, &read);
        const int32_t cost = cost_with_ties(self, &read.path, self->endings[i].cost);
        if (cost < least) {
            least = cost;
            chosen = i;
            self->best = read.state;
            self->way = read.way;
            self->fills = read.path;
        }
    }
    return chosen;
}

/* Reads the best phrase from its end to its start. */
typedef struct {
    uint32_t link;
    uint32_t step; /* the next one */
    uint32_t fill; /* the index of the last part's, if that is a slot */
    bool is_done;
    gr_phrase_part part;
    int32_t cost; /* of the part's edge */
} reader;

static reader read_from_end(const gr_phrases *self) {
    return (reader){.link = gr_trace_link_of(&self->graph.steps, self->best.history),
                    .step = (self->graph.frame << 16) | self->way.edge,
                    .fill = self->fills.count};
}

static uint32_t take_step(const gr_trace *steps, reader *back) {
    const uint32_t step = back->step;
    back->is_done = back->link == GR_ROOT_LINK;
    back->step = steps->whats[back->link];
    back->link = steps->previous[back->link];
    return step;
}

static bool read_part(const gr_phrases *self, reader *back) {
    const gr_phrase_graph *graph = &self->graph;
    if (back->is_done) {
        return false;
    }
    uint32_t step = take_step(&graph->steps, back);
    const bool is_slot = (step & 0xFFFFU) == GR_SLOT_LEFT;
    back->part = (gr_phrase_part){.slot = GR_NO_SLOT};
    if (is_slot) {
        back->part.end_frame = step >> 16;
        step = take_step(&graph->steps, back);
        back->part.first_frame = step >> 16;
        back->fill--;
        back->part.slot = gr_fill_slot(self->fills.fills[back->fill]);
        back->part.is_unknown = gr_fill_offset(self->fills.fills[back->fill]) == 0U;
    } else {
        back->part.word = graph->automaton.symbols[step & 0xFFFFU];
    }
    const gr_edge *edge = &graph->automaton.edges[step & 0xFFFFU];
    back->part.tags = gr_grammar_text(graph->words.list.image, edge->tags);
    back->cost = edge->cost;
    return true;
}

static reader read_to(const gr_phrases *self, uint32_t index) {
    reader back = read_from_end(self);
    for (uint32_t at = self->phrase.part_count; at > index; at--) {
        (void)read_part(self, &back);
    }
    return back;
}

/* The names for one of the best phrase's fills, or the meanings if `fill` is past the last. Phrases
 * without that slot are rivals: they take their share of the probability, but are not listed. */
static void rank_fill(gr_phrases *self, const gr_viterbi *search, uint32_t fill, gr_result *room,
                      gr_claim *claim) {
    gr_ranking best = {room, GR_MAX_RESULTS, 0U};
    for (size_t i = 0U; i < self->ending_count; i++) {
        ending read;
        read_ending(self, search, i, &read);
        const uint32_t at = (fill < self->fills.count)
                                ? gr_find_partner(&self->fills, fill, &read.path,
                                                  gr_fill_slot(self->fills.fills[fill]))
                                : read.path.count;
        if (at < read.path.count) {
            gr_offer_fill(&self->graph.slots, &read.path, at, self->endings[i].cost, &best);
        } else {
            const gr_result rival = {.row = gr_meaning_of(&self->graph, read.state, &read.way),
                                     .cost = self->endings[i].cost,
                                     .list = GR_NO_SLOT};
            gr_ranking_offer(&best, &rival);
        }
    }
    gr_ranking_close(&best, search->offset);
    claim->results = room;
    claim->count = 0U;
    for (size_t i = 0U; i < best.count; i++) {
        if ((fill == self->fills.count) || (room[i].list != (uint8_t)GR_NO_SLOT)) {
            room[claim->count] = room[i];
            claim->count++;
        }
    }
}

/* A name that a tie narrows down comes first, a strict tie before a loose one; then a long list. */
static uint32_t importance_of(const gr_phrases *self, uint32_t fill) {
    const gr_bound_slot *slot = &self->graph.slots.at[gr_fill_slot(self->fills.fills[fill])];
    const bool is_tied = gr_partner_of(&self->fills, fill, slot->group_slot) != 0U;
    return ((is_tied ? slot->group_penalty : 0U) << 24) + slot->names.list.name_count + 1U;
}

/* Counts the parts and graphemes, and finds the main slot. Returns the phrase's priors. */
static int32_t survey(gr_phrases *self) {
    const gr_phrase_graph *graph = &self->graph;
    int32_t priors = graph->automaton.nodes[self->way.to].cost;
    uint32_t after_main = 0U;
    uint32_t greatest = 0U;
    reader back = read_from_end(self);
    self->word_graphemes = 0U;
    self->name_graphemes = 0U;
    for (; read_part(self, &back); self->phrase.part_count++) {
        priors += back.cost;
        if (back.part.slot == (uint32_t)GR_NO_SLOT) {
            self->word_graphemes += gr_list_graphemes(&graph->words, back.part.word);
        } else if (!back.part.is_unknown) {
            const gr_bound_slot *slot = &graph->slots.at[back.part.slot];
            const uint32_t fill = self->fills.fills[back.fill];
            priors += slot->cost + gr_fill_prior(&graph->slots, fill);
            self->name_graphemes += gr_list_graphemes(&slot->names, gr_fill_offset(fill));
            if (importance_of(self, back.fill) >= greatest) {
                greatest = importance_of(self, back.fill);
                after_main = self->phrase.part_count + 1U;
            }
        }
    }
    self->phrase.main_part = self->phrase.part_count - after_main;
    return priors;
}

/* A name is judged as if it stood alone, and is charged with whatever the rest of the phrase fits
 * worse than speech usually does. With `fill` past the last, the whole phrase is judged. */
static void claim_fill(gr_decoder *decoder, uint32_t fill, gr_result *room, gr_claim *claim) {
    gr_phrases *self = decoder->state;
    rank_fill(self, &decoder->search, fill, room, claim);
    claim->graphemes = self->word_graphemes;
    claim->gap = self->gap;
    claim->choices = self->graph.words.list.name_count;
    if (fill < self->fills.count) {
        const uint32_t name = self->fills.fills[fill];
        const gr_active_list *names = &self->graph.slots.at[gr_fill_slot(name)].names;
        claim->graphemes = gr_list_graphemes(names, gr_fill_offset(name));
        claim->choices = gr_list_choices(names);
        const uint32_t in_other_names = self->name_graphemes - claim->graphemes;
        claim->other_graphemes = self->word_graphemes + in_other_names;
        claim->gap -=
            ((int32_t)self->word_graphemes * WORD_GAP) + ((int32_t)in_other_names * NAME_GAP);
    }
    claim->shortfall = gr_shortfall(&decoder->search, claim);
    claim->classifier = GR_TAG('C', 'N', 'F', 'P');
}

void gr_phrases_claim(gr_decoder *decoder, gr_claim *claim) {
    gr_phrases *self = decoder->state;
    const gr_viterbi *search = &decoder->search;
    (void)memset(&self->phrase, 0, sizeof self->phrase);
    find_endings(self, search);
    const uint32_t chosen = choose_ending(self, search);
    if (chosen == self->ending_count) {
        return;
    }
    const gr_grammar_node *end = &self->graph.automaton.nodes[self->way.to];
    self->phrase.intent = gr_grammar_text(self->graph.words.list.image, end->intent);
    self->phrase.last_tags = gr_grammar_text(self->graph.words.list.image, end->tags);
    const int32_t acoustic = self->endings[chosen].cost - survey(self);
    const gr_result whole = {.cost = (int32_t)((uint32_t)acoustic + (uint32_t)search->offset)};
    self->gap = gr_gap_to_loop(&decoder->evidence, &whole);
    claim_fill(decoder, read_to(self, self->phrase.main_part).fill, self->results, claim);
}

/* With its claim made; NULL if there are no results, or they are another method's. */
static gr_phrases *phrases_of(gr_decoder *decoder) {
    if ((decoder == NULL) || (decoder->method->claim != gr_phrases_claim)) {
        return NULL;
    }
    (void)gr_decoder_claim(decoder);
    return decoder->state;
}

gr_phrase gr_phrase_of(gr_recognizer *recognizer) {
    const gr_phrases *self = phrases_of(gr_decoder_with_results(recognizer));
    return (self == NULL) ? (gr_phrase){{NULL, 0U}, {NULL, 0U}, 0U, 0U} : self->phrase;
}

gr_status gr_phrase_part_at(gr_recognizer *recognizer, uint32_t index, gr_phrase_part *part) {
    const gr_phrases *self = phrases_of(gr_decoder_with_results(recognizer));
    if ((self == NULL) || (part == NULL) || (index >= self->phrase.part_count)) {
        return GR_ERROR_ARGUMENT;
    }
    *part = read_to(self, index).part;
    return GR_OK;
}

uint32_t gr_slot_results(gr_recognizer *recognizer, uint32_t index, gr_result *results,
                         uint32_t capacity, gr_decision *decision) {
    gr_decoder *decoder = gr_decoder_with_results(recognizer);
    gr_phrases *self = phrases_of(decoder);
    gr_claim claim = {0};
    if ((self != NULL) && (results != NULL) && (index < self->phrase.part_count)) {
        const reader back = read_to(self, index);
        if (index == self->phrase.main_part) {
            claim = decoder->claim;
        } else if ((back.part.slot != (uint32_t)GR_NO_SLOT) && !back.part.is_unknown) {
            claim_fill(decoder, back.fill, (void *)decoder->search.movers, &claim);
        }
    }
    if (decision != NULL) {
        *decision = (claim.count > 0U) ? gr_judge(decoder->image, &decoder->evidence, &claim)
                                       : (gr_decision){0U, false, GR_ASK_AGAIN};
    }
    const uint32_t count = (claim.count < capacity) ? claim.count : capacity;
    if (count > 0U) {
        (void)memcpy(results, claim.results, count * sizeof *results);
    }
    return count;
}
