#include "bridge.h"

#include "audio/spectrum.h"
#include "decide/classifier.h"
#include "lexicon/forms.h"
#include "lexicon/scan.h"
#include "recognizer.h"

int32_t bridge_patches(const void *image, const int16_t *pcm, size_t count, int8_t *patches,
                       int32_t capacity) {
    gr_frontend_scratch scratch;
    gr_frontend frontend = {.tables = gr_frontend_tables_of(image),
                            .kernels = gr_native_kernels(),
                            .scratch = &scratch};
    if (frontend.tables == NULL) {
        return -1;
    }
    gr_frontend_reset(&frontend);
    int32_t frames = 0;
    for (size_t at = 0; (at < count) && (frames < capacity);) {
        at += gr_frontend_feed(&frontend, &pcm[at], count - at);
        frames +=
            gr_frontend_take(&frontend, at == count, &patches[(size_t)frames * GR_PATCH_SIZE]);
    }
    return frames;
}

void bridge_log_mel(gr_recognizer *recognizer, const int16_t *samples, int16_t *log_mel_q8) {
    memcpy(recognizer->frontend.samples, samples, sizeof recognizer->frontend.samples);
    gr_log_mel(&recognizer->frontend, log_mel_q8);
}

typedef struct {
    uint8_t *forms;
    uint32_t size;
    uint32_t capacity;
} form_buffer;

static void keep_form(void *context, const gr_text *labels, uint32_t penalty) {
    form_buffer *buffer = context;
    if ((buffer->size + 1 + labels->length) <= buffer->capacity) {
        buffer->forms[buffer->size] = (uint8_t)penalty;
        memcpy(&buffer->forms[buffer->size + 1], labels->codes, labels->length);
    }
    buffer->size += 1 + labels->length;
}

gr_status bridge_spoken_forms(const void *image, const gr_name *name, uint8_t *forms,
                              uint32_t *size) {
    gr_language language;
    form_buffer buffer = {forms, 0, *size};
    gr_status status = gr_language_open(&language, image);
    if (status == GR_OK) {
        status = gr_spoken_forms(&language, name, keep_form, &buffer);
    }
    *size = buffer.size;
    return status;
}

void bridge_logits(gr_recognizer *recognizer, const int8_t *patches, uint32_t frames,
                   int16_t *logits, int32_t *speech_logits) {
    const gr_scorer *scorer = &recognizer->scorer;
    const size_t rows = scorer->rows;
    gr_scorer_reset(scorer);
    for (size_t in = 0, out = 0; out < frames;) {
        const uint32_t count = (uint32_t)gr_min((int32_t)(frames - in), GR_PAIR);
        const uint32_t ready = gr_scorer_step(scorer, &patches[in * GR_PATCH_SIZE], count);
        memcpy(&speech_logits[in], scorer->speech_logits, count * sizeof *speech_logits);
        memcpy(&logits[out * rows], scorer->logits, ready * rows * sizeof *logits);
        in += count;
        out += ready;
    }
}

gr_status bridge_search(gr_recognizer *recognizer, const int16_t *logits, uint32_t frames,
                        int16_t *costs) {
    const size_t units = recognizer->decoder.units.header->unit_count;
    const gr_status status = gr_start(recognizer, NULL);
    for (size_t frame = 0; (status == GR_OK) && (frame < frames); frame++) {
        gr_search_frame(recognizer, &logits[frame * recognizer->scorer.rows]);
        memcpy(&costs[frame * units], recognizer->decoder.costs.units, units * sizeof *costs);
    }
    return (status == GR_OK) ? gr_finish(recognizer) : status;
}

typedef char bridge_counts_all_features[(BRIDGE_FEATURES == GR_FEATURE_COUNT) ? 1 : -1];

bool bridge_features(gr_recognizer *recognizer, int32_t *features_q8, char *tag) {
    gr_decoder *decoder = gr_decoder_with_results(recognizer);
    if ((decoder == NULL) || (gr_decoder_claim(decoder)->count == 0)) {
        return false;
    }
    const uint32_t own = decoder->claim.classifier;
    memcpy(tag, &(uint32_t){(own == 0) ? GR_NAMES_CLASSIFIER : own}, sizeof own);
    gr_features_of(&decoder->evidence, &decoder->claim, features_q8);
    return true;
}

static void get_name(void *context, uint32_t row, gr_name *name) {
    const bridge_table *table = context;
    name->text = &table->texts.bytes[table->texts.starts[row]];
    name->text_size = table->texts.starts[row + 1] - table->texts.starts[row];
    if (table->spoken.starts != NULL) {
        name->spoken = &table->spoken.bytes[table->spoken.starts[row]];
        name->spoken_size = table->spoken.starts[row + 1] - table->spoken.starts[row];
    }
    name->weight = table->weights[row];
}

static void note_left_out(void *context, uint32_t row, gr_status reason) {
    const bridge_table *table = context;
    table->left_out[row] = (uint8_t)reason;
}

gr_status bridge_builder_init(gr_builder **builder, void *buffer, size_t size,
                              const gr_model *model, bridge_table *table) {
    const gr_names names = {table->count, get_name, note_left_out, table};
    return gr_builder_init(builder, buffer, size, model, &names);
}

gr_status bridge_builder_run(gr_builder *builder, uint32_t steps, gr_list *list) {
    gr_status status = GR_MORE;
    for (uint32_t step = 0; (step < steps) && (status == GR_MORE); step++) {
        status = gr_builder_step(builder, list);
    }
    return status;
}

uint32_t bridge_entries(const gr_list *list, uint32_t *entries, uint32_t capacity) {
    gr_tree tree;
    uint32_t count = 0;
    const bool is_open = gr_tree_open(&tree, list->image) == GR_OK;
    for (gr_scan at = gr_scan_of(&tree); is_open && gr_scan_next(&at); count++) {
        if (count < capacity) {
            const uint32_t fields[3] = {at.handle, at.entry.row, at.entry.cost};
            memcpy(&entries[(size_t)count * 3], fields, sizeof fields);
        }
    }
    return count;
}

uint32_t bridge_labels(const gr_list *list, uint32_t handle, uint8_t *labels) {
    gr_tree tree;
    gr_text path;
    if ((gr_tree_open(&tree, list->image) != GR_OK) || !gr_tree_path(&tree, handle, &path)) {
        return 0;
    }
    memcpy(labels, path.codes, path.length - 1);
    return path.length - 1;
}
