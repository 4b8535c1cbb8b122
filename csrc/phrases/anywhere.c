/* A loop of graphemes takes up what comes before and after the name. It needs no tokens: its cost
 * is that of each frame's best unit, plus a penalty for a grapheme. So a name starts in every frame
 * at the loop's cost, and when it ends it is ranked by what it has saved.
 *
 * A syllable inside a word loses twice. It saves the penalty for only a few graphemes, and the
 * graphemes next to it must be heard as the edges of words. */
#include "grapheme/anywhere.h"

#include "decoder.h"

#define GRAPHEME_PENALTY (2 * GR_NAT)
#define EDGE_WEIGHT 6 /* the units tell a word's edge from its inside only weakly */

/* The loop's costs wrap round, as the search's offset does. */
typedef struct {
    uint32_t loop_cost;
    int32_t word_end; /* what it costs the loop more to have ended a word */
    gr_ranking found; /* costs are relative to the loop */
    gr_result kept[GR_MAX_RESULTS];
} anywhere;

/* What the loop pays in this frame for a grapheme. */
typedef struct {
    int32_t any;
    int32_t first; /* of a word */
    int32_t last;
} loop_costs;

static void start_anywhere(gr_decoder *decoder) {
    anywhere *self = decoder->state;
    self->loop_cost = 0U;
    self->word_end = 0;
    self->found = (gr_ranking){self->kept, GR_MAX_RESULTS, 0U};
    gr_name_graph_start(&decoder->names, &decoder->search);
}

static loop_costs loop_costs_of(const gr_units *units, const gr_costs *costs) {
    loop_costs least = {GR_MAX_UNIT_COST, GR_MAX_UNIT_COST, GR_MAX_UNIT_COST};
    for (uint32_t label = 1U; label < units->contexts; label++) {
        const int16_t *own = &costs->units[units->first_units[label]];
        const bool can_win = costs->best_unit[label] < gr_max(least.first, least.last);
        least.any = gr_min(least.any, costs->best_unit[label]);
        for (uint32_t other = 0U; can_win && (other < units->contexts); other++) {
            least.first =
                gr_min(least.first, own[gr_units_row(units, GR_LABEL_SPACE, label)[other]]);
            least.last = gr_min(least.last, own[gr_units_row(units, other, label)[GR_LABEL_SPACE]]);
        }
    }
    const int32_t any = least.any + GRAPHEME_PENALTY;
    return (loop_costs){any, any + (EDGE_WEIGHT * (least.first - least.any)),
                        any + (EDGE_WEIGHT * (least.last - least.any))};
}

static int32_t loop_in_search(const gr_decoder *decoder) {
    const anywhere *self = decoder->state;
    return (int32_t)(self->loop_cost - (uint32_t)decoder->search.offset);
}

static void offer_ended(const gr_decoder *decoder, int32_t extra, gr_ranking *best) {
    const gr_viterbi *search = &decoder->search;
    const int32_t shift = extra - loop_in_search(decoder);
    for (size_t i = 0U; i < search->count; i++) {
        const gr_token *token = &search->tokens[i];
        if (gr_token_is_final(search, token)) {
            const uint32_t list = token->state.history >> GR_LIST_HISTORY_BITS;
            gr_list_offer(&decoder->names.lists[list], list, token->state,
                          gr_token_cost(token) + shift, best);
        }
    }
}

/* The old roots make way for new ones, however far the loop is behind the best name. */
static void renew_roots(gr_decoder *decoder) {
    const anywhere *self = decoder->state;
    gr_viterbi *search = &decoder->search;
    const int32_t cost =
        gr_clamp(loop_in_search(decoder) + self->word_end, -GR_DEAD / 2, GR_DEAD / 2);
    const uint32_t room = search->capacity - (decoder->names.count + 1U);
    uint32_t kept = 0U;
    search->best = cost;
    for (size_t i = 0U; (i < search->count) && (kept < room); i++) {
        const gr_token *token = &search->tokens[i];
        if ((token->state.position != 0U) && (gr_token_cost(token) < search->cutoff)) {
            search->best = gr_min(search->best, gr_token_cost(token));
            search->tokens[kept] = *token;
            kept++;
        }
    }
    search->count = kept;
    search->cutoff = gr_max(search->cutoff, cost + 1);
    for (uint32_t list = 0U; list < decoder->names.count; list++) {
        gr_viterbi_add_start(search, (gr_state){0U, list << GR_LIST_HISTORY_BITS});
        search->tokens[search->count - 1U].in_blank = (int16_t)cost;
    }
}

static void step_anywhere(gr_decoder *decoder) {
    anywhere *self = decoder->state;
    const loop_costs loop = loop_costs_of(&decoder->units, &decoder->costs);
    const int32_t blank = decoder->costs.best_unit[GR_BLANK];
    const int32_t step = gr_min(loop.any, blank);
    offer_ended(decoder, loop.first - step, &self->found);
    gr_viterbi_step(&decoder->search, &decoder->costs);
    self->word_end = gr_min(self->word_end + blank, loop.last) - step;
    self->loop_cost += (uint32_t)step;
    renew_roots(decoder);
}

static void finish_anywhere(gr_decoder *decoder) {
    const anywhere *self = decoder->state;
    if (self->found.count == 0U) {
        gr_decoder_complete_search(decoder);
    }
}

static void claim_found(gr_decoder *decoder, gr_claim *claim) {
    const anywhere *self = decoder->state;
    gr_ranking best = {(void *)decoder->search.movers, GR_MAX_RESULTS, self->found.count};
    (void)memcpy(best.results, self->kept, best.count * sizeof *best.results);
    offer_ended(decoder, 0, &best);
    const int32_t saved = (best.count > 0U) ? (best.results[0].prior - best.results[0].cost) : 0;
    gr_ranking_close(&best, (int32_t)self->loop_cost);
    gr_decoder_claim_names(decoder, best, claim);
    const int32_t graphemes = (int32_t)claim->graphemes;
    claim->gap = (graphemes * GRAPHEME_PENALTY) - saved;
    claim->other_graphemes =
        (uint32_t)gr_max((int32_t)decoder->evidence.heard_count - graphemes, 0);
    claim->classifier = GR_TAG('C', 'N', 'F', 'A');
}

size_t gr_anywhere_size(void) {
    gr_arena arena = gr_arena_at(NULL);
    (void)gr_arena_take(&arena, sizeof(anywhere));
    return arena.used;
}

gr_status gr_use_anywhere(gr_recognizer *recognizer, void *memory, size_t size) {
    static const gr_method method = {start_anywhere, step_anywhere, finish_anywhere, claim_found,
                                     NULL};
    gr_status status = GR_OK;
    gr_decoder *decoder =
        gr_begin_list_method(recognizer, memory, size, gr_anywhere_size(), &status);
    if (decoder != NULL) {
        gr_arena arena = gr_arena_at(memory);
        decoder->state = gr_arena_take(&arena, sizeof(anywhere));
        decoder->method = &method;
    }
    return status;
}
