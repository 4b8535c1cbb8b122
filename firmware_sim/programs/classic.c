/* The towns, with a model that comes over the bus in place of the network. */
#include "head_unit.h"

enum { MODEL = 'M' /* bytes: a model image */ };

extern const uint32_t towns_image[];
extern const size_t towns_image_size;

static uint8_t arena[ARENA_BYTES];
static gr_list towns;

static void handle(uint32_t event, uint32_t number) {
    check((event == MODEL) ? GR_OK : GR_ERROR_ARGUMENT);
    check(gr_model_open(&model, receive_image(number), number));
    check(gr_recognizer_init(&recognizer, arena, sizeof arena, &model, NULL));
    check(gr_use_lists(recognizer, &towns, 1));
}

static void show(const char *cause) {
    show_names(&towns, cause);
}

int main(void) {
    static const program firmware = {handle, show, NULL};
    check(gr_list_open(&towns, towns_image, towns_image_size));
    return serve(&firmware);
}
