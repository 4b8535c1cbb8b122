/* Reads 16 kHz PCM from stdin, and prints the towns that the first utterance may name. */
#include <stdio.h>

#include "grapheme.h"

/* From `pygrapheme compile ... -o model.c` and `-o towns.c`. */
extern const uint32_t model_image[], towns_image[];
extern const size_t model_image_size, towns_image_size;

static uint8_t arena[62 * 1024]; /* gr_recognizer_size gives the exact need */

int main(void) {
    gr_model model;
    gr_list towns;
    gr_recognizer *recognizer = NULL;
    const gr_endpointing endpointing = gr_default_endpointing();
    if (gr_model_open(&model, model_image, model_image_size) != GR_OK ||
        gr_list_open(&towns, towns_image, towns_image_size) != GR_OK ||
        gr_recognizer_init(&recognizer, arena, sizeof arena, &model, NULL) != GR_OK ||
        gr_use_lists(recognizer, &towns, 1) != GR_OK ||
        gr_start(recognizer, &endpointing) != GR_OK) {
        return 1;
    }

    int16_t block[160];
    size_t count = 0;
    do { /* once the endpointer has ended the utterance, gr_feed refuses more */
        count = fread(block, sizeof *block, 160, stdin);
    } while (count > 0 && gr_feed(recognizer, block, count, NULL) == GR_OK);
    gr_finish(recognizer);

    gr_result results[5];
    char name[GR_MAX_NAME_BYTES + 1];
    count = (gr_decide(recognizer).advice == GR_ASK_AGAIN) ? 0 : gr_results(recognizer, results, 5);
    for (size_t i = 0; i < count; i++) {
        gr_list_name(&towns, results[i].handle, name, sizeof name);
        printf("%s (%d%%)\n", name, results[i].probability_q15 * 100 / 32768);
    }
    return 0;
}
