#include "ngram_bridge.h"

#include "bridge.h"
#include "lm/ngram_reader.h"

size_t bridge_all_labels(const gr_list *list, const uint32_t *handles, size_t count, uint8_t end,
                         uint8_t *labels) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += bridge_labels(list, handles[i], &labels[size]);
        labels[size] = end;
        size++;
    }
    return size;
}

void bridge_ngram_costs(const gr_ngram *ngram, const int32_t *tokens, size_t count,
                        int32_t *costs) {
    uint32_t state = ngram->start;
    for (size_t i = 0; i < count; i++) {
        const int32_t cost = gr_ngram_step(ngram, &state, (uint32_t)tokens[i]);
        costs[i] = (cost == GR_NGRAM_NEVER) ? -1 : cost;
        state = ((uint32_t)tokens[i] == ngram->token_count) ? ngram->start : state;
    }
}

gr_string bridge_ngram_token(const gr_ngram *ngram, uint32_t token) {
    const gr_bytes text = gr_ngram_token(ngram, token);
    return (gr_string){(text.data != NULL) ? (const char *)text.data : "", text.size};
}
