#include "tutor/prompt.h"

#include "search/grapheme_loop.h"
#include "tutor/doubt.h"

#define MOST_FORMS 4U
#define MOST_BACK 6U
#define MOST_AHEAD 9U /* with the forms, these fill GR_MAX_ARCS */
#define EACH_WORD_PASSED GR_NAT
#define LINKS_A_WORD 8U
#define PAUSE_FRAMES 8U
#define BLUR_STEP 4

/* A position is a place, a word, and in a word the offset of its next label. */
typedef enum { BEFORE_WORD, IN_WORD, BEFORE_GARBAGE, IN_GARBAGE } place;
#define PLACE_SHIFT 30U
#define WORD_SHIFT 20U
#define WORD_MASK 0x3FFU
#define OFFSET_MASK 0xFFFFFU

/* A history is all carried. Below its link it has these flags, and the word of its last try. The
 * trace gets a try only after its first frame, when the path's cost is known. */
#define GARBAGE 0x400U
#define AFTER_BROKEN 0x800U /* the try before was broken off */
#define TOLL_SHIFT                                                                                 \
    12U /* the nats that the arcs of its first frame cost: they are no part of a gap */
#define TOLL_MASK 0x1FU
#define TRY_BITS 17U
#define TRY_MASK 0x1FFFFU
#define UNTRACED 0x20000U
#define BROKEN 0x40000U
#define LAST_FRAME 0x7FFFU

typedef struct {
    uint8_t *forms; /* NULL only counts */
    uint32_t size;
    uint32_t count; /* of this word */
} form_writer;

static void keep_form(void *context, const gr_text *labels, uint32_t penalty) {
    form_writer *writer = context;
    if ((writer->count < MOST_FORMS) && (penalty < GR_PENALTY_SHORTENED)) {
        if (writer->forms != NULL) {
            writer->forms[writer->size] = (uint8_t)penalty;
            (void)memcpy(&writer->forms[writer->size + 1U], labels->codes, labels->length);
        }
        writer->size += 1U + labels->length;
        writer->count++;
    }
}

gr_status gr_prompt_init(gr_reading_text *prompt, const gr_language *language,
                         const gr_string *words, uint32_t count, const gr_viterbi *search,
                         gr_arena *arena) {
    *prompt = (gr_reading_text){.word_count = count, .contexts = search->units->contexts};
    gr_trace_init(&prompt->trace, gr_link_bits(search->capacity + (LINKS_A_WORD * count)), arena);
    prompt->starts = gr_arena_take(arena, (count + 1U) * sizeof(uint32_t));
    prompt->forms = gr_arena_take(arena, 0U);
    form_writer writer = {prompt->forms, 0U, 0U};
    gr_status status = GR_OK;
    for (size_t word = 0U; (word < count) && (status == GR_OK); word++) {
        const gr_name name = {.text = words[word].text, .text_size = words[word].size};
        writer.count = 0U;
        status = (name.text == NULL) ? GR_ERROR_ARGUMENT
                                     : gr_spoken_forms(language, &name, keep_form, &writer);
        if (prompt->starts != NULL) {
            prompt->starts[0] = 0U;
            prompt->starts[word + 1U] = writer.size;
        }
    }
    (void)gr_arena_take(arena, writer.size);
    return status;
}

static uint32_t position_of(place where, uint32_t word, uint32_t offset) {
    return ((uint32_t)where << PLACE_SHIFT) | (word << WORD_SHIFT) | offset;
}

static uint32_t word_of(gr_state state) {
    return (state.position >> WORD_SHIFT) & WORD_MASK;
}

static uint32_t beginning(const gr_reading_text *prompt, uint32_t history, uint32_t what) {
    const uint32_t after = ((history & BROKEN) != 0U) ? AFTER_BROKEN : 0U;
    return (history & gr_trace_mask(&prompt->trace)) | UNTRACED | after | what;
}

static int32_t jump_cost(const gr_reading_text *prompt, uint32_t from, uint32_t to) {
    const int32_t ahead = (int32_t)to - (int32_t)from;
    if (ahead > 0) {
        return prompt->settings.skip + (gr_min(ahead - 1, (int32_t)MOST_AHEAD) * EACH_WORD_PASSED);
    }
    return (ahead < 0) ? (prompt->settings.repeat - ((ahead + 1) * EACH_WORD_PASSED)) : 0;
}

static uint32_t form_end(const gr_reading_text *prompt, uint32_t form) {
    uint32_t at = form + 1U;
    while (prompt->forms[at] != GR_LABEL_END) {
        at++;
    }
    return at + 1U;
}

