/* What a path through a grammar has passed, and how it can go on. */
#include "lexicon/forms.h"
#include "phrases/phrase_states.h"

void gr_fills_of(const gr_phrase_graph *graph, gr_state state, uint32_t last, gr_fills *path) {
    const gr_trace *meanings = &graph->meanings;
    uint32_t backwards[GR_MAX_FILLS];
    backwards[0] = last;
    path->count = (last != 0U) ? 1U : 0U;
    for (uint32_t link = gr_trace_link_of(meanings, state.history);
         (link != GR_ROOT_LINK) && (path->count < (uint32_t)GR_MAX_FILLS);
         link = meanings->previous[link]) {
        backwards[path->count] = meanings->whats[link];
        path->count += ((meanings->whats[link] & GR_FILL) != 0U) ? 1U : 0U;
    }
    for (size_t i = 0U; i < path->count; i++) {
        path->fills[i] = backwards[path->count - 1U - i];
    }
}

uint32_t gr_ways_from(const gr_phrase_graph *graph, gr_state state, gr_way *ways) {
    const uint32_t top = top_meaning(graph, state.history);
    if ((top & KIND) == IN_SLOT) {
        ways[0] = (gr_way){top & 0xFFFFU, GR_SLOT_LEFT,
                           gr_fill_of(slot_in(top), gr_offset_of(state.position)), GR_NO_TEXT,
                           (state.position == UNKNOWN_POSITION) ? graph->lent : 0};
        return 1U;
    }
    const gr_automaton *automaton = &graph->automaton;
    const uint32_t node = state.position >> WORD_BITS;
    const gr_mask words = gr_words_from(automaton, node);
    const int32_t paid = (int32_t)(state.history & GR_LIST_PRIOR);
    gr_entry entry = {.cost = (uint32_t)paid, .end = gr_offset_of(state.position & WORD_POSITION)};
    uint32_t at = gr_mask_find(words, entry.end);
    uint32_t count = 0U;
    for (uint32_t handle = entry.end;
         !entry.is_last && gr_tree_entry(&graph->words.tree, handle, &entry); handle = entry.end) {
        for (;
             (at < words.count) && (words.offsets[at] == handle) && (count < (uint32_t)GR_MAX_WAYS);
             at++) {
            const uint32_t index = automaton->nodes[node].first_edge + at;
            const gr_edge *edge = &automaton->edges[index];
            const int32_t form = ((int32_t)entry.cost - paid) * GR_PRIOR_SCALE;
            ways[count] = (gr_way){edge->to, index, 0U, edge->tags, edge->cost + gr_max(form, 0)};
            count++;
        }
    }
    return count;
}

bool gr_way_to_end(const gr_phrase_graph *graph, gr_state state, gr_way *way) {
    gr_way ways[GR_MAX_WAYS];
    const uint32_t count = gr_ways_from(graph, state, ways);
    bool found = false;
    for (size_t i = 0U; i < count; i++) {
        const gr_grammar_node *node = &graph->automaton.nodes[ways[i].to];
        ways[i].cost += node->cost;
        if ((node->intent != GR_NO_TEXT) && (!found || (ways[i].cost < way->cost))) {
            *way = ways[i];
            found = true;
        }
    }
    return found;
}

static uint32_t mixed(uint32_t hash, uint32_t meaning) {
    return (meaning == 0U) ? hash : gr_hash(hash, meaning);
}

uint32_t gr_meaning_of(const gr_phrase_graph *graph, gr_state state, const gr_way *way) {
    const gr_grammar_node *node = &graph->automaton.nodes[way->to];
    const gr_trace *meanings = &graph->meanings;
    uint32_t hash =
        mixed(mixed(mixed(mixed(GR_EMPTY_HASH, node->intent), node->tags), way->tags), way->fill);
    for (uint32_t link = gr_trace_link_of(meanings, state.history); link != GR_ROOT_LINK;
         link = meanings->previous[link]) {
        hash = mixed(hash, meanings->whats[link]);
    }
    return hash;
}
