/* Names from the map and from a phonebook that is built on the device. The towns are in flash. */
#include "head_unit.h"

#define PHONEBOOK_BUFFER_BYTES (128U * 1024U)
#define PHONEBOOK_SOURCE_BYTES (384U * 1024U)
#define MAP_BYTES (BOARD_STORAGE_BYTES - PHONEBOOK_BUFFER_BYTES - PHONEBOOK_SOURCE_BYTES)

enum {
    MAP = 'M',      /* bytes: a list image, in place of the towns */
    GROUP = 'G',    /* number: the only group of the map to search */
    PHONEBOOK = 'B' /* bytes: a count, where each name starts and the last ends, and the names */
};

extern const uint32_t towns_image[];
extern const size_t towns_image_size;

static uint8_t arena[ARENA_BYTES];
static gr_list lists[2]; /* the map, and the phonebook once it is built */
static uint32_t list_count = 1;
static gr_builder *builder;

static void get_contact(void *context, uint32_t row, gr_name *name) {
    const uint32_t *words = context;
    name->text = &((const char *)&words[words[0] + 2U])[words[row + 1U]];
    name->text_size = words[row + 2U] - words[row + 1U];
}

static void skip_contact(void *context, uint32_t row, gr_status reason) {
    const int32_t number = (int32_t)row;
    (void)context;
    display_line("left-out", &number, 1, gr_status_text(reason));
}

static void pair_phone(uint32_t size) {
    uint32_t *source = (void *)&board_storage()[MAP_BYTES];
    gr_cancel(recognizer);
    list_count = 1;
    check(gr_use_lists(recognizer, lists, list_count));
    receive(source, size, PHONEBOOK_SOURCE_BYTES);
    const gr_names contacts = {source[0], get_contact, skip_contact, source};
    check(gr_builder_init(&builder, &board_storage()[MAP_BYTES + PHONEBOOK_SOURCE_BYTES],
                          PHONEBOOK_BUFFER_BYTES, &model, &contacts));
}

/* One step after each event, so that audio never waits long. */
static void build_phonebook(void) {
    if (builder == NULL) {
        return;
    }
    meter_start();
    const gr_status status = gr_builder_step(builder, &lists[1]);
    meter_show("build");
    if ((status != GR_MORE) && !is_listening()) {
        const int32_t size = (int32_t)lists[1].size;
        check(status);
        builder = NULL;
        list_count = 2;
        check(gr_use_lists(recognizer, lists, list_count));
        display_line("phonebook", &size, 1, NULL);
    }
}

static void handle(uint32_t event, uint32_t number) {
    switch (event) {
    case MAP:
        gr_cancel(recognizer);
        receive(board_storage(), number, MAP_BYTES);
        check(gr_list_open(&lists[0], board_storage(), number));
        check(gr_use_lists(recognizer, lists, list_count));
        break;
    case GROUP:
        check(gr_prefer_group(recognizer, 0, number, GR_ONLY));
        break;
    case PHONEBOOK:
        pair_phone(number);
        break;
    default:
        check(GR_ERROR_ARGUMENT);
        break;
    }
}

static void show(const char *cause) {
    show_names(lists, cause);
}

int main(void) {
    static const program firmware = {handle, show, build_phonebook};
    open_recognizer(arena, sizeof arena, NULL);
    check(gr_list_open(&lists[0], towns_image, towns_image_size));
    check(gr_use_lists(recognizer, lists, list_count));
    return serve(&firmware);
}
