/* A loop of graphemes takes up what comes before and after the name. It needs no tokens: its cost
 * is that of each frame's best unit, plus a penalty for a grapheme. So a name starts in every frame
 * at the loop's cost, and when it ends it is ranked by what it has saved.
 *
 * A name saves the penalty for each grapheme that it explains, so a syllable saves little. */
#include "grapheme/anywhere.h"

#include "decoder.h"

#define GRAPHEME_PENALTY (3 * GR_NAT)

typedef struct {
    uint32_t loop_cost; /* wraps round, as the search's offset does */
    gr_ranking found;   /* costs are relative to the loop */
    gr_result kept[GR_MAX_RESULTS];
} anywhere;

static void start(gr_decoder *decoder) {
    anywhere *self = decoder->state;
    self->loop_cost = 0U;
    self->found = (gr_ranking){self->kept, GR_MAX_RESULTS, 0U};
    gr_name_graph_start(&decoder->names, &decoder->search);
}

static int32_t loop_step(const gr_decoder *decoder) {
    int32_t least = GR_MAX_UNIT_COST;
    for (size_t label = 1U; label < decoder->units.contexts; label++) {
        least = gr_min(least, decoder->costs.best_unit[label]);
    }
    return gr_min(least + GRAPHEME_PENALTY, decoder->costs.best_unit[GR_BLANK]);
}

/* Ranks the names that have ended. They and the old roots leave the search. */
static void harvest(gr_decoder *decoder, int32_t loop) {
    anywhere *self = decoder->state;
    gr_viterbi *search = &decoder->search;
    const uint32_t room = search->capacity - (decoder->names.count + 1U);
    uint32_t kept = 0U;
    search->best = loop;
    for (size_t i = 0U; i < search->count; i++) {
        const gr_token *token = &search->tokens[i];
        const int32_t cost = gr_token_cost(token);
        bool stays = (token->state.position != 0U) && (cost < search->cutoff);
        if (stays && gr_token_is_final(search, token)) {
            const uint32_t list = token->state.history >> GR_LIST_HISTORY_BITS;
            gr_list_offer(&decoder->names.lists[list], list, token->state, cost - loop,
                          &self->found);
            stays = token->in_unit <= token->in_blank; /* its last grapheme may go on */
        }
        if (stays && (kept < room)) {
            search->best = gr_min(search->best, cost);
            search->tokens[kept] = *token;
            kept++;
        }
    }
    search->count = kept;
}

static void frame(gr_decoder *decoder) {
    anywhere *self = decoder->state;
    gr_viterbi *search = &decoder->search;
    gr_viterbi_step(search, &decoder->costs);
    self->loop_cost += (uint32_t)loop_step(decoder);
    const int32_t loop = gr_min((int32_t)(self->loop_cost - (uint32_t)search->offset), GR_DEAD / 2);
    harvest(decoder, loop);
    search->cutoff = gr_max(search->cutoff, search->best + 1);
    for (uint32_t list = 0U; list < decoder->names.count; list++) {
        gr_viterbi_add_start(search, (gr_state){0U, list << GR_LIST_HISTORY_BITS});
        search->tokens[search->count - 1U].in_blank = (int16_t)loop;
    }
}

static void finish(gr_decoder *decoder) {
    (void)decoder;
}

static void claim_found(gr_decoder *decoder, gr_claim *claim) {
    const anywhere *self = decoder->state;
    gr_ranking best = {(void *)decoder->search.movers, GR_MAX_RESULTS, self->found.count};
    (void)memcpy(best.results, self->kept, best.count * sizeof *best.results);
    gr_ranking_close(&best, (int32_t)self->loop_cost);
    gr_decoder_claim_names(decoder, best, claim);
    if (best.count > 0U) {
        /* Within the name alone: what it should have saved, and has not. */
        claim->gap = (self->kept[0].cost - self->kept[0].prior) +
                     ((int32_t)claim->graphemes * GRAPHEME_PENALTY);
    }
    claim->classifier = GR_TAG('C', 'N', 'F', 'A');
}

size_t gr_anywhere_size(void) {
    gr_arena arena = gr_arena_at(NULL);
    (void)gr_arena_take(&arena, sizeof(anywhere));
    return arena.used;
}

gr_status gr_use_anywhere(gr_recognizer *recognizer, void *memory, size_t size) {
    static const gr_method method = {start, frame, finish, claim_found, NULL};
    gr_status status = GR_OK;
    gr_decoder *decoder = gr_begin_change(recognizer, memory != NULL, &status);
    if (decoder == NULL) {
        return status;
    }
    if (decoder->names.count == 0U) {
        return GR_ERROR_ORDER;
    }
    if (size < gr_anywhere_size()) {
        return GR_ERROR_MEMORY;
    }
    gr_arena arena = gr_arena_at(memory);
    decoder->state = gr_arena_take(&arena, sizeof(anywhere));
    decoder->method = &method;
    return GR_OK;
}
