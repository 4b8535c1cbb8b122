#include "search/trace.h"

void gr_trace_init(gr_trace *trace, uint32_t bits, gr_arena *arena) {
    trace->bits = bits;
    trace->shift = 32U - bits;
    trace->whats = gr_arena_take(arena, sizeof(uint32_t) << bits);
    trace->previous = gr_arena_take(arena, sizeof(uint16_t) << bits);
    trace->slots = gr_arena_take(arena, sizeof(uint16_t) << (bits + 1U));
}

static void clear_slots(const gr_trace *trace) {
    (void)memset(trace->slots, 0, sizeof(uint16_t) << (trace->bits + 1U));
}

void gr_trace_reset(gr_trace *trace) {
    trace->whats[GR_ROOT_LINK] = 0U;
    trace->previous[GR_ROOT_LINK] = GR_ROOT_LINK;
    trace->count = 1U;
    clear_slots(trace);
}

/* The slot that holds this link, or the empty one where it belongs. */
static uint16_t *slot_of(const gr_trace *trace, uint32_t previous, uint32_t what) {
    const uint32_t shift = 31U - trace->bits;
    for (uint32_t hash = (what + (previous * 40503U)) * 2654435761U;; hash += 1U << shift) {
        uint16_t *slot = &trace->slots[hash >> shift];
        if ((*slot == 0U) ||
            ((trace->whats[*slot] == what) && (trace->previous[*slot] == previous))) {
            return slot;
        }
    }
}

static uint32_t with_link(const gr_trace *trace, uint32_t history, uint32_t link) {
    return (history & ~gr_trace_mask(trace)) | (link << trace->shift);
}

bool gr_trace_extend(gr_trace *trace, uint32_t *history, uint32_t what) {
    const uint32_t previous = gr_trace_link_of(trace, *history);
    uint16_t *slot = slot_of(trace, previous, what);
    if (*slot == 0U) {
        if ((trace->count >> trace->bits) != 0U) {
            return false;
        }
        trace->whats[trace->count] = what;
        trace->previous[trace->count] = (uint16_t)previous;
        *slot = (uint16_t)trace->count;
        trace->count++;
    }
    *history = with_link(trace, *history, *slot);
    return true;
}

/* Flags, in the slots, the links that living tokens lead to. Returns how many. */
static uint32_t mark(const gr_trace *trace, const gr_viterbi *search) {
    uint32_t count = 1U;
    clear_slots(trace);
    trace->slots[GR_ROOT_LINK] = 1U;
    for (size_t i = 0U; i < search->count; i++) {
        const gr_token *token = &search->tokens[i];
        if (gr_token_cost(token) < search->cutoff) {
            uint32_t link = gr_trace_link_of(trace, token->state.history);
            for (; trace->slots[link] == 0U; link = trace->previous[link]) {
                trace->slots[link] = 1U;
                count++;
            }
        }
    }
    return count;
}

void gr_trace_collect(gr_trace *trace, gr_viterbi *search) {
    const uint32_t quarter = 1U << (trace->bits - 2U);
    if (trace->count <= (3U * quarter)) {
        return;
    }
    while ((mark(trace, search) > gr_trace_room(trace->bits)) &&
           (search->cutoff > (search->best + 1))) {
        search->cutoff -= gr_max((search->cutoff - search->best) / 4, 1);
    }
    /* Each flag becomes the link's new number. */
    uint16_t *numbers = trace->slots;
    uint32_t kept = 0U;
    for (size_t link = 0U; link < trace->count; link++) {
        if (numbers[link] != 0U) {
            numbers[link] = (uint16_t)kept;
            trace->whats[kept] = trace->whats[link];
            trace->previous[kept] = numbers[trace->previous[link]];
            kept++;
        }
    }
    trace->count = kept;
    for (size_t i = 0U; i < search->count; i++) {
        uint32_t *history = &search->tokens[i].state.history;
        *history = with_link(trace, *history, numbers[gr_trace_link_of(trace, *history)]);
    }
    clear_slots(trace);
    for (uint32_t link = 1U; link < kept; link++) {
        *slot_of(trace, trace->previous[link], trace->whats[link]) = (uint16_t)link;
    }
}

uint32_t gr_trace_depth(const gr_trace *trace, uint32_t link) {
    uint32_t depth = 0U;
    for (uint32_t at = link; at != GR_ROOT_LINK; at = trace->previous[at]) {
        depth++;
    }
    return depth;
}
