/* For boards that run the core but do not measure it. */
#include "board.h"

uint32_t board_ticks(void) {
    return 0U;
}

void board_spin(void) {
}
