#include "dialog/understanding.h"

/* How much better the best name may fit the audio, and the answer still count as a command. Among
 * thousands of names, some fit any short word. */
#define LEAD_IN_CONFIRMATION (6 * GR_NAT)
#define LEAD_IN_QUESTION (2 * GR_NAT)
#define LEAD_OUT_OF_PLACE (-4 * GR_NAT)

/* How much worse the next command must fit. One that ends the dialogue cannot be taken back. */
#define MARGIN (2 * GR_NAT)
#define FINAL_MARGIN (6 * GR_NAT)
#define FINAL_LEAD (2 * GR_NAT)

/* The best result of a list, other than `except`; NULL if there is none. */
static const gr_result *best_of(const gr_claim *claim, uint32_t list, const gr_result *except) {
    for (size_t i = 0U; i < claim->count; i++) {
        if ((claim->results[i].list == list) && (&claim->results[i] != except)) {
            return &claim->results[i];
        }
    }
    return NULL;
}

static int32_t cost_above(const gr_result *a, const gr_result *b) {
    return (int32_t)((uint32_t)a->cost - (uint32_t)b->cost);
}

static bool outweighs_names(const gr_claim *claim, const gr_result *word, int32_t lead) {
    const gr_result *name = best_of(claim, 0U, NULL);
    return (name == NULL) || (cost_above(word, name) < ((lead + word->prior) - name->prior));
}

static bool stands_out(const gr_claim *claim, const gr_result *word, int32_t margin) {
    const gr_result *next = best_of(claim, GR_COMMAND_LIST, word);
    if ((next == NULL) && (claim->count == (uint32_t)GR_MAX_RESULTS)) {
        next = &claim->results[claim->count - 1U]; /* names may have crowded it out */
    }
    return (next == NULL) || (cost_above(next, word) > margin);
}

static bool is_clear(const gr_claim *claim, const gr_result *word, gr_command command) {
    const bool is_final = (command == GR_COMMAND_YES) || (command >= GR_COMMAND_CANCEL);
    return is_final
               ? (stands_out(claim, word, FINAL_MARGIN) && outweighs_names(claim, word, FINAL_LEAD))
               : stands_out(claim, word, MARGIN);
}

/* A wrong command does more harm than a wrong name, so one in doubt counts as a miss. */
void gr_understand(gr_strategy *strategy, gr_recognizer *recognizer, const gr_claim *claim) {
    const gr_result *word = best_of(claim, GR_COMMAND_LIST, NULL);
    const gr_command command = (word == NULL) ? GR_COMMAND_COUNT : (gr_command)word->row;
    const bool is_allowed = gr_strategy_allows(strategy, command);
    const bool confirms = strategy->now.prompt.kind == GR_PROMPT_CONFIRM;
    const int32_t lead =
        confirms ? LEAD_IN_CONFIRMATION : (is_allowed ? LEAD_IN_QUESTION : LEAD_OUT_OF_PLACE);
    if ((word == NULL) || !outweighs_names(claim, word, lead)) {
        gr_strategy_take_name(strategy, recognizer);
    } else if (is_allowed && is_clear(claim, word, command)) {
        gr_strategy_obey(strategy, command);
    } else {
        gr_strategy_miss(strategy);
    }
}
