/* The graph of spelling with no list: the phrasebook, composed with an n-gram over letters. */
#include "grapheme/spelling.h"
#include "recognizer.h"
#include "search/grapheme_loop.h"
#include "spelling/phrasebook.h"

/* A position is the n-gram's state, and a piece: what the last phrase meant. The piece goes into
 * the trace only when the next phrase begins, since few paths get that far. A history is the
 * phrase's state, and the trace's link. */
#define PIECE_BITS 8U
#define PIECE_MASK 0xFFU
#define TWICE 0x80U /* in a piece */
#define PHRASE_MASK ((1U << GR_PHRASE_BITS) - 1U)

typedef struct {
    gr_phrasebook book;
    gr_loop loop;    /* for its n-gram, weights and trace */
    gr_ranking best; /* a handle is a token's index */
} letter_writer;

/* Appends labels, in which a space may also be GR_MEANS_HYPHEN. */
static void put_piece(const letter_writer *self, uint32_t piece, gr_text *letters) {
    const uint32_t meaning = piece & ~TWICE;
    for (uint32_t left = (meaning == piece) ? 1U : 2U; left > 0U; left--) {
        if (meaning >= (uint32_t)GR_MEANS_GAP) {
            gr_text_put(letters, (meaning == (uint32_t)GR_MEANS_GAP) ? GR_LABEL_SPACE : meaning);
        } else if (meaning != (uint32_t)GR_MEANS_NOTHING) {
            gr_put_letters(&self->book, meaning, letters);
        }
    }
}

static int32_t token_cost(const gr_loop *loop, uint32_t *context, uint32_t token) {
    const int32_t cost =
        (loop->ngram.image != NULL) ? gr_ngram_step(&loop->ngram, context, token) : 0;
    return gr_weighted(gr_min(cost, GR_DEAREST_ARC), loop->weight_q8);
}

/* Moves the position on by a piece, and returns the cost. */
static int32_t write_piece(const letter_writer *self, uint32_t piece, uint32_t *position) {
    gr_text letters;
    gr_text_clear(&letters);
    put_piece(self, piece, &letters);
    uint32_t context = *position >> PIECE_BITS;
    int32_t cost = 0;
    for (size_t i = 0U; i < letters.length; i++) {
        const uint32_t letter = letters.codes[i];
        cost += self->loop.insertion +
                token_cost(&self->loop, &context,
                           (letter < self->loop.label_count) ? letter : GR_LABEL_SPACE);
    }
    *position = (context << PIECE_BITS) | piece;
    return gr_clamp(cost, -GR_DEAREST_ARC, GR_DEAREST_ARC);
}

static uint32_t letter_arcs(void *graph, gr_state state, gr_arc *arcs) {
    letter_writer *self = graph;
    const uint32_t phrase = state.history & PHRASE_MASK;
    gr_state from = {state.position, state.history & ~PHRASE_MASK};
    if ((phrase == GR_PHRASE_START) && ((from.position & (PIECE_MASK & ~TWICE)) != 0U)) {
        if (!gr_trace_extend(&self->loop.trace, &from.history, from.position & PIECE_MASK)) {
            return 0U;
        }
        from.position &= ~PIECE_MASK;
    }
    const uint32_t twice = from.position & TWICE;
    uint32_t count = 0U;
    gr_step step = {0};
    for (uint32_t i = phrase; !step.is_last; i++) {
        step = gr_step_at(&self->book, i);
        gr_state to = {from.position, from.history | step.next};
        if (step.meaning > (uint32_t)GR_MEANS_HYPHEN) {
            if (twice != 0U) {
                continue;
            }
            to.position |= (step.meaning == (uint32_t)GR_MEANS_DOUBLE) ? TWICE : 0U;
        } else if (step.meaning != (uint32_t)GR_MEANS_NOTHING) {
            step.cost += write_piece(self, step.meaning | twice, &to.position);
        }
        arcs[count] = (gr_arc){to, (int16_t)step.cost, (uint16_t)step.label};
        count++;
    }
    return count;
}

static void collect_pieces(void *graph, gr_viterbi *search) {
    letter_writer *self = graph;
    gr_trace_collect(&self->loop.trace, search);
}

static void start_letters(gr_decoder *decoder) {
    letter_writer *self = decoder->state;
    decoder->search.graph = (gr_graph){.arcs_from = letter_arcs,
                                       .graph = self,
                                       .goes_on_after_names = true,
                                       .after_frame = collect_pieces};
    gr_trace_reset(&self->loop.trace);
    gr_viterbi_add_start(&decoder->search, (gr_state){self->loop.ngram.start << PIECE_BITS, 0U});
}

/* Of a path with more than GR_MAX_TEXT letters, the first ones. */
static void letters_of(const letter_writer *self, gr_state state, gr_text *letters) {
    const gr_trace *trace = &self->loop.trace;
    uint8_t pieces[GR_MAX_TEXT];
    uint32_t link = gr_trace_link_of(trace, state.history);
    const uint32_t depth = gr_trace_depth(trace, link);
    for (uint32_t at = depth; at > 0U; at--) {
        pieces[(at - 1U) % GR_MAX_TEXT] = (uint8_t)trace->whats[link];
        link = trace->previous[link];
    }
    gr_text_clear(letters);
    for (size_t i = 0U; (i < depth) && (i < GR_MAX_TEXT); i++) {
        put_piece(self, pieces[i], letters);
    }
    put_piece(self, state.position & PIECE_MASK, letters);
}

