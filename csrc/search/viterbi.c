#include "search/viterbi.h"

#define BUCKETS 128
/* After the cap on tokens has narrowed the beam, it widens by this much in each frame. */
#define WIDENING (2 * GR_NAT)
#define UNHEARD_GRAPHEME (3 * GR_NAT)
#define MOST_COMPLETION_STEPS 256U /* more than any name has labels */

/* The frame being made. Its costs are relative to the best of the frame before. */
typedef struct {
    gr_viterbi *search;
    const gr_costs *costs;
    gr_token *tokens;
    uint32_t count;
    int32_t best;
    int32_t limit;
} frame;

void gr_viterbi_init(gr_viterbi *search, const gr_config *config, gr_arena *arena) {
    search->max_tokens = config->max_tokens;
    search->capacity = config->max_tokens + (config->max_tokens / 2U);
    search->beam = (int32_t)config->beam * GR_NAT;
    search->slot_bits = (uint32_t)gr_bit_length((2U * search->capacity) - 1U);
    /* gr_results needs this much room in the spare tokens. */
    const size_t bytes = (size_t)gr_max((int32_t)(search->capacity * sizeof(gr_token)),
                                        (int32_t)(GR_MAX_RESULTS * sizeof(gr_result)));
    search->tokens = gr_arena_take(arena, bytes);
    search->spare = gr_arena_take(arena, bytes);
    search->slots = gr_arena_take(arena, sizeof(uint16_t) << search->slot_bits);
    search->arcs = gr_arena_take(arena, sizeof(gr_arc) * 2U * GR_MAX_ARCS);
}

void gr_viterbi_reset(gr_viterbi *search) {
    search->count = 0U;
    search->best_index = 0U;
    search->best = 0;
    search->cutoff = search->beam;
    search->width = search->beam;
    search->offset = 0;
}

void gr_viterbi_add_start(gr_viterbi *search, gr_state state) {
    search->tokens[search->count] = (gr_token){state, GR_LABEL_SPACE, GR_DEAD, 0};
    search->count++;
}

/* The slot that holds this token, or the empty one where it belongs. */
static inline uint16_t *slot_of(const frame *next, gr_state state, uint32_t sound) {
    const gr_viterbi *search = next->search;
    const uint32_t mask = (1U << search->slot_bits) - 1U;
    uint32_t at = (((state.position + (state.history << 7)) ^ sound) * 2654435761U) >>
                  (32U - search->slot_bits);
    while (search->slots[at] != 0U) {
        const gr_token *token = &next->tokens[search->slots[at] - 1U];
        if ((token->state.position == state.position) && (token->sound == sound) &&
            (token->state.history == state.history)) {
            break;
        }
        at = (at + 1U) & mask;
    }
    return &search->slots[at];
}

/* Lowers the limit until at most `most` tokens are below it, ties for the best apart. */
static void tighten(frame *next, uint32_t most) {
    const int32_t span = next->limit - next->best;
    const int32_t shift = gr_bit_length((uint32_t)(span - 1) / (uint32_t)BUCKETS);
    uint16_t counts[BUCKETS] = {0};
    for (size_t i = 0U; i < next->count; i++) {
        const int32_t above = gr_token_cost(&next->tokens[i]) - next->best;
        if (above < span) {
            counts[above >> shift]++;
        }
    }
    uint32_t below = counts[0];
    for (int32_t bucket = 1; bucket < BUCKETS; bucket++) {
        below += counts[bucket];
        if (below > most) {
            next->limit = next->best + (bucket << shift);
            return;
        }
    }
}

static void clear_slots(const gr_viterbi *search) {
    (void)memset(search->slots, 0, sizeof(uint16_t) << search->slot_bits);
}

static void make_room(frame *next) {
    const uint32_t most = next->search->max_tokens;
    const uint32_t count = next->count;
    tighten(next, most);
    clear_slots(next->search);
    next->count = 0U;
    for (size_t i = 0U; i < count; i++) {
        const gr_token token = next->tokens[i];
        const int32_t cost = gr_token_cost(&token);
        /* Of too many near ties, the first ones and the best stay. */
        if ((cost < next->limit) &&
            ((next->count < most) || ((next->count == most) && (cost == next->best)))) {
            next->tokens[next->count] = token;
            next->count++;
            *slot_of(next, token.state, token.sound) = (uint16_t)next->count;
        }
    }
}

/* At least one of the two costs is below the limit, and neither above GR_DEAD. */
static inline void reach(frame *next, gr_state state, uint32_t sound, int32_t in_unit,
                         int32_t in_blank) {
    if (next->count == next->search->capacity) {
        make_room(next);
    }
    uint16_t *slot = slot_of(next, state, sound);
    if (*slot == 0U) {
        next->tokens[next->count] = (gr_token){state, sound, (int16_t)in_unit, (int16_t)in_blank};
        next->count++;
        *slot = (uint16_t)next->count;
    } else {
        gr_token *token = &next->tokens[*slot - 1U];
        token->in_unit = (int16_t)gr_min(token->in_unit, in_unit);
        token->in_blank = (int16_t)gr_min(token->in_blank, in_blank);
    }
    const int32_t cost = gr_min(in_unit, in_blank);
    if (cost < next->best) {
        next->best = cost;
        next->limit = gr_min(next->limit, cost + next->search->width);
    }
}

