#include "recognizer.h"
#include "two_pass/two_pass.h"

/* In frames that are not plainly blank: far more than a name has, and the table of distances still
 * fits the memory of the traces. */
#define LONGEST_STRETCH 111U
#define CUT_COST (4 * GR_NAT)

/* Less than in a single pass, so that a word that may follow does not take the end of a name. */
#define UNKNOWN_GRAPHEME_COST (2 * GR_NAT)

gr_two_pass_settings gr_default_two_pass(void) {
    return (gr_two_pass_settings){.unknown_penalty = 5U,
                                  .short_list = 500U,
                                  .prior = GR_UNIGRAM_STATE,
                                  .longest_ms = gr_default_endpointing().longest_ms};
}

static gr_bound_slot *large_slot(gr_two_pass *self) {
    return &self->phrases.graph.slots.at[self->settings.slot];
}

/* The mask is on only while the search moves. So results and their confidence are those of the
 * whole list, namesakes included. */
static void keep_to(gr_two_pass *self, const uint32_t *handles, uint32_t count) {
    large_slot(self)->names.mask = (gr_mask){handles, count};
    large_slot(self)->names.penalty = GR_ONLY;
}

static void lift_mask(gr_two_pass *self) {
    large_slot(self)->names.mask = (gr_mask){NULL, 0U};
    large_slot(self)->names.penalty = 0U;
}

static void start_first_pass(gr_decoder *decoder) {
    gr_two_pass *self = decoder->state;
    self->short_count = 0U;
    self->phrases.graph.unknown_grapheme_cost = UNKNOWN_GRAPHEME_COST;
    large_slot(self)->unknown_cost = (int32_t)self->settings.unknown_penalty * GR_NAT;
    gr_first_layer_start(&self->first_layer);
    gr_phrase_graph_start(&self->phrases.graph, &decoder->search, &decoder->costs);
}

static void step_first_pass(gr_decoder *decoder) {
    gr_two_pass *self = decoder->state;
    (void)gr_first_layer_add(&self->first_layer, &decoder->costs);
    keep_to(self, self->settings.known, self->settings.known_count);
    gr_phrase_graph_step(&self->phrases.graph, &decoder->search);
    lift_mask(self);
}

static void second_pass(gr_two_pass *self, gr_decoder *decoder, gr_lattice_reader *lattice) {
    const gr_second_layer layer = {&decoder->units, gr_lattice_edits(decoder->image), true};
    (void)memset(&decoder->evidence, 0, sizeof decoder->evidence);
    large_slot(self)->unknown_cost = self->own_unknown_cost;
    self->phrases.graph.unknown_grapheme_cost = self->own_grapheme_cost;
    keep_to(self, self->handles, self->handle_count);
    gr_phrase_graph_start(&self->phrases.graph, &decoder->search, &decoder->costs);
    gr_frame_slot slot;
    while (gr_lattice_next(lattice, &slot)) {
        gr_slot_costs(&layer, slot, &decoder->costs);
        gr_phrase_graph_step(&self->phrases.graph, &decoder->search);
        gr_evidence_add(&decoder->evidence, &decoder->costs, &decoder->search);
    }
    gr_decoder_complete_search(decoder);
    lift_mask(self);
}

static void finish_both_passes(gr_decoder *decoder) {
    gr_two_pass *self = decoder->state;
    keep_to(self, self->settings.known, self->settings.known_count);
    gr_decoder_complete_search(decoder);
    lift_mask(self);
    gr_lattice lattice;
    gr_lattice_reader reader;
    if ((gr_first_layer_lattice(&self->first_layer, &lattice) == GR_OK) &&
        (gr_lattice_read(&reader, &lattice, decoder->alphabet) == GR_OK) &&
        gr_select_short_list(self, decoder, &reader)) {
        second_pass(self, decoder, &reader);
    }
}

static bool passes_are_sound(const gr_two_pass_settings *settings) {
    return (settings != NULL) && ((settings->known != NULL) || (settings->known_count == 0U)) &&
           ((settings->unknown_penalty - 1U) < (uint32_t)GR_MAX_PENALTY) &&
           ((settings->short_list - 1U) < (uint32_t)GR_MAX_MAPPED) &&
           ((uint32_t)settings->prior <= (uint32_t)GR_UNIGRAM_STATE) &&
           ((settings->longest_ms - 1U) < ((uint32_t)GR_MAX_LATTICE_FRAMES * GR_FRAME_MS));
}

