#include "search/ranking.h"

void gr_ranking_offer(gr_ranking *best, const gr_result *result) {
    if (!gr_ranking_has_room_for(best, result)) {
        return;
    }
    gr_result *results = best->results;
    uint32_t at = 0U;
    while ((at < best->count) &&
           ((results[at].row != result->row) || (results[at].list != result->list))) {
        at++;
    }
    if (at == best->capacity) {
        at--;
    } else if (at == best->count) {
        best->count++;
    } else if (!gr_result_is_better(result, &results[at])) {
        return;
    }
    for (; (at > 0U) && gr_result_is_better(result, &results[at - 1U]); at--) {
        results[at] = results[at - 1U];
    }
    results[at] = *result;
}

void gr_ranking_close(gr_ranking *best, int32_t offset) {
    const int32_t least = (best->count > 0U) ? best->results[0].cost : 0;
    uint32_t total_q16 = 0U;
    for (size_t i = 0U; i < best->count; i++) {
        total_q16 += gr_probability_q16(gr_min(best->results[i].cost - least, INT16_MAX));
    }
    for (size_t i = 0U; i < best->count; i++) {
        gr_result *result = &best->results[i];
        const uint32_t own_q16 = gr_probability_q16(gr_min(result->cost - least, INT16_MAX));
        result->probability_q15 = (uint16_t)((own_q16 << 15) / total_q16);
        result->cost = (int32_t)((uint32_t)result->cost + (uint32_t)offset);
    }
}
