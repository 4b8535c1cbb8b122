/* A list's tree in a loop, with a copy for each state of the n-gram. A word pays at its end. */
#include "grapheme/words.h"
#include "recognizer.h"
#include "search/grapheme_loop.h"

/* The n-gram's state lies above the tree's position, and between the list's bits and the link. */
#define TREE_BITS 24U
#define TREE_MASK ((1UL << TREE_BITS) - 1U)
#define LOW_BITS (32U - TREE_BITS)
#define HIGH_MASK (((uint32_t)GR_MAX_WORD_STATES - 1U) >> LOW_BITS)

typedef struct {
    gr_active_list words;
    gr_ngram ngram;
    uint32_t weight_q8;
    int32_t insertion;
    gr_trace trace;    /* of entries' handles */
    uint32_t *handles; /* of the best sequence, as of the last claim */
    uint32_t count;
} word_loop;

gr_loop_settings gr_default_words(const gr_ngram *ngram) {
    return (gr_loop_settings){ngram, 320U, -3 * GR_NAT};
}

static uint32_t context_of(gr_state state) {
    const uint32_t high = (state.history >> GR_LIST_HISTORY_BITS) & HIGH_MASK;
    return (high << LOW_BITS) | (state.position >> TREE_BITS);
}

static gr_state root_in(uint32_t context, uint32_t link_bits) {
    return (gr_state){context << TREE_BITS,
                      link_bits | ((context >> LOW_BITS) << GR_LIST_HISTORY_BITS)};
}

static int32_t cost_of(const word_loop *self, uint32_t *context, uint32_t token) {
    const int32_t cost = gr_ngram_step(&self->ngram, context, token);
    const int32_t weighted = gr_weighted(cost, self->weight_q8) + self->insertion;
    return (cost == GR_NGRAM_NEVER) ? GR_DEAREST_ARC : gr_min(weighted, GR_DEAREST_ARC);
}

/* Writes an arc back to the root for each word that `end` finishes. Returns how many. */
static uint32_t finish_words(word_loop *self, gr_arc end, uint32_t context, gr_arc *arcs,
                             uint32_t room) {
    const int32_t paid = (int32_t)(end.to.history & GR_LIST_PRIOR);
    gr_entry entry = {.cost = (uint32_t)paid, .end = gr_offset_of(end.to.position)};
    uint32_t count = 0U;
    for (uint32_t handle = entry.end;
         (count < room) && !entry.is_last && gr_tree_entry(&self->words.tree, handle, &entry);
         handle = entry.end) {
        uint32_t history = end.to.history & gr_trace_mask(&self->trace);
        if ((entry.row >= self->ngram.token_count) ||
            !gr_trace_extend(&self->trace, &history, handle)) {
            break;
        }
        uint32_t next = context;
        const int32_t prior = ((int32_t)entry.cost - paid) * gr_list_prior_scale(&self->words);
        const int32_t cost = end.cost + prior + cost_of(self, &next, entry.row);
        arcs[count] = (gr_arc){root_in(next, history), (int16_t)cost, GR_LABEL_END};
        count++;
    }
    return count;
}

static uint32_t arcs_from(void *graph, gr_state state, gr_arc *arcs) {
    word_loop *self = graph;
    const uint32_t in_tree = state.position & TREE_MASK;
    const uint32_t given = gr_list_arcs(&self->words, (gr_state){in_tree, state.history}, arcs);
    gr_arc end = {.label = GR_LABEL_SPACE};
    uint32_t count = 0U;
    for (size_t i = 0U; i < given; i++) {
        if (arcs[i].label == GR_LABEL_END) {
            end = arcs[i];
        } else {
            arcs[count] = arcs[i];
            arcs[count].to.position |= state.position - in_tree;
            count++;
        }
    }
    if (end.label == GR_LABEL_END) {
        count += finish_words(self, end, context_of(state), &arcs[count], GR_MAX_ARCS - count);
    }
    return count;
}

static void after_frame(void *graph, gr_viterbi *search) {
    word_loop *self = graph;
    gr_trace_collect(&self->trace, search);
}

static void start(gr_decoder *decoder) {
    word_loop *self = decoder->state;
    decoder->search.graph = (gr_graph){.arcs_from = arcs_from,
                                       .graph = self,
                                       .goes_on_after_names = true,
                                       .carried = gr_trace_mask(&self->trace),
                                       .after_frame = after_frame};
    gr_trace_reset(&self->trace);
    gr_viterbi_add_start(&decoder->search, root_in(self->ngram.start, 0U));
}

static uint32_t row_at(const word_loop *self, uint32_t handle) {
    gr_entry entry = {.cost = 0U};
    (void)gr_tree_entry(&self->words.tree, handle, &entry);
    return entry.row;
}

