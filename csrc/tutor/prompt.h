/* The graph of a text that is read aloud. Between words, the reader may go on, skip ahead, go back
 * or say garbage, and any word may be broken off. */
#ifndef GR_PROMPT_H
#define GR_PROMPT_H

#include "grapheme/tutor.h"
#include "lexicon/forms.h"
#include "search/trace.h"

typedef struct {
    gr_reading_settings settings;
    uint32_t word_count;
    uint32_t *starts; /* by word, and one past the last: of its forms */
    uint8_t *forms;   /* each is a penalty, and labels up to GR_LABEL_END */
    uint32_t contexts;
    gr_trace
        trace; /* three links for each try: which and when, then the tally and the gap so far */
    const gr_costs *costs;
    uint32_t frame;
    uint32_t quiet_frames;  /* since the last grapheme */
    uint16_t spoken_frames; /* these two are the tally; they rest in pauses, and wrap round */
    uint16_t blur;
    uint32_t loop_cost; /* of the best graphemes so far; wraps round, as the search's offset does */
} gr_reading_text;

/* One stretch of the best path. */
typedef struct {
    uint32_t word; /* garbage comes before this one */
    bool is_garbage;
    bool is_whole;
    uint32_t start; /* in frames */
    uint16_t spoken_frames;
    int32_t blur;
    int32_t gap; /* to the best graphemes */
} gr_try;

/* Walks the best path backwards. */
typedef struct {
    const gr_trace *trace;
    uint32_t link;
    uint32_t gap;
    bool is_whole;
    uint32_t tally;
} gr_try_reader;

/* The arena may be one that only counts. */
gr_status gr_prompt_init(gr_reading_text *prompt, const gr_language *language,
                         const gr_string *words, uint32_t count, const gr_viterbi *search,
                         gr_arena *arena);

/* Begins an empty search, whose frames will have their costs at `costs`. */
void gr_prompt_start(gr_reading_text *prompt, gr_viterbi *search, const gr_costs *costs);

gr_try_reader gr_prompt_tries(const gr_reading_text *prompt, const gr_viterbi *search,
                              bool has_ended);
bool gr_try_before(gr_try_reader *reader, gr_try *found);

/* The labels of a word's plain form. */
uint32_t gr_prompt_graphemes(const gr_reading_text *prompt, uint32_t word);

#endif
