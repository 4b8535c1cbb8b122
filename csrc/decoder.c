#include "decoder.h"

gr_status gr_decoder_init(gr_decoder *decoder, const void *image, const gr_config *config,
                          gr_arena *arena) {
    const gr_status status = gr_units_open(&decoder->units, image);
    if (status == GR_OK) {
        decoder->image = image;
        decoder->alphabet = gr_alphabet_of(image);
        decoder->costs.units =
            gr_arena_take(arena, decoder->units.header->unit_count * sizeof(int16_t));
        decoder->search.units = &decoder->units;
        gr_viterbi_init(&decoder->search, config, arena);
    }
    return status;
}

void gr_decoder_start(gr_decoder *decoder) {
    decoder->has_claim = false;
    decoder->has_ended = false;
    (void)memset(&decoder->evidence, 0, sizeof decoder->evidence);
    gr_viterbi_reset(&decoder->search);
    if (decoder->filter != NULL) {
        decoder->filter->start(decoder->filter);
    }
    decoder->method->start(decoder);
}

void gr_decoder_frame(gr_decoder *decoder) {
    decoder->has_claim = false;
    if (decoder->filter != NULL) {
        decoder->filter->frame(decoder->filter, &decoder->costs);
    }
    decoder->method->frame(decoder);
    gr_evidence_add(&decoder->evidence, &decoder->costs, &decoder->search);
}

void gr_decoder_finish(gr_decoder *decoder) {
    decoder->has_claim = false;
    decoder->has_ended = true;
    decoder->method->finish(decoder);
}

const gr_claim *gr_decoder_claim(gr_decoder *decoder) {
    if (!decoder->has_claim) {
        (void)memset(&decoder->claim, 0, sizeof decoder->claim);
        if (decoder->method->claim != NULL) {
            decoder->method->claim(decoder, &decoder->claim);
        }
        decoder->has_claim = true;
    }
    return &decoder->claim;
}

void gr_decoder_heard(gr_decoder *decoder, gr_text *labels) {
    labels->length = 0U;
    labels->overflowed = false;
    if (decoder->method->heard != NULL) {
        decoder->method->heard(decoder, labels);
    } else {
        labels->length = decoder->evidence.chain_length;
        (void)memcpy(labels->codes, decoder->evidence.chain, labels->length);
    }
}

void gr_decoder_step_search(gr_decoder *decoder) {
    gr_viterbi_step(&decoder->search, &decoder->costs);
}

void gr_decoder_complete_search(gr_decoder *decoder) {
    gr_viterbi_complete(&decoder->search, &decoder->costs);
}

void gr_decoder_rest(gr_decoder *decoder) {
    (void)decoder;
}

void gr_decoder_claim_names(const gr_decoder *decoder, gr_ranking best, gr_claim *claim) {
    const gr_name_graph *names = &decoder->names;
    claim->results = best.results;
    claim->count = best.count;
    if (best.count > 0U) {
        const gr_result *first = best.results;
        claim->graphemes = gr_list_graphemes(&names->lists[first->list], first->handle);
        claim->gap = gr_gap_to_loop(&decoder->evidence, first);
    }
    for (size_t i = 0U; i < names->count; i++) {
        claim->choices += gr_list_choices(&names->lists[i]);
    }
}

static void start_tree(gr_decoder *decoder) {
    gr_name_graph_start(&decoder->names, &decoder->search);
}

static void claim_tree(gr_decoder *decoder, gr_claim *claim) {
    gr_decoder_claim_names(decoder, gr_name_graph_results(&decoder->names, &decoder->search),
                           claim);
    claim->shortfall = gr_shortfall(&decoder->search, claim);
}

const gr_method *gr_tree_method(void) {
    static const gr_method tree = {start_tree, gr_decoder_step_search, gr_decoder_complete_search,
                                   claim_tree, NULL};
    return &tree;
}
