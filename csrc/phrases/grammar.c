#include "phrases/grammar.h"

#define SLOT_NAMES GR_TAG('S', 'L', 'O', 'T')

static bool node_is_sound(const gr_automaton *automaton, const gr_grammar_node *node,
                          uint32_t edge_count) {
    const uint32_t first = (uint32_t)node->first_edge + node->word_count;
    bool sound = ((first + node->slot_count) <= edge_count) &&
                 (node->slot_count <= (uint32_t)GR_MAX_WAYS) && (node->cost <= GR_MAX_GRAMMAR_COST);
    for (uint32_t i = 0U; sound && (i < node->slot_count); i++) {
        sound = automaton->symbols[first + i] < automaton->slot_count;
    }
    return sound;
}

gr_status gr_automaton_open(gr_automaton *automaton, const void *image) {
    const gr_bytes nodes = gr_image_section(image, GR_TAG('N', 'O', 'D', 'E'));
    const gr_bytes edges = gr_image_section(image, GR_TAG('E', 'D', 'G', 'E'));
    const gr_bytes symbols = gr_image_section(image, GR_TAG('S', 'Y', 'M', 'B'));
    const uint32_t edge_count = symbols.size / 4U;
    *automaton = (gr_automaton){
        (const void *)nodes.data, (const void *)edges.data, (const void *)symbols.data,
        nodes.size / (uint32_t)sizeof(gr_grammar_node), gr_piece_count(image, SLOT_NAMES)};
    bool sound = ((automaton->node_count - 1U) < (uint32_t)GR_MAX_GRAMMAR_NODES) &&
                 ((edge_count - 1U) < (uint32_t)GR_MAX_GRAMMAR_EDGES) &&
                 (edges.size == (edge_count * sizeof(gr_edge))) &&
                 (automaton->slot_count <= (uint32_t)GR_MAX_GRAMMAR_SLOTS) &&
                 (gr_image_section(image, GR_TREE_TAG).size <= (uint32_t)GR_MAX_GRAMMAR_TREE);
    for (size_t i = 0U; sound && (i < edge_count); i++) {
        sound = (automaton->edges[i].to < automaton->node_count) &&
                (automaton->edges[i].cost <= GR_MAX_GRAMMAR_COST);
    }
    for (size_t i = 0U; sound && (i < automaton->node_count); i++) {
        sound = node_is_sound(automaton, &automaton->nodes[i], edge_count);
    }
    return sound ? GR_OK : GR_ERROR_DAMAGED;
}

gr_status gr_grammar_open(gr_grammar *grammar, const void *image, size_t size) {
    if (grammar == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    *grammar = (gr_grammar){{NULL, 0U, 0U, 0U}, 0U};
    gr_list words;
    gr_automaton automaton;
    gr_status status = gr_image_check(image, size, GR_GRAMMAR_MAGIC, GR_GRAMMAR_VERSION);
    if (status == GR_OK) {
        status = gr_list_in(&words, image);
    }
    if (status == GR_OK) {
        status = gr_automaton_open(&automaton, image);
    }
    if (status == GR_OK) {
        *grammar = (gr_grammar){words, automaton.slot_count};
    }
    return status;
}

gr_string gr_grammar_slot_name(const gr_grammar *grammar, uint32_t slot) {
    return gr_text_piece_of((grammar == NULL) ? NULL : grammar->words.image, SLOT_NAMES, slot);
}

gr_string gr_grammar_text(const void *image, uint32_t text) {
    return gr_text_piece_of(image, GR_TAG('T', 'E', 'X', 'T'), text);
}
