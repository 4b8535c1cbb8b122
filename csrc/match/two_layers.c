/* Any method on a lattice: one that is being written, or one that was saved. */
#include "match/first_layer.h"
#include "recognizer.h"

#define LARGEST_ROOM 0x1000000U /* more than the longest lattice needs */

typedef struct {
    gr_filter filter;
    gr_first_layer first;
    gr_second_layer second;
} two_layers;

static void start_layers(gr_filter *filter) {
    two_layers *self = (void *)filter;
    gr_first_layer_start(&self->first);
}

static void pass_layers(gr_filter *filter, gr_costs *costs) {
    two_layers *self = (void *)filter;
    gr_slot_costs(&self->second, gr_first_layer_add(&self->first, costs), costs);
}

static void start_tree(gr_decoder *decoder) {
    gr_tree_method()->start(decoder);
}

static void claim_tree(gr_decoder *decoder, gr_claim *claim) {
    gr_tree_method()->claim(decoder, claim);
    claim->classifier = GR_TAG('C', 'N', 'F', 'L');
}

/* A lattice caps what a mismatch costs, so the tree's search has its own classifier on one. */
static const gr_method *on_a_lattice(const gr_method *method) {
    static const gr_method tree = {start_tree, gr_decoder_step_search, gr_decoder_complete_search,
                                   claim_tree, NULL};
    return (method == gr_tree_method()) ? &tree : method;
}

static gr_second_layer second_layer(const gr_decoder *decoder, bool knows_contexts) {
    return (gr_second_layer){&decoder->units, gr_lattice_edits(decoder->image), knows_contexts};
}

static two_layers *lay_out_layers(const gr_decoder *decoder, const gr_lattice_settings *settings,
                                  uint32_t room, gr_arena *arena) {
    two_layers trial = {0};
    two_layers *placed = gr_arena_take(arena, sizeof trial);
    two_layers *self = (placed == NULL) ? &trial : placed;
    self->filter = (gr_filter){start_layers, pass_layers};
    self->second = second_layer(decoder, true);
    gr_first_layer_init(&self->first, decoder->image, &decoder->units, settings, room, arena);
    return placed;
}

size_t gr_lattice_size(const gr_recognizer *recognizer, const gr_lattice_settings *settings,
                       uint32_t longest_ms) {
    const gr_lattice_settings chosen = (settings == NULL) ? gr_default_lattice() : *settings;
    const uint32_t frames = (longest_ms / GR_FRAME_MS) + ((longest_ms > 0U) ? 1U : 0U);
    if ((recognizer == NULL) || !gr_lattice_settings_are_sound(&chosen) ||
        (frames > (uint32_t)GR_MAX_LATTICE_FRAMES)) {
        return 0U;
    }
    gr_arena arena = gr_arena_at(NULL);
    (void)lay_out_layers(&recognizer->decoder, &chosen, 0U, &arena);
    return arena.used + (frames * (1U + (chosen.alternatives * sizeof(gr_alternative))));
}

gr_status gr_use_lattice(gr_recognizer *recognizer, void *memory, size_t size,
                         const gr_lattice_settings *settings) {
    static const gr_method first_layer_alone = {gr_decoder_rest, gr_decoder_rest, gr_decoder_rest,
                                                NULL, NULL};
    const gr_lattice_settings chosen = (settings == NULL) ? gr_default_lattice() : *settings;
    const size_t least = gr_lattice_size(recognizer, &chosen, 0U);
    gr_status status = GR_OK;
    gr_decoder *decoder = gr_begin_method(recognizer, memory, size, least, &status);
    if (decoder == NULL) {
        return status;
    }
    const uint32_t room = ((size - least) < LARGEST_ROOM) ? (uint32_t)(size - least) : LARGEST_ROOM;
    gr_arena arena = gr_arena_at(memory);
    decoder->filter = (void *)lay_out_layers(decoder, &chosen, room, &arena);
    decoder->method =
        (decoder->method == NULL) ? &first_layer_alone : on_a_lattice(decoder->method);
    return GR_OK;
}

gr_status gr_lattice_of(gr_recognizer *recognizer, gr_lattice *lattice) {
    if ((recognizer == NULL) || (lattice == NULL)) {
        return GR_ERROR_ARGUMENT;
    }
    gr_filter *filter = recognizer->decoder.filter;
    if ((filter == NULL) || (filter->frame != pass_layers)) {
        return GR_ERROR_ORDER;
    }
    two_layers *self = (void *)filter;
    return gr_first_layer_lattice(&self->first, lattice);
}

gr_status gr_decode_lattice(gr_recognizer *recognizer, const gr_lattice *lattice) {
    if (recognizer == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    gr_decoder *decoder = &recognizer->decoder;
    gr_lattice_reader reader;
    gr_status status = gr_lattice_read(&reader, lattice, decoder->alphabet);
    if (status != GR_OK) {
        return status;
    }
    /* The first layer rests, as the lattice may be its own. */
    gr_filter *resting = decoder->filter;
    const gr_method *method = decoder->method;
    decoder->filter = NULL;
    decoder->method = on_a_lattice(method);
    status = gr_start(recognizer, NULL);
    if (status == GR_OK) {
        const bool knows_contexts =
            reader.written_by.tying == gr_tying_fingerprint(&decoder->units);
        const gr_second_layer second = second_layer(decoder, knows_contexts);
        gr_frame_slot slot;
        while (gr_lattice_next(&reader, &slot)) {
            gr_slot_costs(&second, slot, &decoder->costs);
            gr_decoder_frame(decoder);
            recognizer->progress.elapsed_ms += GR_FRAME_MS;
        }
        gr_decoder_finish(decoder);
        recognizer->progress.phase = GR_FINISHED;
        (void)gr_decoder_claim(decoder); /* while the method is still this one */
    }
    decoder->method = method;
    decoder->filter = resting;
    return status;
}
