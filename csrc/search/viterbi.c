/* A frame has two halves. First every token stays, in its unit or the blank, and those that could
 * afford their next grapheme are noted as movers. That shows how the costs lie, so the limit is
 * known before the dear half, in which the movers follow the graph's arcs. */
#include "search/viterbi.h"

#define BUCKETS 128
#define TOKENS_A_MOVER 2U /* a guess, to leave room for them */
#define SAMPLED 3U        /* one token in so many shows well enough how the costs lie */
#define WIDENING (6 * GR_NAT)
#define MARGIN (3 * GR_NAT / 2)
#define UNHEARD_GRAPHEME (3 * GR_NAT)
#define MOST_COMPLETION_STEPS 256U /* more than any name has labels */

/* The frame being made. Its costs are relative to the best of the frame before. */
typedef struct {
    gr_viterbi *search;
    const gr_costs *costs;
    int16_t entry_costs[GR_LABEL_END + 1U]; /* the least that it can cost to move on, by label */
    uint32_t mover_count;                   /* a mover's costs include its entry cost */
    int32_t best_mover;
    int32_t mover_limit;
    int32_t best; /* of the tokens */
    int32_t limit;
    uint32_t arc_count;
} frame;

typedef struct {
    int32_t least;
    int32_t limit;
    int32_t shift;
    uint32_t counts[BUCKETS];
} histogram;

void gr_viterbi_init(gr_viterbi *search, const gr_config *config, gr_arena *arena) {
    search->capacity = config->max_tokens;
    search->mover_capacity = (config->max_tokens / 4U) + (2U * GR_MAX_LISTS);
    search->beam = (int32_t)config->beam * GR_NAT;
    search->slot_bits = (uint32_t)gr_bit_length(search->capacity + (search->capacity / 4U));
    search->tokens = gr_arena_take(arena, search->capacity * sizeof(gr_token));
    search->movers =
        gr_arena_take(arena, (size_t)gr_max((int32_t)(search->mover_capacity * sizeof(gr_token)),
                                            (int32_t)(GR_MAX_RESULTS * sizeof(gr_result))));
    search->slots = gr_arena_take(arena, sizeof(uint16_t) << search->slot_bits);
    search->arcs = gr_arena_take(arena, sizeof(gr_arc) * 2U * GR_MAX_ARCS);
}

void gr_viterbi_reset(gr_viterbi *search) {
    search->count = 0U;
    search->best = 0;
    search->cutoff = search->beam;
    search->width = search->beam;
    search->offset = 0;
}

void gr_viterbi_add_start(gr_viterbi *search, gr_state state) {
    search->tokens[search->count] = (gr_token){state, GR_LABEL_SPACE, GR_DEAD, 0};
    search->count++;
}

static void histogram_start(histogram *costs, int32_t least, int32_t limit) {
    costs->least = least;
    costs->limit = limit;
    costs->shift = gr_bit_length((uint32_t)gr_max(limit - least, 0) / (uint32_t)BUCKETS);
    (void)memset(costs->counts, 0, sizeof costs->counts);
}

/* Looks at one token in `stride`, which stands for `weight`. */
static GR_INLINE void histogram_add(histogram *restrict costs, const gr_token *restrict tokens,
                                    size_t count, size_t stride, uint32_t weight) {
    const int32_t least = costs->least;
    const int32_t limit = costs->limit;
    const int32_t shift = costs->shift;
    for (size_t i = 0U; i < count; i += stride) {
        const int32_t cost = gr_token_cost(&tokens[i]);
        if (cost < limit) {
            costs->counts[(cost - least) >> shift] += weight;
        }
    }
}

/* The limit that at most `most` are below, near ties for the best apart. */
static int32_t histogram_limit(const histogram *costs, uint32_t most) {
    uint32_t below = costs->counts[0];
    for (int32_t bucket = 1; bucket < BUCKETS; bucket++) {
        below += costs->counts[bucket];
        if (below > most) {
            return gr_min(costs->least + (bucket << costs->shift), costs->limit);
        }
    }
    return costs->limit;
}