static uint32_t begin_words(const gr_reading_text *prompt, gr_state state, gr_arc *arcs) {
    const uint32_t next = word_of(state);
    uint32_t count = 0U;
    for (uint32_t word = (next > MOST_BACK) ? (next - MOST_BACK) : 0U;
         (word <= (next + MOST_AHEAD)) && (word < prompt->word_count); word++) {
        const uint32_t history = beginning(prompt, state.history, word);
        for (uint32_t form = prompt->starts[word]; form < prompt->starts[word + 1U];
             form = form_end(prompt, form)) {
            const int32_t penalty = prompt->forms[form] * GR_PRIOR_SCALE;
            arcs[count] = (gr_arc){{position_of(IN_WORD, word, form + 2U), history},
                                   (int16_t)(jump_cost(prompt, next, word) + penalty),
                                   prompt->forms[form + 1U]};
            count++;
        }
    }
    return count;
}

/* Two arcs to the place before `word`: one for the text, and one for garbage. */
static uint32_t leave(uint32_t history, uint32_t word, int32_t cost, gr_arc *arcs) {
    arcs[0] = (gr_arc){{position_of(BEFORE_WORD, word, 0U), history}, (int16_t)cost, GR_LABEL_END};
    arcs[1] = arcs[0];
    arcs[1].to.position = position_of(BEFORE_GARBAGE, word, 0U);
    return 2U;
}

static uint32_t go_on(const gr_reading_text *prompt, gr_state state, gr_arc *arcs) {
    const uint32_t label = prompt->forms[state.position & OFFSET_MASK];
    if (label == GR_LABEL_END) {
        return leave(state.history, word_of(state) + 1U, 0, arcs);
    }
    arcs[0] = (gr_arc){{state.position + 1U, state.history}, 0, (uint16_t)label};
    return 1U + leave(state.history | BROKEN, word_of(state), prompt->settings.partial, &arcs[1]);
}

static uint32_t babble(const gr_reading_text *prompt, gr_state to, int32_t cost, gr_arc *arcs) {
    for (uint32_t label = 1U; label < prompt->contexts; label++) {
        arcs[label - 1U] =
            (gr_arc){to, (int16_t)(cost + prompt->settings.garbage_grapheme), (uint16_t)label};
    }
    return prompt->contexts - 1U;
}

/* Garbage comes before its word, or in its place. */
static uint32_t stop_babbling(const gr_reading_text *prompt, gr_state state, gr_arc *arcs) {
    const uint32_t word = word_of(state);
    const uint32_t count = (word < prompt->word_count) ? 2U : 1U;
    for (uint32_t passed = 0U; passed < count; passed++) {
        arcs[passed] =
            (gr_arc){{position_of(BEFORE_WORD, word + passed, 0U), state.history}, 0, GR_LABEL_END};
    }
    return count;
}

static uint32_t toll_of(uint32_t history) {
    return (history >> TOLL_SHIFT) & TOLL_MASK;
}

static void note_tolls(gr_arc *arcs, uint32_t count) {
    for (size_t i = 0U; i < count; i++) {
        uint32_t *history = &arcs[i].to.history;
        if ((*history & UNTRACED) != 0U) {
            const int32_t room = (int32_t)(TOLL_MASK - toll_of(*history));
            *history += (uint32_t)gr_min(arcs[i].cost / GR_NAT, room) << TOLL_SHIFT;
        }
    }
}

static uint32_t arcs_from(void *graph, gr_state state, gr_arc *arcs) {
    const gr_reading_text *prompt = graph;
    const uint32_t word = word_of(state);
    uint32_t count = 0U;
    switch (state.position >> PLACE_SHIFT) {
    case (uint32_t)BEFORE_WORD:
        count = begin_words(prompt, state, arcs);
        break;
    case (uint32_t)IN_WORD:
        count = go_on(prompt, state, arcs);
        break;
    case (uint32_t)BEFORE_GARBAGE: {
        const gr_state inside = {position_of(IN_GARBAGE, word, 0U),
                                 beginning(prompt, state.history, GARBAGE | word)};
        count = babble(prompt, inside, prompt->settings.garbage, arcs);
        break;
    }
    default:
        count = stop_babbling(prompt, state, arcs);
        count += babble(prompt, state, 0, &arcs[count]);
        break;
    }
    note_tolls(arcs, count);
    return count;
}

static uint32_t tally_of(const gr_reading_text *prompt) {
    return ((uint32_t)prompt->blur << 16) | prompt->spoken_frames;
}

static void count_frame(gr_reading_text *prompt, const gr_units *units) {
    const gr_costs *costs = prompt->costs;
    int32_t least = GR_MAX_UNIT_COST;
    bool is_heard = false;
    for (size_t grapheme = 0U; grapheme < prompt->contexts; grapheme++) {
        least = gr_min(least, costs->best_unit[grapheme]);
        is_heard = is_heard || (costs->context_free[grapheme] < costs->context_free[GR_BLANK]);
    }
    prompt->loop_cost += (uint32_t)least;
    prompt->frame += (prompt->frame < LAST_FRAME) ? 1U : 0U;
    if (is_heard) {
        prompt->quiet_frames = 0U;
    }
    if (prompt->quiet_frames < PAUSE_FRAMES) {
        prompt->quiet_frames++;
        prompt->spoken_frames++;
        prompt->blur += (uint16_t)((gr_blur_of(units, costs) + (BLUR_STEP / 2)) / BLUR_STEP);
    }
}

