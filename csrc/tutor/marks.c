/* The reading check as a method, and the mark that each word gets. */
#include "recognizer.h"
#include "tutor/doubt.h"
#include "tutor/prompt.h"

gr_reading_settings gr_default_reading(void) {
    return (gr_reading_settings){.skip = 12 * GR_NAT,
                                 .repeat = 10 * GR_NAT,
                                 .partial = 12 * GR_NAT,
                                 .garbage = 9 * GR_NAT,
                                 .garbage_grapheme = (7 * GR_NAT) / 2,
                                 .threshold_q15 = 12288U};
}

static void start(gr_decoder *decoder) {
    gr_prompt_start(decoder->state, &decoder->search, &decoder->costs);
}

static const gr_method *reading_method(void) {
    static const gr_method method = {start, gr_decoder_step_search, gr_decoder_rest, NULL, NULL};
    return &method;
}

/* With an arena that only counts, this checks the words and adds up the memory. */
static gr_status lay_out(const gr_decoder *decoder, const gr_string *words, uint32_t count,
                         gr_arena *arena, gr_reading_text **self) {
    if ((words == NULL) || (count == 0U)) {
        return GR_ERROR_ARGUMENT;
    }
    if (count > (uint32_t)GR_MAX_READING_WORDS) {
        return GR_ERROR_TOO_LONG;
    }
    gr_language language;
    gr_reading_text trial;
    *self = gr_arena_take(arena, sizeof trial);
    const gr_status status = gr_language_open(&language, decoder->image);
    return (status != GR_OK) ? status
                             : gr_prompt_init((*self != NULL) ? *self : &trial, &language, words,
                                              count, &decoder->search, arena);
}

size_t gr_reading_size(const gr_recognizer *recognizer, const gr_string *words, uint32_t count) {
    gr_arena arena = gr_arena_at(NULL);
    gr_reading_text *none = NULL;
    const bool is_sound = (recognizer != NULL) &&
                          (lay_out(&recognizer->decoder, words, count, &arena, &none) == GR_OK);
    return is_sound ? arena.used : 0U;
}

gr_status gr_use_reading(gr_recognizer *recognizer, void *memory, size_t size,
                         const gr_string *words, uint32_t count,
                         const gr_reading_settings *settings) {
    const gr_reading_settings given = (settings != NULL) ? *settings : gr_default_reading();
    const int32_t dearest = gr_max(gr_max(gr_max(given.skip, given.repeat), given.partial),
                                   gr_max(given.garbage, given.garbage_grapheme));
    gr_status status = GR_OK;
    gr_decoder *decoder =
        gr_begin_change(recognizer, (memory != NULL) && (dearest <= GR_MAX_READING_COST), &status);
    gr_arena arena = gr_arena_at(NULL);
    gr_reading_text *self = NULL;
    if (status == GR_OK) {
        status = lay_out(decoder, words, count, &arena, &self);
    }
    if ((status == GR_OK) && (size < arena.used)) {
        status = GR_ERROR_MEMORY;
    }
    if (status == GR_OK) {
        arena = gr_arena_at(memory);
        status = lay_out(decoder, words, count, &arena, &self);
    }
    if ((status == GR_OK) && (self != NULL)) {
        self->settings = given;
        decoder->method = reading_method();
        decoder->state = self;
    }
    return status;
}

/* Goes backwards, so the first try that it meets of a word is the last one. Garbage counts as a
 * try of the word that it stands before, if the reader did not go on to that word. */
static void note_tries(const gr_reading_text *prompt, gr_try_reader reader, gr_word_mark *marks) {
    gr_try found;
    uint32_t after = prompt->word_count;
    while (gr_try_before(&reader, &found)) {
        if (!found.is_garbage || (found.word < after)) {
            gr_word_mark *mark = &marks[found.word];
            if (mark->tries == 0U) {
                mark->start_ms = found.start * GR_FRAME_MS;
                mark->frames = found.spoken_frames;
                mark->blur = found.blur;
                mark->gap = found.gap;
                mark->is_whole = found.is_whole && !found.is_garbage;
            }
            mark->tries++;
            after = found.word;
        }
    }
}

static void judge(gr_word_mark *marks, uint32_t count, uint32_t threshold_q15) {
    for (uint32_t word = 0U; word < count; word++) {
        gr_word_mark *mark = &marks[word];
        mark->doubt_q15 = gr_doubt_q15(marks, count, word);
        if (mark->tries > 0U) {
            mark->verdict = (mark->doubt_q15 < threshold_q15) ? GR_WORD_CORRECT : GR_WORD_MISREAD;
        }
    }
}

gr_status gr_reading_marks(gr_recognizer *recognizer, gr_word_mark *marks, uint32_t count) {
    if ((recognizer == NULL) || (marks == NULL)) {
        return GR_ERROR_ARGUMENT;
    }
    if (recognizer->decoder.method != reading_method()) {
        return GR_ERROR_ORDER;
    }
    const gr_reading_text *prompt = recognizer->decoder.state;
    if (count != prompt->word_count) {
        return GR_ERROR_ARGUMENT;
    }
    for (uint32_t word = 0U; word < count; word++) {
        marks[word] = (gr_word_mark){.graphemes = (uint16_t)gr_prompt_graphemes(prompt, word)};
    }
    const gr_decoder *decoder = gr_decoder_with_results(recognizer);
    if (decoder != NULL) {
        note_tries(prompt, gr_prompt_tries(prompt, &decoder->search, decoder->has_ended), marks);
    }
    judge(marks, count, prompt->settings.threshold_q15);
    return GR_OK;
}
