#include "lexicon/records.h"

static bool in_order(const gr_sort *sort, uint32_t left, uint32_t right) {
    const gr_record *a = gr_record_at(sort->records, sort->order[left]);
    const gr_record *b = gr_record_at(sort->records, sort->order[right]);
    const int32_t order = gr_bytes_compare(gr_record_labels(a), gr_record_labels(b));
    return (order < 0) || ((order == 0) && (a->rank <= b->rank));
}

bool gr_sort_step(gr_sort *sort, uint32_t budget) {
    for (uint32_t moves = 0U; (moves < budget) && (sort->run < sort->count); moves++) {
        const uint32_t start = sort->done & ~((2U * sort->run) - 1U);
        const uint32_t middle =
            (uint32_t)gr_min((int32_t)(start + sort->run), (int32_t)sort->count);
        const uint32_t end = (uint32_t)gr_min((int32_t)(middle + sort->run), (int32_t)sort->count);
        if (sort->done == start) {
            sort->left = start;
            sort->right = middle;
        }
        const bool take_left = (sort->left < middle) &&
                               ((sort->right == end) || in_order(sort, sort->left, sort->right));
        uint32_t *from = take_left ? &sort->left : &sort->right;
        sort->spare[sort->done] = sort->order[*from];
        (*from)++;
        sort->done++;
        if (sort->done == sort->count) {
            uint32_t *merged = sort->spare;
            sort->spare = sort->order;
            sort->order = merged;
            sort->run *= 2U;
            sort->done = 0U;
        }
    }
    return sort->run >= sort->count;
}
