#include "harness.h"

#include <stdio.h>

#include "recognizer.h"

#define MOST_BLOCKS 256U
#define MOST_UNITS 4096U

static uint32_t random_state;
static void *blocks[MOST_BLOCKS];
static uint32_t block_count;

void fuzz_begin(const uint8_t *data, size_t size) {
    while (block_count > 0) {
        free(blocks[--block_count]);
    }
    random_state = gr_checksum(1, data, (uint32_t)size);
}

uint32_t fuzz_below(uint32_t limit) {
    random_state = (random_state * 1664525U) + 1013904223U;
    return (uint32_t)(((uint64_t)random_state * limit) >> 32);
}

void *fuzz_memory(size_t size) {
    if (block_count == MOST_BLOCKS) {
        abort();
    }
    return blocks[block_count++] = malloc(size);
}

const void *fuzz_image(const uint8_t *data, size_t size) {
    uint8_t *copy = memcpy(fuzz_memory(size), data, size);
    if (size >= sizeof(gr_image_header)) {
        gr_image_header *header = (void *)copy;
        header->size = (uint32_t)size;
        header->checksum =
            gr_checksum(1, &copy[GR_CHECKSUM_START], header->size - GR_CHECKSUM_START);
    }
    return copy;
}

static gr_bytes read_file(const char *variable) {
    FILE *file = fopen(getenv(variable), "rb");
    fseek(file, 0, SEEK_END);
    const size_t size = (size_t)ftell(file);
    uint8_t *data = malloc(size);
    rewind(file);
    const gr_bytes content = {data, (uint32_t)fread(data, 1, size, file)};
    fclose(file);
    return content;
}

const gr_model *fuzz_model(void) {
    static gr_model model;
    if (model.image == NULL) {
        const gr_bytes file = read_file("FUZZ_MODEL");
        if (gr_model_open(&model, file.data, file.size) != GR_OK) {
            abort();
        }
    }
    return &model;
}

const gr_list *fuzz_list(void) {
    static gr_list list;
    if (list.image == NULL) {
        const gr_bytes file = read_file("FUZZ_LIST");
        if (gr_list_open(&list, file.data, file.size) != GR_OK) {
            abort();
        }
    }
    return &list;
}

gr_recognizer *fuzz_recognizer(const gr_model *model) {
    const gr_config config = {16 + fuzz_below(200), 1 + fuzz_below(GR_MAX_BEAM),
                              fuzz_below(8) == 0};
    const size_t size = gr_recognizer_size(model, &config);
    gr_recognizer *recognizer = NULL;
    if (gr_recognizer_init(&recognizer, fuzz_memory(size), size, model, &config) != GR_OK) {
        abort();
    }
    gr_use_lists(recognizer, fuzz_list(), 1);
    return recognizer;
}

static void feed_frame(gr_decoder *decoder, uint32_t grapheme) {
    static int16_t logits[MOST_UNITS];
    const gr_units *units = &decoder->units;
    for (size_t unit = 0; unit < units->header->unit_count; unit++) {
        logits[unit] = (int16_t)fuzz_below(6 * GR_NAT);
    }
    for (size_t unit = units->first_units[grapheme]; unit < units->first_units[grapheme + 1];
         unit++) {
        logits[unit] = (int16_t)((fuzz_below(50) == 0) ? INT16_MAX : (12 * GR_NAT));
    }
    gr_units_score(units, logits, &decoder->costs);
    gr_decoder_frame(decoder);
}

void fuzz_feed_text(gr_recognizer *recognizer, const char *text) {
    gr_decoder *decoder = &recognizer->decoder;
    const uint32_t contexts = decoder->units.contexts;
    const size_t length = (text == NULL) ? fuzz_below(20) : strlen(text);
    for (size_t i = 0; (i < length) && (recognizer->progress.phase == GR_HEARING); i++) {
        const bool is_random = (text == NULL) || (fuzz_below(12) == 0);
        const uint32_t meant = (is_random || (text[i] < 'a')) ? 0 : (uint32_t)(text[i] - 'a' + 1);
        feed_frame(decoder, is_random ? fuzz_below(contexts) : (meant % contexts));
        if (fuzz_below(2) == 0) {
            feed_frame(decoder, GR_BLANK);
        }
    }
}

void fuzz_say(gr_recognizer *recognizer, const char *text) {
    gr_start(recognizer, NULL);
    fuzz_feed_text(recognizer, text);
    gr_decide(recognizer);
    gr_finish(recognizer);
}

void fuzz_feed_audio(gr_recognizer *recognizer, uint32_t samples) {
    int16_t *pcm = malloc(samples * sizeof *pcm);
    const uint32_t kind = fuzz_below(4);
    const uint32_t period = 1U << fuzz_below(14);
    for (uint32_t i = 0; i < samples; i++) {
        const int32_t square = ((i & period) != 0) ? INT16_MAX : INT16_MIN;
        pcm[i] = (int16_t)((kind == 0)   ? 0
                           : (kind == 1) ? (int32_t)fuzz_below(65536) - 32768
                                         : square);
    }
    gr_feed(recognizer, pcm, samples, NULL);
    free(pcm);
}

void fuzz_read_string(gr_string string) {
    random_state += gr_checksum(1, (const uint8_t *)string.text, string.size);
}

void fuzz_read_result(const gr_list *list, const gr_result *result) {
    char name[GR_MAX_NAME_BYTES + 1];
    gr_list_name(list, result->handle, name, sizeof name);
    fuzz_read_string(gr_list_id_text(list, result->row));
    fuzz_read_string(gr_list_group_name(list, gr_list_group_of(list, result->row)));
}

void fuzz_read_results(gr_recognizer *recognizer, const gr_list *lists) {
    gr_result results[GR_MAX_RESULTS];
    char heard[40];
    gr_decide(recognizer);
    gr_heard(recognizer, heard, sizeof heard);
    const uint32_t count = gr_results(recognizer, results, GR_MAX_RESULTS);
    for (uint32_t i = 0; i < count; i++) {
        fuzz_read_result(&lists[results[i].list], &results[i]);
    }
}
