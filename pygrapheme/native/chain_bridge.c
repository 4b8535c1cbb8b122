#include "chain_bridge.h"

#include "decoder.h"

uint32_t bridge_chain(gr_recognizer *recognizer, uint8_t *labels) {
    gr_decoder *decoder = gr_decoder_with_results(recognizer);
    gr_text chain = {0};
    if (decoder != NULL) {
        gr_decoder_heard(decoder, &chain);
    }
    memcpy(labels, chain.codes, chain.length);
    return chain.length;
}
