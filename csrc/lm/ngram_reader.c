#include "lm/ngram_reader.h"

#include "lexicon/list.h"

#define VOCABULARY GR_TAG('V', 'O', 'C', 'A')
#define LARGEST_STEP 32U

static inline uint32_t number_at(gr_column column, uint32_t index) {
    const uint8_t *bytes = &column.bytes[(size_t)index * column.width];
    uint32_t number = bytes[0];
    if (column.width > 1U) {
        number |= (uint32_t)bytes[1] << 8;
    }
    if (column.width > 2U) {
        number |= (uint32_t)bytes[2] << 16;
    }
    return number;
}

static gr_column take_column(gr_bytes *rest, uint32_t count, uint32_t largest) {
    const uint32_t width = ((uint32_t)gr_bit_length(largest | 1U) + 7U) / 8U;
    return (gr_column){gr_bytes_take(rest, count * width), width};
}

static bool state_is_sound(const gr_ngram *ngram, uint32_t state, uint32_t arc_count) {
    const uint32_t first = number_at(ngram->first_arcs, state);
    const uint32_t end = number_at(ngram->first_arcs, state + 1U);
    bool sound = (first <= end) && (end <= arc_count) &&
                 ((state == 0U) || (number_at(ngram->shorter, state) < state));
    uint32_t least_token = 0U;
    for (uint32_t arc = first; sound && (arc < end); arc++) {
        const uint32_t token = number_at(ngram->tokens, arc);
        sound = (token >= least_token) && (token <= ngram->token_count) &&
                (number_at(ngram->targets, arc) < ngram->state_count);
        least_token = token + 1U;
    }
    return sound;
}

static bool open_automaton(gr_ngram *ngram) {
    gr_bytes rest = gr_image_section(ngram->image, GR_TAG('N', 'G', 'R', 'M'));
    const gr_ngram_header *header = gr_bytes_take(&rest, sizeof *header);
    if ((header == NULL) || (header->state_count > (uint32_t)GR_MAX_NGRAM_SIZE) ||
        (header->arc_count > (uint32_t)GR_MAX_NGRAM_SIZE) ||
        (header->start >= header->state_count) || (header->order == 0U) ||
        (header->order > (uint32_t)GR_MAX_NGRAM_ORDER) || (header->cost_step > LARGEST_STEP) ||
        (header->least_backoff > 0) || (header->least_backoff < (-64 * GR_NAT))) {
        return false;
    }
    const uint32_t states = header->state_count;
    const uint32_t arcs = header->arc_count;
    ngram->token_count = header->token_count;
    ngram->order = header->order;
    ngram->state_count = states;
    ngram->start = header->start;
    ngram->cost_step = header->cost_step;
    ngram->least_backoff = header->least_backoff;
    ngram->first_arcs = take_column(&rest, states + 1U, arcs);
    ngram->shorter = take_column(&rest, states, states);
    ngram->backoffs = gr_bytes_take(&rest, states);
    ngram->tokens = take_column(&rest, arcs, ngram->token_count);
    ngram->targets = take_column(&rest, arcs, states);
    ngram->costs = gr_bytes_take(&rest, arcs);
    bool sound =
        (ngram->costs != NULL) && (gr_piece_count(ngram->image, VOCABULARY) == ngram->token_count);
    for (uint32_t state = 0U; sound && (state < states); state++) {
        sound = state_is_sound(ngram, state, arcs);
    }
    return sound;
}

gr_status gr_ngram_open(gr_ngram *ngram, const void *image, size_t size) {
    if (ngram == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    *ngram = (gr_ngram){.image = image};
    gr_status status = gr_image_check(image, size, GR_NGRAM_MAGIC, GR_NGRAM_VERSION);
    if ((status == GR_OK) && !open_automaton(ngram)) {
        status = GR_ERROR_DAMAGED;
    }
    if (status != GR_OK) {
        *ngram = (gr_ngram){.image = NULL};
    }
    return status;
}

static int32_t backoff_of(const gr_ngram *ngram, uint32_t state) {
    return ngram->least_backoff + (ngram->backoffs[state] * ngram->cost_step);
}

static gr_ngram_move move_of(const gr_ngram *ngram, uint32_t arc, int32_t backoff) {
    return (gr_ngram_move){number_at(ngram->targets, arc),
                           gr_max(backoff + (ngram->costs[arc] * ngram->cost_step), 0)};
}

int32_t gr_ngram_step(const gr_ngram *ngram, uint32_t *state, uint32_t token) {
    int32_t backoff = 0;
    for (uint32_t depth = 0U; depth < ngram->order; depth++) {
        const uint32_t end = number_at(ngram->first_arcs, *state + 1U);
        uint32_t low = number_at(ngram->first_arcs, *state);
        uint32_t high = end;
        while (low < high) {
            const uint32_t middle = low + ((high - low) / 2U);
            if (number_at(ngram->tokens, middle) < token) {
                low = middle + 1U;
            } else {
                high = middle;
            }
        }
        if ((low < end) && (number_at(ngram->tokens, low) == token)) {
            const gr_ngram_move move = move_of(ngram, low, backoff);
            *state = move.next;
            return move.cost;
        }
        if (*state == 0U) {
            break;
        }
        backoff += backoff_of(ngram, *state);
        *state = number_at(ngram->shorter, *state);
    }
    return GR_NGRAM_NEVER;
}

void gr_ngram_fan(const gr_ngram *ngram, uint32_t state, gr_ngram_move *moves) {
    for (size_t token = 0U; token <= ngram->token_count; token++) {
        moves[token] = (gr_ngram_move){0U, GR_NGRAM_NEVER};
    }
    int32_t backoff = 0;
    uint32_t at = state;
    for (uint32_t depth = 0U; depth < ngram->order; depth++) {
        const uint32_t end = number_at(ngram->first_arcs, at + 1U);
        for (uint32_t arc = number_at(ngram->first_arcs, at); arc < end; arc++) {
            gr_ngram_move *move = &moves[number_at(ngram->tokens, arc)];
            if (move->cost == GR_NGRAM_NEVER) {
                *move = move_of(ngram, arc, backoff);
            }
        }
        if (at == 0U) {
            break;
        }
        backoff += backoff_of(ngram, at);
        at = number_at(ngram->shorter, at);
    }
}

gr_bytes gr_ngram_token(const gr_ngram *ngram, uint32_t token) {
    return gr_piece_of(ngram->image, VOCABULARY, token);
}

bool gr_weighting_is_sound(const gr_loop_settings *settings) {
    return (settings != NULL) && (settings->weight_q8 <= (uint32_t)GR_MAX_NGRAM_WEIGHT_Q8) &&
           (settings->insertion >= -GR_MAX_INSERTION) &&
           (settings->insertion <= GR_MAX_INSERTION) &&
           ((settings->ngram == NULL) || (settings->ngram->image != NULL));
}
