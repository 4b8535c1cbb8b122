#include "classic_bridge.h"

#include "acoustic/codebook.h"

void bridge_cepstra(const void *image, const int8_t *patches, uint32_t frames,
                    int32_t *features_q8) {
    const gr_codebook *codebook = gr_codebook_of(image);
    gr_cepstra cepstra = {{{0}}};
    for (size_t frame = 0; (codebook != NULL) && (frame < frames); frame++) {
        gr_cepstra_of(&cepstra, &codebook->cepstra, &patches[frame * GR_PATCH_SIZE],
                      (void *)&features_q8[frame * GR_SPECTRA_PER_FRAME * GR_FEATURES]);
    }
}
