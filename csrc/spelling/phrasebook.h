/* The SPEL section (docs/architecture.md): what people say for each letter, and which letters write
 * each label of a tree. A letter has the number of its grapheme. */
#ifndef GR_PHRASEBOOK_H
#define GR_PHRASEBOOK_H

#include "lexicon/language.h"

/* Phrases are an automaton over labels. A state is the index of its first step. */
#define GR_PHRASE_START 0U
#define GR_PHRASE_BITS 12U
#define GR_MAX_STEPS 4095U /* the last state number is left to the graphs */
#define GR_MAX_FIRST_STEPS 62U
#define GR_LEAST_STEP_COST (-GR_NAT)
#define GR_OWED_COUNT 128U
#define GR_AFTER_GAP (GR_OWED_COUNT - 1U) /* in place of owed letters: a word begins */

/* What a phrase means, if not a letter. Its second step says so. */
enum {
    GR_MEANS_NOTHING = 0,
    GR_MEANS_GAP = 63,
    GR_MEANS_HYPHEN, /* in a tree, it is a gap too */
    GR_MEANS_DOUBLE,
    GR_MEANS_WITHOUT,
    GR_MEANS_FILLER
};

typedef struct {
    uint32_t label;
    uint32_t meaning;
    uint32_t next;
    int32_t cost;
    bool is_last; /* of its state */
} gr_step;

/* One way to write a label, such as "sch" or "ue", or a whole word that begins with it: "St". */
typedef struct {
    uint8_t letter;
    uint8_t owed; /* the letters after the first */
    uint16_t cost;
    uint16_t tail; /* where the further labels are, up to a zero */
} gr_writing;

/* A chain of letters. Number 0 is the empty one. */
typedef struct {
    uint8_t letter;
    uint8_t next;
} gr_owed;

/* A set of letters may hold too many, never too few. Bit 0 stands for all that is not a letter. */
static inline uint32_t gr_letter_bit(uint32_t letter) {
    return 1U << (letter % 32U);
}

/* The start of the section. The steps, writings and tails follow. */
typedef struct {
    uint16_t step_count;
    uint16_t hint_state; /* what may follow a spoken name */
    uint16_t spoken_cost;
    uint16_t completion_cost;
    uint32_t first_meanings[GR_MAX_FIRST_STEPS]; /* by step of the start state: a set of letters */
    uint32_t first_letters[GR_LABEL_END + 1U];   /* by label: a set of letters */
    uint16_t first_writings[GR_LABEL_END + 2U];  /* by label: the plain one first, words last */
    uint16_t tail_bytes;
    gr_owed owed[GR_OWED_COUNT];
} gr_phrasebook_header;

typedef struct {
    const gr_phrasebook_header *header;
    const uint32_t *steps;
    const gr_writing *writings;
    const uint8_t *tails;
    uint32_t first_step_count;
} gr_phrasebook;

/* GR_ERROR_VERSION if the model has no such section. */
gr_status gr_phrasebook_open(gr_phrasebook *book, const void *image);

static inline gr_step gr_step_at(const gr_phrasebook *book, uint32_t index) {
    const uint32_t bits = book->steps[index];
    return (gr_step){bits & 0x3FU, (bits >> 6) & 0x7FU, (bits >> 13) & 0xFFFU,
                     GR_LEAST_STEP_COST + ((int32_t)((bits >> 25) & 0x3FU) * (GR_NAT / 4)),
                     (bits >> 31) != 0U};
}

/* Appends the letters that plainly write a label. */
void gr_put_letters(const gr_phrasebook *book, uint32_t label, gr_text *letters);

#endif
