/* The linker's --wrap routes the core's calls between stages through here. */
#include "meter.h"

#include "board.h"
#include "display.h"
#include "recognizer.h"

enum { TOTAL, FRONTEND, NETWORK, UNITS, SEARCH, COUNTER_COUNT };

static int32_t counters[COUNTER_COUNT];
static uint32_t started;

void meter_start(void) {
    memset(counters, 0, sizeof counters);
    started = board_ticks();
}

void meter_show(const char *kind) {
    counters[TOTAL] = (int32_t)(board_ticks() - started);
    if (counters[TOTAL] != 0) {
        display_line(kind, counters, COUNTER_COUNT, NULL);
    }
}

#define COUNTED(counter, call)                                                                     \
    const uint32_t before = board_ticks();                                                         \
    call;                                                                                          \
    counters[counter] += (int32_t)(board_ticks() - before)

__typeof__(gr_frontend_feed) __real_gr_frontend_feed, __wrap_gr_frontend_feed;
__typeof__(gr_network_step) __real_gr_network_step, __wrap_gr_network_step;
__typeof__(gr_units_score) __real_gr_units_score, __wrap_gr_units_score;
__typeof__(gr_viterbi_step) __real_gr_viterbi_step, __wrap_gr_viterbi_step;

size_t __wrap_gr_frontend_feed(gr_frontend *frontend, const int16_t *pcm, size_t count) {
    COUNTED(FRONTEND, const size_t taken = __real_gr_frontend_feed(frontend, pcm, count));
    return taken;
}

uint32_t __wrap_gr_network_step(gr_network *network, const int8_t *patches, uint32_t count) {
    COUNTED(NETWORK, const uint32_t ready = __real_gr_network_step(network, patches, count));
    return ready;
}

void __wrap_gr_units_score(const gr_units *units, const int16_t *logits, gr_costs *costs) {
    COUNTED(UNITS, __real_gr_units_score(units, logits, costs));
}

void __wrap_gr_viterbi_step(gr_viterbi *search, const gr_costs *costs) {
    COUNTED(SEARCH, __real_gr_viterbi_step(search, costs));
}