/* With an arena that only counts, this returns NULL. */
static gr_two_pass *lay_out_passes(const gr_decoder *decoder, const gr_two_pass_settings *settings,
                                   gr_arena *arena) {
    const gr_lattice_settings lattice = gr_default_lattice();
    gr_mapper_config mapper = gr_default_mapper();
    mapper.max_slots = LONGEST_STRETCH;
    mapper.cut_cost = CUT_COST;
    const uint32_t frames = (settings->longest_ms / GR_FRAME_MS) + GR_PAIR;
    const uint32_t frame_bytes = 1U + (lattice.alternatives * (uint32_t)sizeof(gr_alternative));
    const size_t most_names = (size_t)settings->short_list + GR_KEPT_NAMES;
    gr_two_pass *self = gr_arena_take(arena, sizeof *self);
    gr_result *short_list = gr_arena_take(arena, most_names * sizeof *short_list);
    uint32_t *handles = gr_arena_take(arena, most_names * sizeof *handles);
    gr_first_layer first_layer = {0};
    gr_first_layer_init(&first_layer, decoder->image, &decoder->units, &lattice,
                        frames * frame_bytes, arena);
    gr_arena between_passes = *arena;
    gr_distance distance = {0};
    gr_distance_init(&distance, decoder->units.contexts, &mapper, &between_passes);
    gr_trace traces[2] = {{0}};
    gr_phrase_traces_init(&traces[0], &traces[1], arena);
    arena->used = (arena->used > between_passes.used) ? arena->used : between_passes.used;
    if (self != NULL) {
        self->settings = *settings;
        self->short_list = short_list;
        self->handles = handles;
        self->first_layer = first_layer;
        self->distance = distance;
        self->phrases.graph.meanings = traces[0];
        self->phrases.graph.steps = traces[1];
    }
    return self;
}

size_t gr_two_pass_size(const gr_recognizer *recognizer, const gr_two_pass_settings *settings) {
    if ((recognizer == NULL) || !passes_are_sound(settings)) {
        return 0U;
    }
    gr_arena arena = gr_arena_at(NULL);
    (void)lay_out_passes(&recognizer->decoder, settings, &arena);
    return arena.used;
}

gr_status gr_use_two_pass(gr_recognizer *recognizer, void *memory, size_t size,
                          const gr_grammar *grammar, const gr_slot *slots,
                          const gr_two_pass_settings *settings) {
    static const gr_method two_pass = {start_first_pass, step_first_pass, finish_both_passes,
                                       gr_phrases_claim, NULL};
    const size_t needed = gr_two_pass_size(recognizer, settings);
    const bool is_sound = (needed > 0U) && (grammar != NULL) && (slots != NULL) &&
                          (settings->slot < grammar->slot_count) &&
                          (slots[settings->slot].list.image != NULL);
    gr_status status = GR_OK;
    gr_decoder *decoder =
        gr_begin_method(recognizer, memory, size, is_sound ? needed : 0U, &status);
    if (decoder == NULL) {
        return status;
    }
    status = gr_use_phrases(recognizer, memory, size, grammar, slots);
    const gr_phrases *bound = decoder->state;
    if ((status == GR_OK) && (bound->graph.slots.at[settings->slot].names.penalty == 0U)) {
        /* The phrases lie at the start of the memory, and so become the first member. */
        gr_arena arena = gr_arena_at(memory);
        gr_two_pass *self = lay_out_passes(decoder, settings, &arena);
        self->recognizer = recognizer;
        self->own_unknown_cost = large_slot(self)->unknown_cost;
        self->own_grapheme_cost = self->phrases.graph.unknown_grapheme_cost;
        decoder->method = &two_pass;
    }
    return status;
}

uint32_t gr_short_list(gr_recognizer *recognizer, gr_result *results, uint32_t capacity) {
    const gr_decoder *decoder = gr_decoder_with_results(recognizer);
    if ((decoder == NULL) || (decoder->method->start != start_first_pass) || (results == NULL)) {
        return 0U;
    }
    const gr_two_pass *self = decoder->state;
    const uint32_t count = (self->short_count < capacity) ? self->short_count : capacity;
    for (size_t i = 0U; i < count; i++) {
        results[i] = self->short_list[i];
        results[i].list = (uint8_t)self->settings.slot;
    }
    return count;
}
