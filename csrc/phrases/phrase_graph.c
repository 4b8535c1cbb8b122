#include "phrases/phrase_states.h"

#define UNKNOWN_GRAPHEME_COST (3 * GR_NAT)

#define LAST_FRAME 0xFFFFU

/* The first arcs of all that can follow a word. Those that suit this frame best are kept. */
typedef struct {
    gr_arc *arcs;
    uint32_t count;
    const int16_t *label_costs;
    uint32_t worst; /* once it is full */
} fan;

static int32_t promise_of(const fan *out, const gr_arc *arc) {
    return arc->cost + out->label_costs[arc->label];
}

static void keep(fan *out, const gr_arc *arc) {
    if (out->count < GR_MAX_ARCS) {
        out->arcs[out->count] = *arc;
        out->count++;
    } else if (promise_of(out, arc) < promise_of(out, &out->arcs[out->worst])) {
        out->arcs[out->worst] = *arc;
    } else {
        return;
    }
    for (uint32_t i = 0U; (out->count == GR_MAX_ARCS) && (i < GR_MAX_ARCS); i++) {
        if (promise_of(out, &out->arcs[i]) > promise_of(out, &out->arcs[out->worst])) {
            out->worst = i;
        }
    }
}

static void keep_firsts(gr_phrase_graph *graph, uint32_t count, int32_t cost, fan *out) {
    for (size_t i = 0U; i < count; i++) {
        gr_arc *arc = &graph->firsts[i];
        if ((arc->label - 1U) < graph->words.tree.alphabet->grapheme_count) {
            arc->cost = (int16_t)gr_min(arc->cost + cost, INT16_MAX / 2);
            keep(out, arc);
        }
    }
}

static uint32_t word_arcs(gr_phrase_graph *graph, gr_state state, gr_arc *arcs) {
    const uint32_t node = state.position >> WORD_BITS;
    graph->words.mask = gr_words_from(&graph->automaton, node);
    const uint32_t count = gr_list_arcs(
        &graph->words, (gr_state){state.position & WORD_POSITION, state.history}, arcs);
    for (size_t i = 0U; i < count; i++) {
        arcs[i].to.position |= node << WORD_BITS;
    }
    return count;
}

/* Leaves out the ends of names that do not exist together with the path's other fills. */
static uint32_t keep_fitting(gr_phrase_graph *graph, uint32_t slot, gr_arc *arcs, uint32_t count) {
    uint32_t kept = 0U;
    for (size_t i = 0U; i < count; i++) {
        bool fits = arcs[i].label != GR_LABEL_END;
        if (!fits) {
            gr_fills path;
            gr_fills_of(graph, arcs[i].to, gr_fill_of(slot, gr_offset_of(arcs[i].to.position)),
                        &path);
            fits = gr_last_fill_fits(&graph->slots, &path);
        }
        arcs[kept] = arcs[i];
        kept += fits ? 1U : 0U;
    }
    return kept;
}

static uint32_t slot_arcs(gr_phrase_graph *graph, uint32_t slot, gr_state state, gr_arc *arcs) {
    const gr_bound_slot *bound = &graph->slots.at[slot];
    if (state.position == UNKNOWN_POSITION) {
        arcs[0] = (gr_arc){{state.position, state.history | GR_LIST_ENDED}, 0, GR_LABEL_END};
        return 1U;
    }
    if (!bound->has_strict_tie) {
        return gr_list_arcs(&bound->names, state, arcs);
    }
    const uint32_t below = top_meaning(graph, without_top(graph, state.history));
    const uint32_t offset = gr_offset_of(state.position);
    if (((below & KIND) == IN_GROUP) && (offset < bound->names.tree.size) &&
        (bound->names.tree.bytes[offset] == GR_BRANCH)) {
        gr_active_list members = bound->names;
        members.mask = gr_list_group_mask(&members.list, below & ~KIND);
        members.penalty = GR_ONLY;
        return keep_fitting(graph, slot, arcs, gr_list_arcs(&members, state, arcs));
    }
    return keep_fitting(graph, slot, arcs, gr_list_arcs(&bound->names, state, arcs));
}

static uint32_t likeliest_grapheme(const gr_phrase_graph *graph) {
    const int16_t *costs = graph->costs->best_unit;
    uint32_t best = 1U;
    for (uint32_t label = 2U; label <= graph->words.tree.alphabet->grapheme_count; label++) {
        best = (costs[label] < costs[best]) ? label : best;
    }
    return best;
}