/* Keeps up to `most` tokens below the limit, and one with the best cost in any case. Returns
 * how many are left. */
static uint32_t compact(gr_token *tokens, size_t count, int32_t best, int32_t limit, size_t most) {
    gr_token *kept = tokens;
    const gr_token *token = tokens;
    const gr_token *end = &tokens[count];
    const int32_t above_best = gr_max(limit, best + 1);
    for (; (token < end) && (kept < &tokens[most]); token++) {
        if (gr_token_cost(token) < above_best) {
            *kept = *token;
            kept++;
        }
    }
    while ((token < end) && (gr_token_cost(token) != best)) {
        token++;
    }
    if (token < end) {
        *kept = *token;
        kept++;
    }
    return (uint32_t)(kept - tokens);
}

/* Drops the worst third of a full array, by lowering its limit. */
static uint32_t thin_out(gr_token *tokens, uint32_t count, int32_t best, int32_t *limit) {
    const uint32_t most = count - (count / 3U);
    histogram costs;
    histogram_start(&costs, best, *limit);
    histogram_add(&costs, tokens, count, 1U, 1U);
    *limit = histogram_limit(&costs, most);
    return compact(tokens, count, best, *limit, most);
}

static uint32_t said_by(uint32_t sound) {
    return (sound >> 8) & 0xFFU;
}

static void note_mover(frame *next, const gr_token *token, int32_t cost, int32_t from_blank) {
    gr_viterbi *search = next->search;
    search->movers[next->mover_count] =
        (gr_token){token->state, token->sound, (int16_t)cost, (int16_t)gr_min(from_blank, GR_DEAD)};
    next->mover_count++;
    next->best_mover = gr_min(next->best_mover, cost);
    if (next->mover_count == search->mover_capacity) {
        next->mover_count =
            thin_out(search->movers, next->mover_count, next->best_mover, &next->mover_limit);
    }
}

static void stay(frame *next) {
    gr_viterbi *search = next->search;
    const int16_t *unit_costs = next->costs->units;
    const int32_t base = search->best;
    const int32_t cutoff = search->cutoff;
    const int32_t limit = next->limit;
    const int32_t to_blank = unit_costs[GR_BLANK] - base;
    const gr_token *end = &search->tokens[search->count];
    gr_token *kept = search->tokens;
    int32_t best = next->best;
    for (const gr_token *token = search->tokens; token < end; token++) {
        const int32_t either = gr_token_cost(token);
        if (either < cutoff) {
            const uint32_t sound = token->sound;
            const int32_t entry = next->entry_costs[sound & 0xFFU] - base;
            if ((either + entry) < next->mover_limit) {
                note_mover(next, token, either + entry, token->in_blank + entry);
            }
            const int32_t in_unit = (token->in_unit - base) + unit_costs[sound >> 16];
            const int32_t cost = gr_min(in_unit, either + to_blank);
            if (cost < limit) {
                best = gr_min(best, cost);
                *kept = (gr_token){token->state, sound,
                                   (int16_t)((in_unit < limit) ? in_unit : GR_DEAD),
                                   (int16_t)(either + to_blank)};
                kept++;
            }
        }
    }
    search->count = (uint32_t)(kept - search->tokens);
    next->best = best;
}

/* Lowers the limit until the tokens and the movers' likely offspring fit. */
static void plan(frame *next) {
    gr_viterbi *search = next->search;
    const int32_t least = gr_min(next->best, next->best_mover);
    const uint32_t most = search->capacity - (search->capacity / 8U);
    next->limit = gr_min(next->limit, next->best + search->width);
    if ((search->count + (TOKENS_A_MOVER * next->mover_count)) > most) {
        histogram costs;
        histogram_start(&costs, least, next->limit);
        histogram_add(&costs, search->tokens, search->count, SAMPLED, SAMPLED);
        histogram_add(&costs, search->movers, next->mover_count, 1U, TOKENS_A_MOVER);
        next->limit = histogram_limit(&costs, most);
        search->count =
            compact(search->tokens, search->count, next->best, next->limit, search->capacity - 2U);
    }
}

