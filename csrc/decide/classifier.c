#include "decide/classifier.h"

#define LARGEST_STANDARD_Q8 (8 * 256)
#define CONF_FEATURES 12U /* a CONF section does not say how many it uses */

static bool read_arrays(gr_classifier *classifier, gr_bytes section, uint32_t count) {
    gr_bytes rest = section;
    classifier->feature_count = count;
    classifier->means_q8 = gr_bytes_take(&rest, 2U * count);
    classifier->scales_q8 = gr_bytes_take(&rest, 2U * count);
    classifier->weights_q8 = gr_bytes_take(&rest, 2U * count);
    classifier->terms = gr_bytes_take(&rest, sizeof *classifier->terms);
    if ((classifier->terms == NULL) || (count > (uint32_t)GR_FEATURE_COUNT)) {
        return false;
    }
    classifier->centres_q8 =
        gr_bytes_take(&rest, classifier->terms->centre_count * 2U * (count + 1U));
    return classifier->centres_q8 != NULL;
}

static bool read_section(gr_classifier *classifier, const void *image, uint32_t tag) {
    gr_bytes rest = gr_image_section(image, tag);
    const uint16_t *count = gr_bytes_take(&rest, sizeof *count);
    return (count != NULL) && read_arrays(classifier, rest, *count);
}

bool gr_classifier_open(gr_classifier *classifier, const void *image, uint32_t tag) {
    return read_section(classifier, image, tag) ||
           read_section(classifier, image, GR_NAMES_CLASSIFIER) ||
           read_arrays(classifier, gr_image_section(image, GR_TAG('C', 'O', 'N', 'F')),
                       CONF_FEATURES);
}

uint32_t gr_classify_q15(const gr_classifier *classifier, const int32_t *features_q8) {
    const size_t size = classifier->feature_count;
    int32_t standard_q8[GR_FEATURE_COUNT];
    int64_t logit_q24 = (int64_t)classifier->terms->bias_q8 * 65536;
    for (size_t i = 0U; i < size; i++) {
        const int32_t centred = features_q8[i] - classifier->means_q8[i];
        standard_q8[i] = gr_clamp((centred * classifier->scales_q8[i]) >> 8, -LARGEST_STANDARD_Q8,
                                  LARGEST_STANDARD_Q8);
        logit_q24 += (int64_t)standard_q8[i] * classifier->weights_q8[i] * 256;
    }
    for (size_t k = 0U; k < classifier->terms->centre_count; k++) {
        const int16_t *centre = &classifier->centres_q8[k * (size + 1U)];
        uint64_t distance_q16 = 0U;
        for (size_t i = 0U; i < size; i++) {
            const int32_t step = standard_q8[i] - centre[i];
            distance_q16 += (uint32_t)(step * step);
        }
        const int32_t cost =
            (int32_t)(((distance_q16 * classifier->terms->gamma_q12) + (1UL << 21)) >> 22);
        logit_q24 += (int64_t)centre[size] * (int32_t)gr_probability_q16(gr_min(cost, INT16_MAX));
    }
    const int32_t logit = gr_clamp((int32_t)(logit_q24 >> 18), -INT16_MAX, INT16_MAX);
    const uint32_t odds_q16 = gr_probability_q16((logit < 0) ? -logit : logit);
    return ((logit < 0) ? (odds_q16 << 15) : (uint32_t)(1UL << 31)) / (65536U + odds_q16);
}
