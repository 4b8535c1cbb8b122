#include "acoustic/scorer.h"

static gr_status open_network(gr_scorer *scorer, gr_network *network, const void *image,
                              gr_arena *arena) {
    const gr_status status = gr_network_init(network, image, arena, sizeof(gr_frontend_scratch));
    if (status == GR_OK) {
        *scorer = (gr_scorer){.network = network,
                              .logits = network->logits,
                              .rows = network->output.rows,
                              .speech_logits = network->speech_logits,
                              .delay = gr_network_delay(network),
                              .scratch = (void *)network->sums};
    }
    return status;
}

static gr_status open_classic(gr_scorer *scorer, const void *image, uint32_t unit_count,
                              gr_arena *arena) {
    gr_classic *classic = gr_arena_take(arena, sizeof *classic);
    gr_classic opened;
    const gr_status status =
        gr_classic_init(&opened, image, unit_count, arena, sizeof(gr_frontend_scratch));
    scorer->rows = unit_count;
    if ((status == GR_OK) && (classic != NULL)) {
        *classic = opened;
        scorer->classic = classic;
        scorer->logits = classic->logits;
        scorer->speech_logits = classic->history->speech_logits;
        scorer->delay = GR_CLASSIC_DELAY;
        scorer->scratch = (void *)classic->sums;
    }
    return status;
}

gr_status gr_scorer_init(gr_scorer *scorer, gr_network *network, const void *image,
                         uint32_t unit_count, gr_arena *arena) {
    *scorer = (gr_scorer){.network = NULL};
    const gr_status status = (gr_image_section(image, GR_TAG('N', 'E', 'T', 'W')).data != NULL)
                                 ? open_network(scorer, network, image, arena)
                                 : open_classic(scorer, image, unit_count, arena);
    return (scorer->rows < unit_count) ? GR_ERROR_DAMAGED : status;
}
