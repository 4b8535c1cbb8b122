/* A head unit's speech task. Events and 10 ms blocks of audio come in over the vehicle bus, and the
 * driver's list goes out to the display. The model and the towns are used in place from flash. */
#include "board.h"
#include "display.h"
#include "grapheme.h"
#include "meter.h"

#define SHOWN_NAMES 10
#define PHONEBOOK_BUFFER_BYTES (128U * 1024U)
#define PHONEBOOK_SOURCE_BYTES (384U * 1024U)
#define MAP_BYTES (BOARD_STORAGE_BYTES - PHONEBOOK_BUFFER_BYTES - PHONEBOOK_SOURCE_BYTES)

/* Each is followed by a number, and some by that many bytes. */
enum event {
    AUDIO = 'A',  /* bytes: one block */
    LISTEN = 'L', /* the endpointer finds the utterance */
    PRESS = 'P',  /* push-to-talk */
    RELEASE = 'R',
    CANCEL = 'C',
    DROPPED = 'D',   /* number: samples */
    RATE = 'S',      /* number: hertz */
    MAP = 'M',       /* bytes: a list image, in place of the towns */
    GROUP = 'G',     /* number: the only group of the map to search */
    PHONEBOOK = 'B', /* bytes: a count, where each name starts and the last ends, and the names */
    IDLE = 'I'       /* time to spare */
};

extern const uint32_t model_image[], towns_image[];
extern const size_t model_image_size, towns_image_size;

static uint8_t arena[ARENA_BYTES];
static gr_model model;
static gr_list lists[2]; /* the map, and the phonebook once it is built */
static uint32_t list_count = 1;
static gr_recognizer *recognizer;
static gr_builder *builder;

static void check(gr_status status) {
    if (status != GR_OK) {
        display_line("error", NULL, 0, gr_status_text(status));
        board_exit(1);
    }
}

static void receive(void *data, uint32_t size, uint32_t room) {
    check(((size <= room) && board_receive(data, size)) ? GR_OK : GR_ERROR_MEMORY);
}

static bool is_listening(void) {
    const gr_phase phase = gr_progress_of(recognizer).phase;
    return (phase == GR_WAITING) || (phase == GR_HEARING);
}

/* Ends the measurement that the caller began, once the names are ready. */
static void show_names(const char *cause) {
    gr_result results[SHOWN_NAMES];
    char name[GR_MAX_NAME_BYTES + 1];
    const uint32_t count = gr_results(recognizer, results, SHOWN_NAMES);
    for (uint32_t i = 0; i < count; i++) {
        check(gr_list_name(&lists[results[i].list], results[i].handle, name, sizeof name));
    }
    const gr_decision decision = gr_decide(recognizer);
    meter_show(cause);
    for (uint32_t i = 0; i < count; i++) {
        const gr_result *result = &results[i];
        const int32_t fields[] = {result->list, (int32_t)result->id, result->cost,
                                  result->probability_q15};
        check(gr_list_name(&lists[result->list], result->handle, name, sizeof name));
        display_line("name", fields, 4, name);
    }
    const int32_t verdict[] = {decision.confidence_q15, (int32_t)decision.advice};
    display_line("done", verdict, 2, NULL);
}

static void hear(uint32_t size) {
    static int16_t block[480];
    receive(block, size, sizeof block);
    if (is_listening()) {
        meter_start();
        check(gr_feed(recognizer, block, size / sizeof *block, NULL));
        if (is_listening()) {
            meter_show("block");
        } else {
            show_names("endpoint");
        }
    }
}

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
    const gr_endpointing endpointing = gr_default_endpointing();
    switch (event) {
    case AUDIO:
        hear(number);
        break;
    case LISTEN:
    case PRESS:
        check(gr_start(recognizer, (event == LISTEN) ? &endpointing : NULL));
        break;
    case RELEASE:
        if (is_listening()) {
            meter_start();
            check(gr_finish(recognizer));
            show_names("release");
        }
        break;
    case CANCEL:
        gr_cancel(recognizer);
        break;
    case DROPPED:
        if (gr_report_dropped(recognizer, number) == GR_OK && !is_listening()) {
            show_names("endpoint");
        }
        break;
    case RATE:
        check(gr_set_sample_rate(recognizer, number));
        break;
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
        check((event == IDLE) ? GR_OK : GR_ERROR_ARGUMENT);
        break;
    }
}

int main(void) {
    check(gr_model_open(&model, model_image, model_image_size));
    check(gr_list_open(&lists[0], towns_image, towns_image_size));
    check(gr_recognizer_init(&recognizer, arena, sizeof arena, &model, NULL));
    check(gr_use_lists(recognizer, lists, list_count));
    meter_start();
    board_spin();
    meter_show("calibration");
    uint32_t event[2];
    while (board_receive(event, sizeof event)) {
        handle(event[0], event[1]);
        if (builder != NULL) {
            build_phonebook();
        }
    }
    const int32_t stack = (int32_t)board_peak_stack();
    display_line("stack", &stack, 1, NULL);
    return 0;
}
