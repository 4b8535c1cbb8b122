#include "search/grapheme_loop.h"

gr_loop_settings gr_default_loop(const gr_ngram *ngram) {
    return (gr_loop_settings){ngram, 230U, (ngram != NULL) ? (-GR_NAT / 4) : GR_NAT};
}

static bool spells(gr_bytes text, const char *spelling) {
    gr_bytes own = {(const uint8_t *)spelling, 0U};
    while ((own.size < GR_GRAPHEME_BYTES) && (spelling[own.size] != '\0')) {
        own.size++;
    }
    return gr_bytes_compare(text, own) == 0;
}

gr_status gr_loop_check(const gr_loop_settings *settings, const gr_alphabet *alphabet) {
    if (!gr_weighting_is_sound(settings)) {
        return GR_ERROR_ARGUMENT;
    }
    const gr_ngram *ngram = settings->ngram;
    if (ngram == NULL) {
        return GR_OK;
    }
    bool agree = ngram->token_count == (alphabet->grapheme_count + 1U);
    for (uint32_t label = 1U; agree && (label < ngram->token_count); label++) {
        agree = spells(gr_ngram_token(ngram, label), alphabet->spellings[label][GR_CASE_LOWER]);
    }
    return agree ? GR_OK : GR_ERROR_ALPHABET;
}

void gr_loop_init(gr_loop *loop, const gr_loop_settings *settings, const gr_viterbi *search,
                  gr_arena *arena) {
    *loop = (gr_loop){.weight_q8 = settings->weight_q8,
                      .insertion = settings->insertion,
                      .label_count = search->units->contexts};
    if (settings->ngram != NULL) {
        loop->ngram = *settings->ngram;
    }
    gr_trace_init(&loop->trace, gr_link_bits(search->capacity), arena);
}

uint32_t gr_loop_first(const gr_loop *loop) {
    return loop->ngram.start << GR_LOOP_LABEL_BITS;
}

uint32_t gr_loop_arcs(const gr_loop *loop, uint32_t position, gr_arc *arcs) {
    const uint32_t last = position & GR_LABEL_END;
    if (last == GR_LABEL_END) {
        return 0U;
    }
    gr_ngram_move moves[GR_MAX_ARCS];
    if (loop->ngram.image != NULL) {
        gr_ngram_fan(&loop->ngram, position >> GR_LOOP_LABEL_BITS, moves);
    } else {
        (void)memset(moves, 0, sizeof moves);
    }
    /* The space and the end follow only graphemes. */
    const uint32_t skipped = (last == GR_LABEL_SPACE) ? 1U : 0U;
    uint32_t count = 0U;
    for (uint32_t token = skipped; token <= (loop->label_count - skipped); token++) {
        const gr_ngram_move move = moves[token];
        if (move.cost != GR_NGRAM_NEVER) {
            const bool ends = token == loop->label_count;
            const int32_t cost = gr_weighted(move.cost, loop->weight_q8) + loop->insertion;
            const uint32_t to = ends ? GR_LABEL_END : ((move.next << GR_LOOP_LABEL_BITS) | token);
            arcs[count] = (gr_arc){
                {to, 0U}, (int16_t)gr_min(cost, GR_DEAREST_ARC), (uint16_t)(to & GR_LABEL_END)};
            count++;
        }
    }
    return count;
}

static uint32_t arcs_from(void *graph, gr_state state, gr_arc *arcs) {
    gr_loop *loop = graph;
    const uint32_t label = state.position & GR_LABEL_END;
    const bool is_start = (label == GR_LABEL_SPACE) && (state.history == 0U);
    uint32_t history = state.history;
    if (!is_start && !gr_trace_extend(&loop->trace, &history, label)) {
        return 0U;
    }
    const uint32_t count = gr_loop_arcs(loop, state.position, arcs);
    for (size_t i = 0U; i < count; i++) {
        arcs[i].to.history = history;
    }
    return count;
}

static void after_frame(void *graph, gr_viterbi *search) {
    gr_loop *loop = graph;
    gr_trace_collect(&loop->trace, search);
}

void gr_loop_start(gr_loop *loop, gr_viterbi *search) {
    search->graph = (gr_graph){.arcs_from = arcs_from,
                               .graph = loop,
                               .carried = gr_trace_mask(&loop->trace),
                               .after_frame = after_frame};
    gr_trace_reset(&loop->trace);
    gr_viterbi_reset(search);
    gr_viterbi_add_start(search, (gr_state){gr_loop_first(loop), 0U});
}

/* NULL if there is none. A path that has said nothing may end too. */
static const gr_token *best_token(const gr_viterbi *search, bool must_end) {
    const gr_token *best = NULL;
    int32_t least = search->cutoff;
    for (size_t i = 0U; i < search->count; i++) {
        const gr_token *token = &search->tokens[i];
        if ((gr_token_cost(token) < least) &&
            (!must_end || (token->state.history == 0U) || gr_token_is_final(search, token))) {
            best = token;
            least = gr_token_cost(token);
        }
    }
    return best;
}

int32_t gr_loop_chain(const gr_loop *loop, const gr_viterbi *search, bool has_ended,
                      gr_text *labels) {
    const gr_token *best = best_token(search, has_ended);
    best = (best != NULL) ? best : best_token(search, false);
    const gr_trace *trace = &loop->trace;
    uint32_t link = (best != NULL) ? gr_trace_link_of(trace, best->state.history) : GR_ROOT_LINK;
    const uint32_t depth = gr_trace_depth(trace, link);
    labels->overflowed = depth > GR_MAX_TEXT;
    labels->length = labels->overflowed ? GR_MAX_TEXT : depth;
    for (uint32_t at = depth; at > 0U; at--) {
        if (at <= labels->length) {
            labels->codes[at - 1U] = (uint8_t)trace->whats[link];
        }
        link = trace->previous[link];
    }
    const int32_t cost = (best != NULL) ? gr_token_cost(best) : search->best;
    return (int32_t)((uint32_t)search->offset + (uint32_t)cost);
}
