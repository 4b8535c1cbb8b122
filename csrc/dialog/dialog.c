/* The dialogue's public calls: audio in, and prompts out. */
#include "dialog/gate.h"
#include "dialog/understanding.h"
#include "grapheme/spelling.h"
#include "recognizer.h"

#define REACTION_MS 700U /* an answer that comes sooner is meant for the item before */

typedef enum { STOPPED, LISTENING, PLAYING, INTERRUPTED } dialog_mode;

struct gr_dialog {
    gr_recognizer *recognizer;
    gr_list commands;
    gr_dialog_config config;
    gr_strategy strategy;
    gr_gate gate;
    void *spelling;
    dialog_mode mode;
    gr_event event;
    uint32_t item_before;
    uint32_t item_block; /* the gate's count when the current item began */
};

gr_dialog_config gr_default_dialog_config(void) {
    return (gr_dialog_config){gr_default_endpointing(), gr_spelling_endpointing(), false,
                              GR_ANY_FIELD, GR_DEFAULT_MASK_SIZE};
}

static uint32_t block_size(const gr_recognizer *recognizer) {
    return (recognizer->sample_rate / 1000U) * GR_GATE_BLOCK_MS;
}

/* Returns the joint decision's memory. */
static void *lay_out_dialog(gr_dialog *self, gr_arena *arena, const gr_recognizer *recognizer,
                            const gr_dialog_config *config) {
    (void)memset(self, 0, sizeof *self);
    self->config = (config == NULL) ? gr_default_dialog_config() : *config;
    self->gate.held_size = GR_GATE_HELD_BLOCKS * block_size(recognizer);
    self->gate.held = gr_arena_take(arena, self->gate.held_size * sizeof(int16_t));
    self->spelling = gr_arena_take(arena, gr_spelling_size());
    return gr_arena_take(arena, gr_joint_size(self->config.mask_size));
}

size_t gr_dialog_size(const gr_recognizer *recognizer, const gr_dialog_config *config) {
    if ((recognizer == NULL) || ((config != NULL) && (gr_joint_size(config->mask_size) == 0U))) {
        return 0U;
    }
    gr_dialog trial;
    gr_arena arena = gr_arena_at(NULL);
    (void)gr_arena_take(&arena, sizeof trial);
    (void)lay_out_dialog(&trial, &arena, recognizer, config);
    return arena.used;
}

static gr_status check_lists(const gr_dialog *self, const gr_directory *directory) {
    const gr_alphabet *alphabet = self->recognizer->decoder.alphabet;
    const uint32_t first = self->config.first_field;
    if ((self->commands.name_count != (uint32_t)GR_COMMAND_COUNT) ||
        ((first != (uint32_t)GR_ANY_FIELD) && (first >= directory->field_count))) {
        return GR_ERROR_ARGUMENT;
    }
    gr_active_list trial;
    gr_status status = gr_list_activate(&trial, &self->commands, alphabet);
    for (size_t field = 0U; (status == GR_OK) && (field < directory->field_count); field++) {
        status = gr_list_activate(&trial, &directory->lists[field], alphabet);
    }
    return status;
}

