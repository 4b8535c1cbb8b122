#include "acoustic/classic.h"

#include "acoustic/units.h"

#define STATES 3U
#define MOST_STATES (1UL << (16U - GR_WEIGHT_BITS))

static bool weights_are_sound(const gr_classic *classic) {
    const uint32_t *first = classic->first_weights;
    bool sound = true;
    for (size_t i = 0U; sound && (i < classic->codebook->gaussian_count); i++) {
        sound = (first[i] <= first[i + 1U]) && ((first[i + 1U] - first[i]) <= classic->state_count);
    }
    for (size_t i = 0U; sound && (i < first[classic->codebook->gaussian_count]); i++) {
        sound = ((uint32_t)classic->weights[i] >> GR_WEIGHT_BITS) < classic->state_count;
    }
    return sound;
}

gr_status gr_classic_init(gr_classic *classic, const void *image, uint32_t unit_count,
                          gr_arena *arena, size_t least_scratch) {
    gr_bytes rest = gr_image_section(image, GR_TAG('H', 'M', 'M', 'S'));
    classic->codebook = gr_codebook_of(image);
    classic->unit_count = unit_count;
    classic->state_count = 1U + (STATES * (unit_count - 1U));
    if ((classic->codebook == NULL) || (classic->state_count > MOST_STATES)) {
        return GR_ERROR_DAMAGED;
    }
    const uint32_t gaussians = classic->codebook->gaussian_count;
    classic->header = gr_bytes_take(&rest, sizeof *classic->header);
    classic->first_weights = gr_bytes_take(&rest, 4U * (gaussians + 1U));
    classic->priors = gr_bytes_take(&rest, 2U * unit_count);
    classic->weights = (const void *)rest.data;
    if ((rest.data == NULL) || (classic->first_weights[gaussians] > (rest.size / 2U)) ||
        (classic->header->scale_q8 > 256U) || (classic->header->speech_inertia_q8 > 256U) ||
        !weights_are_sound(classic)) {
        return GR_ERROR_DAMAGED;
    }
    const size_t sums_size = classic->state_count * sizeof(uint32_t);
    classic->history = gr_arena_take(arena, sizeof *classic->history);
    classic->paths = gr_arena_take(arena, classic->state_count * sizeof(int16_t));
    classic->sums = gr_arena_take(arena, (sums_size > least_scratch) ? sums_size : least_scratch);
    classic->logits = gr_arena_take(arena, sizeof(int16_t) * GR_PAIR * unit_count);
    return GR_OK;
}

void gr_classic_reset(gr_classic *classic) {
    (void)memset(classic->history, 0, sizeof *classic->history);
    classic->history->speech_logit = classic->header->first_speech_logit;
}

/* Leaves each state's density in `sums`, but for the part that all share. Returns that part. */
static uint32_t mix(const gr_classic *classic, const gr_shortlist *shortlist) {
    uint32_t *sums = classic->sums;
    uint32_t shared = 0U;
    (void)memset(sums, 0, classic->state_count * sizeof *sums);
    for (size_t i = 0U; i < shortlist->count; i++) {
        const uint32_t density_q15 = shortlist->densities_q15[i];
        const uint32_t *first = &classic->first_weights[shortlist->gaussians[i]];
        const uint16_t *end = &classic->weights[first[1]];
        for (const uint16_t *weight = &classic->weights[first[0]]; weight < end; weight++) {
            sums[*weight >> GR_WEIGHT_BITS] +=
                density_q15 * classic->header->weights_q16[*weight % (1U << GR_WEIGHT_BITS)];
        }
        shared += density_q15 * classic->header->least_weight_q16;
    }
    return shared;
}

/* One step of Viterbi inside each unit: a state follows itself or the one before. */
static void extend_paths(const gr_classic *classic, const gr_shortlist *shortlist,
                         int32_t stay_cost) {
    const uint32_t shared = mix(classic, shortlist);
    const int32_t unweighted = gr_cost_of(shared);
    const uint32_t *sums = classic->sums;
    int16_t *paths = classic->paths;
    paths[0] = (int16_t)(paths[0] + gr_cost_of(sums[0] + shared));
    for (size_t first = 1U; first < classic->state_count; first += STATES) {
        int32_t before = INT16_MAX;
        for (size_t state = first; state < (first + STATES); state++) {
            const int32_t cost =
                (sums[state] == 0U) ? unweighted : gr_cost_of(sums[state] + shared);
            const int32_t own = paths[state];
            paths[state] = (int16_t)(gr_min(own + stay_cost, before) + cost);
            before = own;
        }
    }
}

static void score_frame(const gr_classic *classic, const gr_shortlist *spectra, int16_t *logits) {
    const gr_hmm_header *header = classic->header;
    int16_t *paths = classic->paths;
    (void)memset(paths, 0, classic->state_count * sizeof *paths);
    for (size_t i = 0U; i < GR_SPECTRA_PER_FRAME; i++) {
        extend_paths(classic, &spectra[i], (i == 0U) ? 0 : header->stay_cost);
    }
    int32_t best = INT16_MAX;
    for (size_t unit = 1U; unit < classic->unit_count; unit++) {
        const int16_t *own = &paths[(STATES * unit) - 2U];
        const int32_t cost = gr_min(gr_min(own[0], own[1]), own[2]);
        best = gr_min(best, cost);
        logits[unit] = (int16_t)(classic->priors[unit] - ((cost * header->scale_q8) >> 8));
    }
    const int32_t blank = gr_min(paths[0], best + header->filler_cost);
    logits[GR_BLANK] = (int16_t)(classic->priors[GR_BLANK] - ((blank * header->scale_q8) >> 8));
}

/* Returns the frame's speech logit. */
static int32_t take_patch(gr_classic *classic, const int8_t *patch, gr_shortlist *spectra) {
    gr_classic_history *history = classic->history;
    const int32_t inertia_q8 = classic->header->speech_inertia_q8;
    int32_t features_q8[GR_SPECTRA_PER_FRAME][GR_FEATURES];
    gr_cepstra_of(&history->cepstra, &classic->codebook->cepstra, patch, features_q8);
    for (size_t i = 0U; i < GR_SPECTRA_PER_FRAME; i++) {
        const int32_t logit =
            gr_shortlist_of(classic->codebook, features_q8[i], history->guess, &spectra[i]);
        history->guess = spectra[i].gaussians[0];
        history->speech_logit = logit + (((history->speech_logit - logit) * inertia_q8) >> 8);
    }
    return history->speech_logit;
}

uint32_t gr_classic_step(gr_classic *classic, const int8_t *patches, uint32_t count) {
    gr_classic_history *history = classic->history;
    gr_shortlists *slot = &history->waiting[history->oldest];
    const uint32_t ready = slot->frames;
    for (size_t frame = 0U; frame < ready; frame++) {
        score_frame(classic, slot->spectra[frame], &classic->logits[frame * classic->unit_count]);
    }
    for (size_t frame = 0U; frame < count; frame++) {
        history->speech_logits[frame] =
            take_patch(classic, &patches[frame * GR_PATCH_SIZE], slot->spectra[frame]);
    }
    slot->frames = count;
    history->oldest = (history->oldest + 1U) % GR_CLASSIC_DELAY;
    return ready;
}