static void trace_try(gr_reading_text *prompt, const gr_viterbi *search, gr_token *token) {
    const int32_t before = token->in_unit - prompt->costs->units[token->sound >> 16];
    const uint32_t gap = ((uint32_t)search->offset + (uint32_t)before) - prompt->loop_cost;
    uint32_t history = token->state.history & ~UNTRACED;
    const uint32_t which = (prompt->frame << TRY_BITS) | (history & TRY_MASK);
    if (gr_trace_extend(&prompt->trace, &history, which) &&
        gr_trace_extend(&prompt->trace, &history, tally_of(prompt)) &&
        gr_trace_extend(&prompt->trace, &history, gap)) {
        token->state.history = history;
    } else {
        token->state.history &= ~UNTRACED; /* the try is lost, but the path lives */
    }
}

static void after_frame(void *graph, gr_viterbi *search) {
    gr_reading_text *prompt = graph;
    for (size_t i = 0U; i < search->count; i++) {
        gr_token *token = &search->tokens[i];
        if (((token->state.history & UNTRACED) != 0U) && (gr_token_cost(token) < search->cutoff)) {
            trace_try(prompt, search, token);
        }
    }
    gr_trace_collect(&prompt->trace, search);
    count_frame(prompt, search->units);
}

void gr_prompt_start(gr_reading_text *prompt, gr_viterbi *search, const gr_costs *costs) {
    prompt->costs = costs;
    prompt->frame = 0U;
    prompt->loop_cost = 0U;
    prompt->quiet_frames = PAUSE_FRAMES;
    prompt->spoken_frames = 0U;
    prompt->blur = 0U;
    gr_trace_reset(&prompt->trace);
    search->graph = (gr_graph){.arcs_from = arcs_from,
                               .graph = prompt,
                               .goes_on_after_names = true,
                               .carried = UINT32_MAX,
                               .after_frame = after_frame};
    gr_viterbi_add_start(search, (gr_state){position_of(BEFORE_WORD, 0U, 0U), 0U});
    gr_viterbi_add_start(search, (gr_state){position_of(BEFORE_GARBAGE, 0U, 0U), 0U});
}

gr_try_reader gr_prompt_tries(const gr_reading_text *prompt, const gr_viterbi *search,
                              bool has_ended) {
    gr_try_reader reader = {&prompt->trace, GR_ROOT_LINK, 0U, false, tally_of(prompt)};
    int32_t least = INT32_MAX;
    for (size_t i = 0U; i < search->count; i++) {
        const gr_token *token = &search->tokens[i];
        const gr_state state = token->state;
        const bool in_word = (state.position >> PLACE_SHIFT) == (uint32_t)IN_WORD;
        int32_t cost = gr_token_cost(token);
        if (has_ended) {
            cost += (in_word ? prompt->settings.partial : 0) +
                    jump_cost(prompt, word_of(state), prompt->word_count);
        }
        if ((gr_token_cost(token) < search->cutoff) && (cost < least)) {
            least = cost;
            reader.link = gr_trace_link_of(&prompt->trace, state.history);
            reader.gap =
                ((uint32_t)search->offset + (uint32_t)gr_token_cost(token)) - prompt->loop_cost;
            reader.is_whole = !in_word && ((state.history & BROKEN) == 0U);
        }
    }
    return reader;
}

bool gr_try_before(gr_try_reader *reader, gr_try *found) {
    if (reader->link == GR_ROOT_LINK) {
        return false;
    }
    const gr_trace *trace = reader->trace;
    const uint32_t gap = trace->whats[reader->link];
    const uint32_t tally = trace->whats[trace->previous[reader->link]];
    const uint32_t first_link = trace->previous[trace->previous[reader->link]];
    const uint32_t which = trace->whats[first_link];
    *found = (gr_try){.word = which & WORD_MASK,
                      .is_garbage = (which & GARBAGE) != 0U,
                      .is_whole = reader->is_whole,
                      .start = which >> TRY_BITS,
                      .spoken_frames = (uint16_t)(reader->tally - tally),
                      .blur = BLUR_STEP * (uint16_t)((reader->tally >> 16) - (tally >> 16)),
                      .gap = gr_max((int32_t)(reader->gap - gap), 0)};
    *reader = (gr_try_reader){trace, trace->previous[first_link],
                              gap - (toll_of(which) * (uint32_t)GR_NAT),
                              (which & AFTER_BROKEN) == 0U, tally};
    return true;
}

uint32_t gr_prompt_graphemes(const gr_reading_text *prompt, uint32_t word) {
    const uint32_t form = prompt->starts[word];
    return (form < prompt->starts[word + 1U]) ? (form_end(prompt, form) - form - 2U) : 0U;
}