static GR_INLINE uint32_t hash_of(uint32_t position, uint32_t history, uint32_t sound) {
    return (position + (history * 129U) + sound) * 2654435761U;
}

/* The slot that holds this token, or the empty one where it belongs. */
static GR_INLINE uint16_t *slot_of(const gr_viterbi *search, gr_state state, uint32_t sound) {
    const uint32_t shift = 32U - search->slot_bits;
    const uint32_t history = state.history | search->graph.carried;
    for (uint32_t hash = hash_of(state.position, history, sound);; hash += 1U << shift) {
        uint16_t *slot = &search->slots[hash >> shift];
        if (*slot == 0U) {
            return slot;
        }
        const gr_token *token = &search->tokens[*slot - 1U];
        if ((token->state.position == state.position) && (token->sound == sound) &&
            ((token->state.history | search->graph.carried) == history)) {
            return slot;
        }
    }
}

/* Only tokens in a unit that some mover can afford need to be found again. No two are the same. */
static void fill_slots(const frame *next) {
    const gr_viterbi *search = next->search;
    const int16_t *unit_costs = next->costs->units;
    const int32_t limit = next->limit;
    const uint32_t shift = 32U - search->slot_bits;
    const uint32_t carried = search->graph.carried;
    const gr_token *token = search->tokens;
    const uint32_t count = search->count;
    uint16_t *slots = search->slots;
    (void)memset(slots, 0, sizeof(uint16_t) << search->slot_bits);
    for (uint32_t number = 1U; number <= count; number++) {
        if (unit_costs[token->sound >> 16] < limit) {
            uint32_t hash =
                hash_of(token->state.position, token->state.history | carried, token->sound);
            while (slots[hash >> shift] != 0U) {
                hash += 1U << shift;
            }
            slots[hash >> shift] = (uint16_t)number;
        }
        token++;
    }
}

static GR_INLINE void reach(frame *next, gr_state state, uint32_t sound, int32_t cost) {
    gr_viterbi *search = next->search;
    if (cost < next->best) {
        next->best = cost;
        next->limit = gr_min(next->limit, cost + search->width);
    }
    uint16_t *slot = slot_of(search, state, sound);
    if (*slot != 0U) {
        gr_token *token = &search->tokens[*slot - 1U];
        if (cost < token->in_unit) {
            token->in_unit = (int16_t)cost;
            token->state.history = (cost < token->in_blank) ? state.history : token->state.history;
        }
        return;
    }
    search->tokens[search->count] = (gr_token){state, sound, (int16_t)cost, GR_DEAD};
    search->count++;
    *slot = (uint16_t)search->count;
    if (search->count == search->capacity) {
        search->count = thin_out(search->tokens, search->count, next->best, &next->limit);
        fill_slots(next);
    }
}

/* Enters the units of `grapheme`, one for each label that can follow it. */
static void enter(frame *next, gr_state state, uint32_t left, uint32_t grapheme, int32_t cost) {
    const gr_viterbi *search = next->search;
    const gr_arc *end =
        &search->arcs[search->graph.arcs_from(search->graph.graph, state, search->arcs)];
    next->arc_count += (uint32_t)(end - search->arcs);
    const gr_units *units = search->units;
    const uint8_t *row = gr_units_row(units, left, grapheme);
    const int16_t *unit_costs = &next->costs->units[units->first_units[grapheme]];
    const uint32_t sound = ((uint32_t)units->first_units[grapheme] << 16) | (grapheme << 8);
    for (const gr_arc *arc = search->arcs; arc < end; arc++) {
        const uint32_t right = (arc->label == GR_LABEL_END) ? GR_LABEL_SPACE : arc->label;
        if (right < units->contexts) {
            const uint32_t unit = row[right];
            const int32_t total = cost + arc->cost + unit_costs[unit];
            if (total < next->limit) {
                reach(next, arc->to, sound + (unit << 16) + arc->label, total);
            }
        }
    }
}

