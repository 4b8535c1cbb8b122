#include "head_unit.h"

#define SHOWN_NAMES 10

extern const uint32_t model_image[];
extern const size_t model_image_size;

gr_model model;
gr_recognizer *recognizer;

void check(gr_status status) {
    if (status != GR_OK) {
        display_line("error", NULL, 0, gr_status_text(status));
        board_exit(1);
    }
}

void receive(void *data, uint32_t size, uint32_t room) {
    check(((size <= room) && board_receive(data, size)) ? GR_OK : GR_ERROR_MEMORY);
}

bool is_listening(void) {
    const gr_phase phase = gr_progress_of(recognizer).phase;
    return (phase == GR_WAITING) || (phase == GR_HEARING);
}

const void *receive_image(uint32_t size) {
    static uint32_t used;
    uint8_t *image = &board_storage()[used];
    receive(image, size, BOARD_STORAGE_BYTES - used);
    used += (size + 15U) & ~15U;
    return image;
}

void show_result(const char *kind, const gr_list *list, const gr_result *result) {
    char name[GR_MAX_NAME_BYTES + 1];
    const int32_t fields[] = {result->list, (int32_t)result->id, result->cost,
                              result->probability_q15};
    check(gr_list_name(list, result->handle, name, sizeof name));
    display_line(kind, fields, 4, name);
}

void show_decision(gr_decision decision) {
    const int32_t verdict[] = {decision.confidence_q15, (int32_t)decision.advice};
    display_line("done", verdict, 2, NULL);
}

/* The names are ready once they are text, so the measurement includes writing them. */
static void write_names(const gr_list *lists, const gr_result *results, uint32_t count) {
    char name[GR_MAX_NAME_BYTES + 1];
    for (uint32_t i = 0; i < count; i++) {
        check(gr_list_name(&lists[results[i].list], results[i].handle, name, sizeof name));
    }
}

void show_names(const gr_list *lists, const char *cause) {
    gr_result results[SHOWN_NAMES];
    const uint32_t count = gr_results(recognizer, results, SHOWN_NAMES);
    write_names(lists, results, count);
    const gr_decision decision = gr_decide(recognizer);
    meter_show(cause);
    for (uint32_t i = 0; i < count; i++) {
        show_result("name", &lists[results[i].list], &results[i]);
    }
    show_decision(decision);
}

static void hear(const program *firmware, uint32_t size) {
    static int16_t block[480];
    receive(block, size, sizeof block);
    if (is_listening()) {
        meter_start();
        check(gr_feed(recognizer, block, size / sizeof *block, NULL));
        if (is_listening()) {
            meter_show("block");
        } else {
            firmware->show("endpoint");
        }
    }
}

static void handle(const program *firmware, uint32_t event, uint32_t number) {
    const gr_endpointing endpointing = gr_default_endpointing();
    switch (event) {
    case AUDIO:
        hear(firmware, number);
        break;
    case LISTEN:
    case PRESS:
        check(gr_start(recognizer, (event == LISTEN) ? &endpointing : NULL));
        break;
    case RELEASE:
        if (is_listening()) {
            meter_start();
            check(gr_finish(recognizer));
            firmware->show("release");
        }
        break;
    case CANCEL:
        gr_cancel(recognizer);
        break;
    case DROPPED:
        if (gr_report_dropped(recognizer, number) == GR_OK && !is_listening()) {
            firmware->show("endpoint");
        }
        break;
    case RATE:
        check(gr_set_sample_rate(recognizer, number));
        break;
    case IDLE:
        break;
    default:
        firmware->handle(event, number);
        break;
    }
}

void open_recognizer(void *arena, size_t size, const gr_config *config) {
    check(gr_model_open(&model, model_image, model_image_size));
    check(gr_recognizer_init(&recognizer, arena, size, &model, config));
}

int serve(const program *firmware) {
    meter_start();
    board_spin();
    meter_show("calibration");
    uint32_t event[2];
    while (board_receive(event, sizeof event)) {
        handle(firmware, event[0], event[1]);
        if (firmware->after_event != NULL) {
            firmware->after_event();
        }
    }
    const int32_t stack = (int32_t)board_peak_stack();
    display_line("stack", &stack, 1, NULL);
    return 0;
}