static void begin_names(gr_phrase_graph *graph, uint32_t history, uint32_t inside, int32_t cost,
                        fan *out) {
    const uint32_t slot = slot_in(inside);
    gr_state root = {0U, history};
    if (gr_trace_extend(&graph->meanings, &root.history, inside)) {
        keep_firsts(graph, slot_arcs(graph, slot, root, graph->firsts),
                    cost + graph->slots.at[slot].cost, out);
    }
}

static bool add_tags(gr_phrase_graph *graph, uint32_t *history, uint32_t tags) {
    return (tags == GR_NO_TEXT) || gr_trace_extend(&graph->meanings, history, TAGS | tags);
}

/* After its town, a street is sought in that town alone. */
static void begin_slot(gr_phrase_graph *graph, uint32_t before, uint32_t index, int32_t so_far,
                       fan *out) {
    const gr_edge *edge = &graph->automaton.edges[index];
    const uint32_t slot = graph->automaton.symbols[index];
    const gr_bound_slot *bound = &graph->slots.at[slot];
    const uint32_t inside = IN_SLOT | (slot << 16) | edge->to;
    const int32_t cost = so_far + edge->cost;
    uint32_t history = before;
    gr_fills path;
    gr_fills_of(graph, (gr_state){0U, history}, gr_fill_of(slot, 0U), &path);
    if (((bound->names.tree.size == 0U) && (bound->unknown_cost == 0)) ||
        (path.count == (uint32_t)GR_MAX_FILLS) || !add_tags(graph, &history, edge->tags) ||
        !gr_trace_extend(&graph->steps, &history, (graph->frame << 16) | index)) {
        return;
    }
    const uint32_t partner = (bound->group_penalty == (uint32_t)GR_ONLY)
                                 ? gr_partner_of(&path, path.count - 1U, bound->group_slot)
                                 : 0U;
    if (partner == 0U) {
        begin_names(graph, history, inside, cost, out);
    } else {
        uint32_t groups[GR_MAX_NAMESAKES];
        const uint32_t count = gr_groups_named(&graph->slots, slot, partner, groups);
        for (size_t i = 0U; i < count; i++) {
            uint32_t in_group = history;
            if (gr_trace_extend(&graph->meanings, &in_group, IN_GROUP | (groups[i] & ~KIND))) {
                begin_names(graph, in_group, inside, cost, out);
            }
        }
    }
    if ((bound->unknown_cost > 0) && gr_trace_extend(&graph->meanings, &history, inside)) {
        graph->firsts[0] =
            (gr_arc){{UNKNOWN_POSITION, history}, 0, (uint16_t)likeliest_grapheme(graph)};
        keep_firsts(graph, 1U, cost + bound->unknown_cost, out);
    }
}

/* Notes the word or fill in the history. False if a trace is full. */
static bool take_way(gr_phrase_graph *graph, const gr_way *way, uint32_t *history) {
    if (way->fill == 0U) {
        return add_tags(graph, history, way->tags) &&
               gr_trace_extend(&graph->steps, history, way->edge);
    }
    *history = without_top(graph, *history);
    if ((top_meaning(graph, *history) & KIND) == IN_GROUP) {
        *history = without_top(graph, *history);
    }
    return gr_trace_extend(&graph->meanings, history, way->fill) &&
           gr_trace_extend(&graph->steps, history, (graph->frame << 16) | GR_SLOT_LEFT);
}

static void begin_node(gr_phrase_graph *graph, uint32_t index, uint32_t history, int32_t cost,
                       fan *out) {
    const gr_grammar_node *node = &graph->automaton.nodes[index];
    if (node->word_count > 0U) {
        const gr_state root = {index << WORD_BITS, history};
        keep_firsts(graph, word_arcs(graph, root, graph->firsts), cost, out);
    }
    for (uint32_t i = 0U; i < node->slot_count; i++) {
        begin_slot(graph, history, (uint32_t)node->first_edge + node->word_count + i, cost, out);
    }
}