/* The same grapheme twice needs a blank between. */
static void move(frame *next, const gr_token *mover) {
    const gr_viterbi *search = next->search;
    const uint32_t said = said_by(mover->sound);
    const uint32_t label = mover->sound & 0xFFU;
    const int32_t from_either = mover->in_unit - next->entry_costs[label];
    const int32_t from_blank = mover->in_blank - next->entry_costs[label];
    if ((label != GR_LABEL_SPACE) && (label != GR_LABEL_END)) {
        enter(next, mover->state, said, label, (label == said) ? from_blank : from_either);
        return;
    }
    /* The edge of a word is not said, so the move goes one arc further. */
    gr_arc *firsts = &search->arcs[GR_MAX_ARCS];
    const uint32_t count = search->graph.arcs_from(search->graph.graph, mover->state, firsts);
    for (size_t i = 0U; i < count; i++) {
        const uint32_t first = firsts[i].label;
        const int32_t cost = ((first == said) ? from_blank : from_either) + firsts[i].cost;
        if (((first - 1U) < (search->units->contexts - 1U)) &&
            ((cost + next->entry_costs[first]) < next->limit)) {
            enter(next, firsts[i].to, GR_LABEL_SPACE, first, cost);
        }
    }
}

/* Movers near the limit go last, and only while the frame has arcs to spare: that bounds the work
 * in noise, where many are about equally poor. */
static void move_all(frame *next) {
    const gr_viterbi *search = next->search;
    const gr_token *end = &search->movers[next->mover_count];
    int32_t from = INT16_MIN;
    int32_t to = gr_min(next->limit, next->mover_limit) - (3 * MARGIN);
    uint32_t most_arcs = UINT32_MAX;
    for (uint32_t round = 0U; (round < 4U) && (next->arc_count < most_arcs); round++) {
        const uint32_t span = (uint32_t)gr_max(to - from, 0);
        for (const gr_token *mover = search->movers; mover < end; mover++) {
            if (((uint32_t)(mover->in_unit - from) < span) && (mover->in_unit < next->limit)) {
                move(next, mover);
                if (next->arc_count >= most_arcs) {
                    break;
                }
            }
        }
        from = to;
        to += MARGIN;
        most_arcs = (5U * search->capacity) / 8U;
    }
}

static void set_entry_costs(frame *next) {
    int16_t least = GR_MAX_UNIT_COST;
    for (size_t label = 1U; label < next->search->units->contexts; label++) {
        next->entry_costs[label] = next->costs->best_unit[label];
        least = (int16_t)gr_min(least, next->entry_costs[label]);
    }
    next->entry_costs[GR_LABEL_SPACE] = least;
    next->entry_costs[GR_LABEL_END] =
        (int16_t)(next->search->graph.goes_on_after_names ? least : GR_DEAD);
}

/* Clear speech leaves few tokens within the beam. Keeping more costs little, and fills the list of
 * alternatives. */
static void adapt_width(gr_viterbi *search) {
    const bool has_room = search->count < (search->capacity / 3U);
    const int32_t wanted =
        has_room ? (search->width + WIDENING) : ((search->cutoff - search->best) - MARGIN);
    search->width = gr_clamp(wanted, search->beam, GR_MAX_BEAM * GR_NAT);
}

void gr_viterbi_step(gr_viterbi *search, const gr_costs *costs) {
    /* The best token can always go to its blank, so the new best is no worse than that. */
    const int32_t sure = costs->units[GR_BLANK];
    const int32_t limit = sure + search->width;
    frame next = {search, costs, {0}, 0U, limit, limit, sure, limit, 0U};
    set_entry_costs(&next);
    stay(&next);
    plan(&next);
    if (next.best_mover < next.limit) {
        fill_slots(&next);
        move_all(&next);
    }
    search->offset = (int32_t)((uint32_t)search->offset + (uint32_t)search->best);
    search->best = next.best;
    search->cutoff = gr_max(next.limit, next.best + 1);
    if (search->graph.after_frame != NULL) {
        search->graph.after_frame(search->graph.graph, search);
    }
    adapt_width(search);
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
