/* Checks how a known text is read aloud, word by word.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_TUTOR_H
#define GRAPHEME_TUTOR_H

#include "grapheme.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GR_MAX_READING_WORDS 1000
#define GR_MAX_READING_COST 3200

/* Costs are in 1/64 nat, up to GR_MAX_READING_COST. */
typedef struct {
    uint16_t skip;             /* leaving words out */
    uint16_t repeat;           /* going back */
    uint16_t partial;          /* breaking a word off */
    uint16_t garbage;          /* beginning to say what the text does not have */
    uint16_t garbage_grapheme; /* and each grapheme of that */
    uint16_t threshold_q15;    /* a word with at least this doubt is misread */
} gr_reading_settings;

/* The settings that the rates are measured with. */
gr_reading_settings gr_default_reading(void);

/* The memory for gr_use_reading; 0 if an argument is unsound, or a word cannot be spoken. */
size_t gr_reading_size(const gr_recognizer *recognizer, const gr_string *words, uint32_t count);

/* The words are UTF-8, and the model needs its spelling rules. Neither they nor the settings need
 * to be kept; NULL settings mean the default. There are no results then, but gr_reading_marks. */
gr_status gr_use_reading(gr_recognizer *recognizer, void *memory, size_t size,
                         const gr_string *words, uint32_t count,
                         const gr_reading_settings *settings);

typedef enum {
    GR_WORD_SKIPPED, /* or not reached yet */
    GR_WORD_MISREAD,
    GR_WORD_CORRECT
} gr_word_verdict;

/* All but `tries` is about the last try. Costs are in 1/64 nat. */
typedef struct {
    gr_word_verdict verdict;
    uint16_t doubt_q15; /* roughly the probability of a reading error; 1 unless `is_whole` */
    uint16_t tries;
    uint32_t start_ms; /* from the first audio that was searched */
    int32_t gap;       /* how much worse the word explains the audio than any graphemes do */
    int32_t blur;      /* how unclear the audio is: the cost of its likeliest graphemes */
    uint16_t frames;   /* of 30 ms, with little of any pause */
    uint16_t graphemes;
    bool is_whole; /* the search followed the word to its end */
} gr_word_mark;

/* Writes a mark for each word, partial or final. `count` is that of gr_use_reading. */
gr_status gr_reading_marks(gr_recognizer *recognizer, gr_word_mark *marks, uint32_t count);

#ifdef __cplusplus
}
#endif

#endif