/* Enters the units of `grapheme`, one for each label that can follow it. */
static void enter(frame *next, gr_state state, uint32_t left, uint32_t grapheme, int32_t cost) {
    const gr_viterbi *search = next->search;
    const gr_units *units = search->units;
    const uint8_t *row = gr_units_row(units, left, grapheme);
    const uint32_t first_unit = units->first_units[grapheme];
    const uint32_t count = search->graph.arcs_from(search->graph.graph, state, search->arcs);
    for (size_t i = 0U; i < count; i++) {
        const gr_arc *arc = &search->arcs[i];
        const uint32_t right = (arc->label == GR_LABEL_END) ? GR_LABEL_SPACE : arc->label;
        if (right < units->contexts) {
            const uint32_t unit = first_unit + row[right];
            const int32_t total = cost + arc->cost + next->costs->units[unit];
            if (total < next->limit) {
                reach(next, arc->to, (unit << 16) | (grapheme << 8) | arc->label, total, GR_DEAD);
            }
        }
    }
}

static inline void pass_on(frame *next, const gr_token *token) {
    const gr_viterbi *search = next->search;
    const gr_costs *costs = next->costs;
    const int32_t from_unit = token->in_unit - search->best;
    const int32_t from_blank = token->in_blank - search->best;
    const int32_t from_either = gr_min(from_unit, from_blank);
    const uint32_t said = (token->sound >> 8) & 0xFFU;
    const uint32_t label = token->sound & 0xFFU;

    int32_t in_unit = from_unit + costs->units[token->sound >> 16];
    in_unit = (in_unit < next->limit) ? in_unit : GR_DEAD;
    const int32_t in_blank = from_either + costs->units[GR_BLANK];
    if (gr_min(in_unit, in_blank) < next->limit) {
        reach(next, token->state, token->sound, in_unit, in_blank);
    }

    /* The same grapheme twice needs a blank between. Most tokens stop at the cheap test here,
     * without touching the graph. */
    if ((label != GR_LABEL_SPACE) && (label != GR_LABEL_END)) {
        const int32_t cost = (label == said) ? from_blank : from_either;
        if ((cost + costs->best_unit[label]) < next->limit) {
            enter(next, token->state, said, label, cost);
        }
        return;
    }
    gr_arc *firsts = &search->arcs[GR_MAX_ARCS];
    const uint32_t count = search->graph.arcs_from(search->graph.graph, token->state, firsts);
    for (size_t i = 0U; i < count; i++) {
        const uint32_t first = firsts[i].label;
        const int32_t cost = ((first == said) ? from_blank : from_either) + firsts[i].cost;
        if (((first - 1U) < (search->units->contexts - 1U)) &&
            ((cost + costs->best_unit[first]) < next->limit)) {
            enter(next, firsts[i].to, GR_LABEL_SPACE, first, cost);
        }
    }
}

void gr_viterbi_step(gr_viterbi *search, const gr_costs *costs) {
    if (search->count == 0U) {
        return;
    }
    /* The best token can always go to its blank, so the new best is no worse than that. */
    const int32_t sure = costs->units[GR_BLANK];
    frame next = {search, costs, search->spare, 0U, sure, sure + search->width};
    clear_slots(search);
    /* The best token goes first: it brings the limit down for all the others. */
    const gr_token best_token = search->tokens[search->best_index];
    search->tokens[search->best_index] = search->tokens[0];
    search->tokens[0] = best_token;
    for (size_t i = 0U; i < search->count; i++) {
        if (gr_token_cost(&search->tokens[i]) < search->cutoff) {
            pass_on(&next, &search->tokens[i]);
        }
    }
    if (next.count > search->max_tokens) {
        tighten(&next, search->max_tokens);
    }
    search->best_index = 0U;
    while (((search->best_index + 1U) < next.count) &&
           (gr_token_cost(&next.tokens[search->best_index]) != next.best)) {
        search->best_index++;
    }
    search->offset = (int32_t)((uint32_t)search->offset + (uint32_t)search->best);
    search->spare = search->tokens;
    search->tokens = next.tokens;
    search->count = next.count;
    search->best = next.best;
    search->cutoff = next.limit;
    search->width = gr_min((next.limit - next.best) + WIDENING, search->beam);
}

static bool has_final_token(const gr_viterbi *search) {
    bool found = false;
    for (size_t i = 0U; !found && (i < search->count); i++) {
        found = gr_token_is_final(search, &search->tokens[i]);
    }
    return found;
}

void gr_viterbi_complete(gr_viterbi *search, gr_costs *costs) {
    for (size_t unit = 0U; unit < search->units->header->unit_count; unit++) {
        costs->units[unit] = UNHEARD_GRAPHEME;
    }
    for (size_t grapheme = 0U; grapheme <= GR_MAX_GRAPHEMES; grapheme++) {
        costs->best_unit[grapheme] = UNHEARD_GRAPHEME;
    }
    /* Waiting is dear, so that every token moves on in every step. */
    costs->units[GR_BLANK] = GR_MAX_UNIT_COST;
    for (uint32_t step = 0U; (step < MOST_COMPLETION_STEPS) && !has_final_token(search); step++) {
        for (size_t i = 0U; i < search->count; i++) {
            gr_token *token = &search->tokens[i];
            token->in_blank = (int16_t)gr_token_cost(token);
            token->in_unit = GR_DEAD;
        }
        gr_viterbi_step(search, costs);
    }
}
