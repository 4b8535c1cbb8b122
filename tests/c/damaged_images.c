/* Damages a model and a list behind a correct checksum, and uses whatever still opens. It is built
 * with sanitizers, which end it at the first wrong access or overflow.
 * Usage: damaged_images MODEL LIST PCM ROUNDS */
#include <stdio.h>
#include <stdlib.h>

#include "base/image.h"

typedef struct {
    uint8_t *data;
    uint32_t size;
} file;

static uint32_t random_state = 1;

static uint32_t below(uint32_t limit) {
    random_state = (random_state * 1664525U) + 1013904223U;
    return (uint32_t)(((uint64_t)random_state * limit) >> 32);
}

static file read_file(const char *path) {
    FILE *stream = fopen(path, "rb");
    file content = {malloc(1U << 22), 0};
    content.size = (uint32_t)fread(content.data, 1, 1U << 22, stream);
    fclose(stream);
    return content;
}

/* Each section is hit equally often, and mostly near its start, where its header is. */
static file copy_of(file image, bool damaged) {
    file copy = {memcpy(malloc(image.size), image.data, image.size), image.size};
    const gr_image_header *header = (const void *)image.data;
    const gr_section_entry *sections = (const void *)&header[1];
    const uint32_t choice = below(header->section_count + 1U);
    const gr_section_entry table = {0, GR_CHECKSUM_START, 100};
    const gr_section_entry section = (choice < header->section_count) ? sections[choice] : table;
    for (uint32_t hits = damaged ? (1U << below(7)) : 0; hits > 0; hits--) {
        const uint32_t span = ((below(4) == 0) && (section.size > 24)) ? 24 : section.size;
        copy.data[section.offset + below(span)] =
            (uint8_t)((below(3) == 0) ? (0U - below(2)) : below(256));
    }
    ((gr_image_header *)(void *)copy.data)->checksum =
        gr_checksum(1, &copy.data[GR_CHECKSUM_START], copy.size - GR_CHECKSUM_START);
    return copy;
}

static void get_name(void *context, uint32_t row, gr_name *name) {
    static const char *const pieces[] = {"a.d.", "Str.", " ",    "(Saale)", "17.", "ue",
                                         "WDR",  ",",    "\xC3", "Hof",     "-",   " am ",
                                         "1860", "sch",  "9,5",  "A."};
    static char text[400];
    uint32_t state = row + *(const uint32_t *)context;
    name->text = name->spoken = text;
    for (uint32_t count = (row % 8 == 0) ? 50 : (row % 8); count > 0; count--) {
        state = (state * 69069U) + 1U;
        const char *piece = pieces[state >> 28];
        memcpy(&text[name->text_size], piece, strlen(piece));
        name->text_size += (uint32_t)strlen(piece);
    }
    name->spoken_size = name->text_size / 2;
    name->weight = state;
}

static void ignore_name(void *context, uint32_t row, gr_status reason) {
    (void)context, (void)row, (void)reason;
}

static uint32_t use(const gr_model *model, const gr_list *opened, file pcm) {
    gr_list lists[2] = {*opened, *opened};
    uint32_t seed = below(1000000);
    const gr_names names = {40, get_name, ignore_name, &seed};
    const size_t buffer_size = 5000 + below(60000);
    void *buffer = malloc(buffer_size);
    gr_builder *builder = NULL;
    if (gr_builder_init(&builder, buffer, buffer_size, model, &names) == GR_OK) {
        while (gr_builder_step(builder, &lists[1]) == GR_MORE) {
        }
    }
    const gr_config config = {16 + below(400), 1 + below(GR_MAX_BEAM), below(8) == 0};
    const size_t size = gr_recognizer_size(model, &config);
    void *arena = malloc(size);
    gr_recognizer *recognizer = NULL;
    gr_result results[GR_MAX_RESULTS];
    const gr_endpointing endpointing = {0, below(600), below(900)};
    gr_recognizer_init(&recognizer, arena, size, model, &config);
    gr_use_lists(recognizer, lists, 2);
    gr_prefer_group(recognizer, 0, gr_list_find_group(opened, "b", below(2)),
                    below(2) ? GR_ONLY : 50);
    gr_set_sample_rate(recognizer, 8000 * below(7));
    gr_start(recognizer, below(2) ? &endpointing : NULL);
    gr_feed(recognizer, (const void *)pcm.data, below(pcm.size / 2), NULL);
    gr_report_dropped(recognizer, below(4000));
    gr_finish(recognizer);
    gr_decide(recognizer);
    const uint32_t count = gr_results(recognizer, results, GR_MAX_RESULTS);
    for (uint32_t i = 0; i < count; i++) {
        char name[GR_MAX_NAME_BYTES + 1];
        const gr_list *list = &lists[results[i].list];
        const gr_string id = gr_list_id_text(list, results[i].row);
        const gr_string group = gr_list_group_name(list, gr_list_group_of(list, results[i].row));
        gr_list_name(list, results[i].handle, name, sizeof name);
        gr_checksum(gr_checksum(1, (const uint8_t *)id.text, id.size), (const uint8_t *)group.text,
                    group.size);
    }
    free(arena);
    free(buffer);
    return count > 0;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        return 2;
    }
    const file files[3] = {read_file(argv[1]), read_file(argv[2]), read_file(argv[3])};
    uint32_t refused = 0;
    uint32_t answered = 0;
    for (int round = 0; round < atoi(argv[4]); round++) {
        const file model_image = copy_of(files[0], round % 2 == 0);
        const file list_image = copy_of(files[1], round % 2 == 1);
        gr_model model;
        gr_list list;
        if ((gr_model_open(&model, model_image.data, model_image.size) == GR_OK) &&
            (gr_list_open(&list, list_image.data, list_image.size) == GR_OK)) {
            answered += use(&model, &list, files[2]);
        } else {
            refused++;
        }
        free(model_image.data);
        free(list_image.data);
    }
    for (size_t i = 0; i < 3; i++) {
        free(files[i].data);
    }
    printf("%u %u\n", refused, answered);
    return 0;
}
