#include "acoustic/codebook.h"

#define AXES_AT_ONCE 8U
#define NEGLIGIBLE_Q12 (7 << 12)

const gr_codebook *gr_codebook_of(const void *image) {
    gr_bytes rest = gr_image_section(image, GR_TAG('G', 'A', 'U', 'S'));
    const gr_codebook *codebook = gr_bytes_take(&rest, sizeof *codebook);
    const bool is_sound =
        (codebook != NULL) && (codebook->gaussian_count > 0U) &&
        (gr_bytes_take(&rest, codebook->gaussian_count * (uint32_t)sizeof(gr_gaussian)) != NULL);
    return is_sound ? codebook : NULL;
}

static void rotate(const gr_codebook *codebook, const int32_t *features_q8, int16_t *axes_q4) {
    for (size_t axis = 0U; axis < GR_FEATURES; axis++) {
        int64_t sum_q18 = 1 << 13;
        for (size_t i = 0U; i < GR_FEATURES; i++) {
            sum_q18 += (int64_t)codebook->rotation_q10[axis][i] *
                       (features_q8[i] - codebook->centres_q8[i]);
        }
        axes_q4[axis] = (int16_t)gr_clamp((int32_t)(sum_q18 >> 14), -127, 127);
    }
}

/* Gives up once the cost has reached the limit. */
static GR_INLINE int32_t cost_q12_of(const gr_gaussian *gaussian, const int16_t *axes_q4,
                                     int32_t limit_q12) {
    int32_t cost_q12 = gaussian->cost * 64;
    for (size_t start = 0U; (start < GR_AXES) && (cost_q12 < limit_q12); start += AXES_AT_ONCE) {
        for (size_t i = 0U; i < AXES_AT_ONCE; i++) {
            const int16_t gap_q10 = (int16_t)((axes_q4[start + i] - gaussian->means_q4[start + i]) *
                                              gaussian->scales_q6[start + i]);
            const int16_t gap_q6 = (int16_t)(gap_q10 >> 4);
            cost_q12 += gap_q6 * gap_q6;
        }
    }
    return cost_q12;
}

static void insert(gr_shortlist *shortlist, int32_t *costs, uint32_t gaussian, int32_t cost) {
    size_t at = (size_t)gr_min(shortlist->count, (int32_t)GR_SHORTLIST - 1);
    shortlist->count = (uint16_t)(at + 1U);
    for (; (at > 0U) && (costs[at - 1U] > cost); at--) {
        costs[at] = costs[at - 1U];
        shortlist->gaussians[at] = shortlist->gaussians[at - 1U];
    }
    costs[at] = cost;
    shortlist->gaussians[at] = (uint16_t)gaussian;
}

int32_t gr_shortlist_of(const gr_codebook *codebook, const int32_t *features_q8, uint32_t guess,
                        gr_shortlist *shortlist) {
    const gr_gaussian *gaussians = (const void *)&codebook[1];
    int16_t axes_q4[GR_AXES] = {0};
    int32_t costs_q12[GR_SHORTLIST] = {0};
    rotate(codebook, features_q8, axes_q4);
    int32_t limit_q12 = cost_q12_of(&gaussians[guess], axes_q4, INT32_MAX) + NEGLIGIBLE_Q12;
    shortlist->count = 0U;
    for (uint32_t i = 0U; i < codebook->gaussian_count; i++) {
        const int32_t cost_q12 = cost_q12_of(&gaussians[i], axes_q4, limit_q12);
        if (cost_q12 < limit_q12) {
            insert(shortlist, costs_q12, i, cost_q12);
            limit_q12 = gr_min(limit_q12, costs_q12[0] + NEGLIGIBLE_Q12);
            if (shortlist->count == GR_SHORTLIST) {
                limit_q12 = gr_min(limit_q12, costs_q12[GR_SHORTLIST - 1U]);
            }
        }
    }
    int32_t total_q8 = 0;
    int32_t logit_q8 = 0;
    size_t kept = 0U;
    for (; (kept < shortlist->count) && ((costs_q12[kept] - costs_q12[0]) < NEGLIGIBLE_Q12);
         kept++) {
        const uint32_t density_q16 = gr_probability_q16((costs_q12[kept] - costs_q12[0]) >> 6);
        shortlist->densities_q15[kept] = (uint16_t)(density_q16 >> 1);
        total_q8 += (int32_t)(density_q16 >> 8);
        logit_q8 +=
            (int32_t)(density_q16 >> 8) * gaussians[shortlist->gaussians[kept]].speech_logit;
    }
    shortlist->count = (uint16_t)kept;
    return logit_q8 / gr_max(total_q8, 1);
}
