#include "spelling/completions.h"

#define MOST_VISITS 6000U /* about three times what a full ranking takes */

void gr_completions_add(gr_completions *completions, gr_state state, int32_t cost) {
    gr_stem *stems = completions->stems;
    uint32_t at = completions->count;
    if (at < GR_MAX_STEMS) {
        completions->count++;
        for (; (at > 0U) && (stems[at - 1U].cost < cost); at--) {
            stems[at] = stems[at - 1U];
        }
    } else if (cost < stems[0].cost) {
        for (at = 0U; ((at + 1U) < GR_MAX_STEMS) && (stems[at + 1U].cost >= cost); at++) {
            stems[at] = stems[at + 1U];
        }
    } else {
        return;
    }
    stems[at] = (gr_stem){state, cost};
}

void gr_completions_offer(gr_completions *completions, const gr_name_graph *names, gr_arc *arcs,
                          gr_ranking *best) {
    for (uint32_t visits = 0U; (completions->count > 0U) && (visits < MOST_VISITS); visits++) {
        completions->count--;
        const gr_stem stem = completions->stems[completions->count];
        if ((best->count == best->capacity) &&
            (stem.cost >= best->results[best->count - 1U].cost)) {
            break;
        }
        const uint32_t list = gr_list_index_of(stem.state);
        if (gr_has_ended(stem.state)) {
            gr_list_offer(&names->lists[list], list, stem.state, stem.cost, best);
        }
        for (uint32_t i = gr_list_arcs(&names->lists[list], stem.state, arcs); i > 0U; i--) {
            gr_completions_add(completions, arcs[i - 1U].to, stem.cost + arcs[i - 1U].cost);
        }
    }
    completions->count = 0U;
}