static uint32_t next_parts(gr_phrase_graph *graph, gr_state state, gr_arc *arcs) {
    fan out = {arcs, 0U, graph->costs->best_unit, 0U};
    if (state.position == 0U) {
        begin_node(graph, 0U, 0U, 0, &out);
        return out.count;
    }
    gr_way ways[GR_MAX_WAYS];
    const uint32_t count = gr_ways_from(graph, state, ways);
    for (size_t i = 0U; i < count; i++) {
        const gr_grammar_node *node = &graph->automaton.nodes[ways[i].to];
        uint32_t history = state.history & ~WALK;
        if (((node->word_count > 0U) || (node->slot_count > 0U)) &&
            take_way(graph, &ways[i], &history)) {
            begin_node(graph, ways[i].to, history, ways[i].cost, &out);
        }
    }
    return out.count;
}

static uint32_t phrase_arcs(void *context, gr_state state, gr_arc *arcs) {
    gr_phrase_graph *graph = context;
    if ((state.history & GR_LIST_ENDED) != 0U) {
        return next_parts(graph, state, arcs);
    }
    const uint32_t top = top_meaning(graph, state.history);
    return ((top & KIND) == IN_SLOT) ? slot_arcs(graph, slot_in(top), state, arcs)
                                     : word_arcs(graph, state, arcs);
}

static bool may_end(const void *graph, gr_state state) {
    gr_way way;
    return gr_way_to_end(graph, state, &way);
}

static void collect_traces(void *context, gr_viterbi *search) {
    gr_phrase_graph *graph = context;
    graph->lent = 0;
    gr_trace_collect(&graph->meanings, search);
    gr_trace_collect(&graph->steps, search);
}

void gr_phrase_traces_init(gr_trace *meanings, gr_trace *steps, gr_arena *arena) {
    gr_trace_init(steps, STEP_BITS, arena);
    gr_trace_init(meanings, MEANING_BITS, arena);
    meanings->shift = 32U - STEP_BITS - MEANING_BITS;
}

gr_status gr_phrase_graph_bind(gr_phrase_graph *graph, const gr_grammar *grammar,
                               const gr_slot *slots, const gr_alphabet *alphabet) {
    gr_status status = gr_list_activate(&graph->words, &grammar->words, alphabet);
    graph->words.penalty = GR_ONLY;
    graph->unknown_grapheme_cost = UNKNOWN_GRAPHEME_COST;
    if (status == GR_OK) {
        status = gr_automaton_open(&graph->automaton, grammar->words.image);
    }
    if (status == GR_OK) {
        const uint32_t count = graph->automaton.slot_count;
        status = ((slots == NULL) && (count > 0U))
                     ? GR_ERROR_ARGUMENT
                     : gr_slots_bind(&graph->slots, slots, count, alphabet);
    }
    return status;
}

void gr_phrase_graph_start(gr_phrase_graph *graph, gr_viterbi *search, const gr_costs *costs) {
    graph->costs = costs;
    graph->frame = 0U;
    graph->lent = 0;
    gr_trace_reset(&graph->meanings);
    gr_trace_reset(&graph->steps);
    search->graph =
        (gr_graph){phrase_arcs, graph, true, gr_trace_mask(&graph->steps), may_end, collect_traces};
    gr_viterbi_reset(search);
    gr_viterbi_add_start(search, (gr_state){0U, GR_LIST_ENDED});
}

/* A loop of all graphemes in all contexts would take a thousand tokens. One token that waits in the
 * blank does as well, if it is lent what the frame's best grapheme saves; its arcs pay that back.
 */
static void lend_to_unknown_words(gr_phrase_graph *graph, gr_viterbi *search) {
    const int16_t *costs = graph->costs->best_unit;
    const int32_t grapheme = costs[likeliest_grapheme(graph)] + graph->unknown_grapheme_cost;
    graph->lent = gr_max(costs[GR_BLANK] - grapheme, 0);
    for (size_t i = 0U; (graph->lent > 0) && (i < search->count); i++) {
        gr_token *token = &search->tokens[i];
        if ((token->state.position == UNKNOWN_POSITION) &&
            (gr_token_cost(token) < search->cutoff)) {
            token->in_blank = (int16_t)(gr_token_cost(token) - graph->lent);
            token->in_unit = GR_DEAD;
        }
    }
}

void gr_phrase_graph_step(gr_phrase_graph *graph, gr_viterbi *search) {
    lend_to_unknown_words(graph, search);
    gr_viterbi_step(search, graph->costs);
    graph->frame += (graph->frame < LAST_FRAME) ? 1U : 0U;
}
