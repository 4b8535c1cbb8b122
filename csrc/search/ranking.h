/* The best entries of a search, each once and the best first. */
#ifndef GR_RANKING_H
#define GR_RANKING_H

#include "base/image.h"

typedef struct {
    gr_result *results;
    uint32_t capacity; /* at least 1 */
    uint32_t count;
} gr_ranking;

/* Ties go by list and row, so that the order does not depend on that of the offers. */
static inline bool gr_result_is_better(const gr_result *a, const gr_result *b) {
    if (a->cost != b->cost) {
        return a->cost < b->cost;
    }
    return (a->list != b->list) ? (a->list < b->list) : (a->row < b->row);
}

static inline bool gr_ranking_has_room_for(const gr_ranking *best, const gr_result *result) {
    return (best->count < best->capacity) ||
           gr_result_is_better(result, &best->results[best->count - 1U]);
}

/* Keeps the result if it is among the best, and better than its row's other spoken forms. */
void gr_ranking_offer(gr_ranking *best, const gr_result *result);

/* Fills in the probabilities, and adds the search's `offset` to the costs. */
void gr_ranking_close(gr_ranking *best, int32_t offset);

#endif
