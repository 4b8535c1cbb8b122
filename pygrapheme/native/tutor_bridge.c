#include "tutor_bridge.h"

#include "tutor/doubt.h"

typedef char counts_agree[(BRIDGE_SIGN_COUNT == GR_SIGN_COUNT) ? 1 : -1];

void bridge_signs(const gr_word_mark *marks, uint32_t count, uint32_t word, int32_t *signs_q8) {
    gr_signs_of(marks, count, word, signs_q8);
}