gr_status gr_dialog_init(gr_dialog **dialog, void *memory, size_t size, gr_recognizer *recognizer,
                         const gr_directory *directory, const gr_list *commands,
                         const gr_dialog_config *config) {
    if (dialog == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    *dialog = NULL;
    const size_t needed = gr_dialog_size(recognizer, config);
    if ((memory == NULL) || (needed == 0U) || (commands == NULL)) {
        return GR_ERROR_ARGUMENT;
    }
    if (size < needed) {
        return GR_ERROR_MEMORY;
    }
    gr_arena arena = gr_arena_at(memory);
    gr_dialog *self = gr_arena_take(&arena, sizeof *self);
    void *joint = lay_out_dialog(self, &arena, recognizer, config);
    const uint32_t mask_size = self->config.mask_size;
    self->recognizer = recognizer;
    self->commands = *commands;
    const gr_model model = {recognizer->decoder.image};
    self->strategy.can_spell = gr_can_spell(&model);
    gr_status status =
        gr_joint_init(&self->strategy.joint, joint, gr_joint_size(mask_size), directory, mask_size);
    if (status == GR_OK) {
        status = check_lists(self, directory);
    }
    *dialog = (status == GR_OK) ? self : NULL;
    return status;
}

static gr_status start_recognizer(gr_dialog *self) {
    const gr_dialog_config *config = &self->config;
    const bool spells = self->strategy.now.prompt.kind == GR_PROMPT_SPELL;
    const gr_endpointing *endpointing = spells ? &config->spelled : &config->spoken;
    return gr_start(self->recognizer, config->push_to_talk ? NULL : endpointing);
}

/* Announces the strategy's prompt, and listens for the answer. */
static gr_status announce(gr_dialog *self) {
    const gr_prompt *prompt = &self->strategy.now.prompt;
    gr_cancel(self->recognizer);
    gr_gate_restart(&self->gate);
    self->event = GR_EVENT_PROMPT;
    self->mode = STOPPED;
    if (gr_strategy_has_ended(&self->strategy)) {
        return GR_OK;
    }
    self->mode = LISTENING;
    gr_status status =
        gr_joint_listen(self->strategy.joint, self->recognizer, prompt->field, &self->commands);
    if ((status == GR_OK) && (prompt->kind == GR_PROMPT_SPELL)) {
        status = gr_use_spelling(self->recognizer, self->spelling, gr_spelling_size(),
                                 1U << GR_COMMAND_LIST);
    }
    return (status == GR_OK) ? start_recognizer(self) : status;
}

gr_status gr_dialog_start(gr_dialog *dialog) {
    if (dialog == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    dialog->gate.block_size = block_size(dialog->recognizer);
    dialog->gate.driver_q8 = 0;
    gr_strategy_start(&dialog->strategy, dialog->config.first_field);
    return announce(dialog);
}

static gr_status take_answer(gr_dialog *self) {
    gr_decoder *decoder = gr_decoder_with_results(self->recognizer);
    if ((decoder == NULL) || (decoder->evidence.heard_count == 0U)) {
        gr_strategy_miss(&self->strategy);
    } else {
        gr_understand(&self->strategy, self->recognizer, gr_decoder_claim(decoder));
    }
    if (self->strategy.now.prompt.misses == 0U) {
        gr_gate_learn(&self->gate);
    }
    return announce(self);
}

static gr_status interrupt(gr_dialog *self) {
    const gr_gate *gate = &self->gate;
    if ((gate->blocks - self->item_block) < (REACTION_MS / GR_GATE_BLOCK_MS)) {
        self->strategy.now.prompt.current = self->item_before;
    }
    self->mode = INTERRUPTED;
    self->event = GR_EVENT_INTERRUPTED;
    const gr_status status = start_recognizer(self);
    (void)gr_feed(self->recognizer, &gate->held[gate->held_end], gate->held_count - gate->held_end,
                  NULL);
    (void)gr_feed(self->recognizer, gate->held, gate->held_end, NULL);
    return status;
}

static gr_status check_running(const gr_dialog *dialog, bool arguments_are_sound) {
    if ((dialog == NULL) || !arguments_are_sound) {
        return GR_ERROR_ARGUMENT;
    }
    return (dialog->mode == STOPPED) ? GR_ERROR_ORDER : GR_OK;
}

gr_status gr_dialog_feed(gr_dialog *dialog, const int16_t *pcm, size_t count, size_t *taken) {
    gr_status status = check_running(dialog, (pcm != NULL) || (count == 0U));
    bool has_ended = false;
    size_t at = 0U;
    while ((status == GR_OK) && (at < count) && !has_ended) {
        const size_t wanted = gr_gate_wanted(&dialog->gate);
        size_t piece = ((count - at) < wanted) ? (count - at) : wanted;
        if (dialog->mode == PLAYING) {
            gr_gate_hold(&dialog->gate, &pcm[at], piece);
            status = gr_gate_measure(&dialog->gate, &pcm[at], piece) ? interrupt(dialog) : GR_OK;
        } else {
            (void)gr_feed(dialog->recognizer, &pcm[at], piece, &piece);
            (void)gr_gate_measure(&dialog->gate, &pcm[at], piece);
            has_ended = !gr_is_listening(dialog->recognizer);
        }
        at += piece;
    }
    if (taken != NULL) {
        *taken = at;
    }
    return has_ended ? take_answer(dialog) : status;
}

gr_status gr_dialog_finish(gr_dialog *dialog) {
    const gr_status status = check_running(dialog, true);
    if (status != GR_OK) {
        return status;
    }
    (void)gr_finish(dialog->recognizer);
    return take_answer(dialog);
}

gr_status gr_dialog_command(gr_dialog *dialog, gr_command command) {
    const gr_status status = check_running(dialog, (uint32_t)command < (uint32_t)GR_COMMAND_COUNT);
    if (status != GR_OK) {
        return status;
    }
    if (!gr_strategy_allows(&dialog->strategy, command)) {
        return GR_ERROR_ARGUMENT;
    }
    gr_strategy_obey(&dialog->strategy, command);
    return announce(dialog);
}

gr_status gr_dialog_playing(gr_dialog *dialog, uint32_t item) {
    const gr_status status = check_running(dialog, true);
    if (status != GR_OK) {
        return status;
    }
    gr_prompt *prompt = &dialog->strategy.now.prompt;
    if ((item != prompt->current) && ((item < prompt->current) || (item >= prompt->count))) {
        return GR_ERROR_ARGUMENT;
    }
    if ((dialog->mode == INTERRUPTED) ||
        (!dialog->config.push_to_talk &&
         (gr_progress_of(dialog->recognizer).phase == GR_HEARING))) {
        return GR_ERROR_ORDER;
    }
    gr_cancel(dialog->recognizer);
    dialog->mode = PLAYING;
    dialog->item_before = prompt->current;
    dialog->item_block = dialog->gate.blocks;
    prompt->current = item;
    return GR_OK;
}

gr_status gr_dialog_played(gr_dialog *dialog) {
    gr_status status = check_running(dialog, true);
    if ((status == GR_OK) && (dialog->mode == PLAYING)) {
        gr_gate_restart(&dialog->gate);
        dialog->mode = LISTENING;
        status = start_recognizer(dialog);
    }
    return status;
}

gr_event gr_dialog_event(gr_dialog *dialog) {
    gr_event event = GR_EVENT_NONE;
    if (dialog != NULL) {
        event = dialog->event;
        dialog->event = GR_EVENT_NONE;
    }
    return event;
}

gr_prompt gr_dialog_prompt(const gr_dialog *dialog) {
    return (dialog != NULL) ? dialog->strategy.now.prompt : (gr_prompt){.kind = GR_PROMPT_GAVE_UP};
}