/* It claims no names, and keeps the ranking to itself. */
static void rank_letters(gr_decoder *decoder, gr_claim *claim) {
    letter_writer *self = decoder->state;
    const gr_viterbi *search = &decoder->search;
    self->best = (gr_ranking){(void *)search->movers, GR_MAX_RESULTS, 0U};
    for (uint32_t i = 0U; i < search->count; i++) {
        const gr_token *token = &search->tokens[i];
        const bool is_silent = (token->sound == GR_LABEL_SPACE) &&
                               (gr_token_cost(token) < search->cutoff); /* the start's token */
        uint32_t context = token->state.position >> PIECE_BITS;
        gr_result result = {.row = GR_EMPTY_HASH, .handle = i, .cost = gr_token_cost(token)};
        if (is_silent || gr_token_is_final(search, token)) {
            gr_text letters;
            letters_of(self, token->state, &letters);
            for (size_t at = 0U; at < letters.length; at++) { /* so that each text comes once */
                result.row = gr_hash(result.row, letters.codes[at]);
            }
            if (decoder->has_ended && (letters.length > 0U)) {
                result.cost += token_cost(&self->loop, &context, self->loop.label_count);
            }
            gr_ranking_offer(&self->best, &result);
        }
    }
    gr_ranking_close(&self->best, search->offset);
    claim->count = 0U;
}

static const gr_result *ranked(gr_decoder *decoder, uint32_t rank, gr_text *letters) {
    const letter_writer *self = decoder->state;
    (void)gr_decoder_claim(decoder);
    if (rank >= self->best.count) {
        return NULL;
    }
    const gr_result *result = &self->best.results[rank];
    letters_of(self, decoder->search.tokens[result->handle].state, letters);
    return result;
}

gr_loop_settings gr_default_letters(const gr_ngram *ngram) {
    return (gr_loop_settings){ngram, 205U, (ngram != NULL) ? 0 : (2 * GR_NAT)};
}

static letter_writer *take_writer(const gr_viterbi *search, const gr_loop_settings *settings,
                                  gr_arena *arena) {
    letter_writer *self = gr_arena_take(arena, sizeof *self);
    gr_loop counted;
    gr_loop_init((self != NULL) ? &self->loop : &counted, settings, search, arena);
    return self;
}

size_t gr_letters_size(const gr_recognizer *recognizer) {
    if (recognizer == NULL) {
        return 0U;
    }
    const gr_loop_settings settings = gr_default_letters(NULL);
    gr_arena arena = gr_arena_at(NULL);
    (void)take_writer(&recognizer->decoder.search, &settings, &arena);
    return arena.used;
}

static const gr_method *letters_method(void) {
    static const gr_method method = {start_letters, gr_decoder_step_search,
                                     gr_decoder_complete_search, rank_letters, NULL};
    return &method;
}

gr_status gr_use_letters(gr_recognizer *recognizer, void *memory, size_t size,
                         const gr_loop_settings *settings) {
    gr_status status = GR_OK;
    gr_decoder *decoder =
        gr_begin_method(recognizer, memory, size, gr_letters_size(recognizer), &status);
    if (decoder == NULL) {
        return status;
    }
    gr_phrasebook book;
    status = gr_phrasebook_open(&book, decoder->image);
    if (status == GR_OK) {
        status = gr_loop_check(settings, decoder->alphabet);
    }
    if (status == GR_OK) {
        gr_arena arena = gr_arena_at(memory);
        letter_writer *self = take_writer(&decoder->search, settings, &arena);
        self->book = book;
        decoder->method = letters_method();
        decoder->state = self;
    }
    return status;
}

gr_status gr_letters_at(gr_recognizer *recognizer, uint32_t rank, char *text, size_t capacity,
                        gr_result *result) {
    if ((text == NULL) || (capacity == 0U) || (result == NULL)) {
        return GR_ERROR_ARGUMENT;
    }
    text[0] = '\0';
    gr_decoder *decoder = gr_decoder_with_results(recognizer);
    if ((decoder == NULL) || (decoder->method != letters_method())) {
        return GR_ERROR_ORDER;
    }
    gr_text letters;
    const gr_result *found = ranked(decoder, rank, &letters);
    if (found == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    *result = (gr_result){.cost = found->cost, .probability_q15 = found->probability_q15};
    gr_status status = GR_OK;
    size_t used = 0U;
    for (size_t i = 0U; (status == GR_OK) && (i < letters.length); i++) {
        const bool is_hyphen = letters.codes[i] == (uint8_t)GR_MEANS_HYPHEN;
        const uint8_t label = is_hyphen ? GR_LABEL_SPACE : letters.codes[i];
        status = gr_labels_write(decoder->alphabet, (gr_bytes){&label, 1U}, &text[used],
                                 capacity - used);
        for (; text[used] != '\0'; used++) {
            if (is_hyphen) {
                text[used] = '-';
            }
        }
    }
    return status;
}