/* Offers the last word of each path that may stop here. Returns the link of the best. */
static uint32_t rank(const gr_decoder *decoder, bool must_end, gr_ranking *ranking) {
    const word_loop *self = decoder->state;
    const gr_viterbi *search = &decoder->search;
    gr_result best = {.cost = INT32_MAX};
    uint32_t best_link = GR_ROOT_LINK;
    for (size_t i = 0U; i < search->count; i++) {
        const gr_token *token = &search->tokens[i];
        const uint32_t link = gr_trace_link_of(&self->trace, token->state.history);
        const bool may_stop =
            must_end ? gr_token_is_final(search, token) : (gr_token_cost(token) < search->cutoff);
        if (may_stop || (token->sound == GR_LABEL_SPACE)) { /* the second has said nothing */
            uint32_t context = context_of(token->state);
            gr_result result = {.handle = self->trace.whats[link], .cost = gr_token_cost(token)};
            result.cost +=
                decoder->has_ended ? cost_of(self, &context, self->ngram.token_count) : 0;
            if (link != GR_ROOT_LINK) {
                result.row = row_at(self, result.handle);
                result.id = gr_list_id(&self->words.list, result.row);
                gr_ranking_offer(ranking, &result);
            }
            if (gr_result_is_better(&result, &best)) {
                best = result;
                best_link = link;
            }
        }
    }
    return best_link;
}

static void claim_words(gr_decoder *decoder, gr_claim *claim) {
    word_loop *self = decoder->state;
    gr_ranking ranking = {(void *)decoder->search.movers, GR_MAX_RESULTS, 0U};
    const bool is_full = (self->trace.count >> self->trace.bits) != 0U; /* then no word can end */
    uint32_t link = rank(decoder, decoder->has_ended && !is_full, &ranking);
    self->count = gr_trace_depth(&self->trace, link);
    if (self->count == 0U) {
        return;
    }
    for (size_t at = self->count; at > 0U; at--) {
        self->handles[at - 1U] = self->trace.whats[link];
        link = self->trace.previous[link];
    }
    uint32_t context = self->ngram.start;
    int32_t prior = 0;
    for (size_t at = 0U; at < self->count; at++) {
        prior += cost_of(self, &context, row_at(self, self->handles[at]));
        claim->graphemes += gr_list_graphemes(&self->words, self->handles[at]);
    }
    prior += decoder->has_ended ? cost_of(self, &context, self->ngram.token_count) : 0;
    gr_ranking_close(&ranking, decoder->search.offset);
    claim->results = ranking.results;
    claim->count = ranking.count;
    claim->choices = self->ngram.token_count;
    claim->gap =
        (int32_t)((uint32_t)gr_gap_to_loop(&decoder->evidence, ranking.results) - (uint32_t)prior);
    claim->shortfall = gr_shortfall(&decoder->search, claim);
    claim->classifier = GR_TAG('C', 'N', 'F', 'W');
}

static const gr_method *word_method(void) {
    static const gr_method method = {start, gr_decoder_step_search, gr_decoder_complete_search,
                                     claim_words, NULL};
    return &method;
}

static void lay_out(word_loop *self, const gr_viterbi *search, gr_arena *arena) {
    gr_trace_init(&self->trace, gr_link_bits(search->capacity), arena);
    self->handles = gr_arena_take(arena, sizeof(uint32_t) << self->trace.bits);
}

uint32_t gr_most_words(const gr_recognizer *recognizer) {
    return (recognizer == NULL) ? 0U
                                : gr_trace_room(gr_link_bits(recognizer->decoder.search.capacity));
}

size_t gr_words_size(const gr_recognizer *recognizer) {
    if (recognizer == NULL) {
        return 0U;
    }
    word_loop trial;
    gr_arena arena = gr_arena_at(NULL);
    (void)gr_arena_take(&arena, sizeof trial);
    lay_out(&trial, &recognizer->decoder.search, &arena);
    return arena.used;
}

gr_status gr_use_words(gr_recognizer *recognizer, void *memory, size_t size, const gr_list *words,
                       const gr_loop_settings *settings) {
    const bool is_sound = (words != NULL) && gr_weighting_is_sound(settings) &&
                          (settings->ngram != NULL) &&
                          (settings->ngram->token_count == words->name_count);
    gr_status status = GR_OK;
    const size_t needed = is_sound ? gr_words_size(recognizer) : 0U;
    gr_decoder *decoder = gr_begin_method(recognizer, memory, size, needed, &status);
    if ((decoder == NULL) || !is_sound) {
        return status;
    }
    if ((settings->ngram->state_count > (uint32_t)GR_MAX_WORD_STATES) ||
        (words->size > (uint32_t)GR_MAX_WORD_LIST_BYTES)) {
        return GR_ERROR_TOO_LONG;
    }
    word_loop fresh = {.ngram = *settings->ngram,
                       .weight_q8 = settings->weight_q8,
                       .insertion = settings->insertion};
    status = gr_list_activate(&fresh.words, words, decoder->alphabet);
    if (status == GR_OK) {
        gr_arena arena = gr_arena_at(memory);
        word_loop *self = gr_arena_take(&arena, sizeof *self);
        *self = fresh;
        lay_out(self, &decoder->search, &arena);
        decoder->method = word_method();
        decoder->state = self;
    }
    return status;
}

uint32_t gr_words(gr_recognizer *recognizer, uint16_t *rows, uint32_t capacity) {
    gr_decoder *decoder = gr_decoder_with_results(recognizer);
    if ((decoder == NULL) || (decoder->method != word_method())) {
        return 0U;
    }
    (void)gr_decoder_claim(decoder);
    const word_loop *self = decoder->state;
    for (size_t at = 0U; (rows != NULL) && (at < self->count) && (at < capacity); at++) {
        rows[at] = (uint16_t)row_at(self, self->handles[at]);
    }
    return self->count;
}
