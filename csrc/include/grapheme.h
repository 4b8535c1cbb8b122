/* Finds a spoken name in a list, from its spelling alone. This is the public API for
 * that; the headers in grapheme/ add other methods to it.
 *
 * The core uses integers only, no heap and no globals. All memory belongs to the caller, and must
 * stay in place while the core refers to it. Images are only read, so any number of recognisers
 * and threads may share them. One recogniser or builder serves one thread at a time.
 *
 * Images are little-endian and start at a multiple of 4. Audio is mono 16-bit PCM from which the
 * host has already removed its own playback: the core cancels no echo.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_H
#define GRAPHEME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GR_MAX_NAME_BYTES 200 /* of a written name, in UTF-8 */
#define GR_MAX_NAMES 16000000
#define GR_MAX_LISTS 4 /* in one search */
#define GR_MAX_RESULTS 100
#define GR_MAX_TOKENS 40000
#define GR_MAX_BEAM 200
#define GR_MAX_PENALTY 50 /* in nats */
#define GR_ONLY 255       /* as a penalty: nothing else comes back */

typedef enum {
    GR_OK,
    GR_MORE,               /* not an error: call again */
    GR_ERROR_ARGUMENT,     /* null, misaligned or out of range */
    GR_ERROR_ORDER,        /* not allowed in this phase */
    GR_ERROR_MEMORY,       /* the arena or buffer is too small */
    GR_ERROR_NOT_AN_IMAGE, /* or an image of the other kind */
    GR_ERROR_DAMAGED,
    GR_ERROR_VERSION,
    GR_ERROR_ALPHABET, /* the list was built for another alphabet than the model's */
    GR_ERROR_TOO_LONG,
    GR_ERROR_UNSPEAKABLE
} gr_status;

/* A short English phrase; never NULL. */
const char *gr_status_text(gr_status status);

/* ---- Images ---------------------------------------------------------------------------------- */

/* Opening checks an image, which takes one pass over it. It is then used in place. */
typedef struct {
    const void *image;
} gr_model;

typedef struct {
    const void *image;
    uint32_t size;
    uint32_t name_count;
    uint32_t group_count;
} gr_list;

gr_status gr_model_open(gr_model *model, const void *image, size_t size);
gr_status gr_list_open(gr_list *list, const void *image, size_t size);

/* UTF-8 inside an image, with no terminating zero. */
typedef struct {
    const char *text;
    uint32_t size;
} gr_string;

/* The id of a row in a list whose ids are not all numbers; otherwise `text` is NULL. */
gr_string gr_list_id_text(const gr_list *list, uint32_t row);

/* Groups count from 0, in the byte order of their names. Both give group_count for "none". */
uint32_t gr_list_group_of(const gr_list *list, uint32_t row);
uint32_t gr_list_find_group(const gr_list *list, const char *name, uint32_t size);
gr_string gr_list_group_name(const gr_list *list, uint32_t group);

/* ---- Recognition ----------------------------------------------------------------------------- */

typedef struct gr_recognizer gr_recognizer;

typedef struct {
    uint32_t max_tokens; /* 16 to GR_MAX_TOKENS; the search's RAM and time follow it */
    uint32_t beam;       /* in nats, 1 to GR_MAX_BEAM; it widens while there are few tokens */
    bool plain_kernels;  /* plain C in place of this processor's kernels; results are the same */
} gr_config;

/* The settings that accuracy and the budgets are measured with. */
gr_config gr_default_config(void);

/* The arena that a recogniser needs, whatever its lists. 0 if an argument is unsound. Here and in
 * gr_recognizer_init, a NULL config means the default. */
size_t gr_recognizer_size(const gr_model *model, const gr_config *config);

/* The arena may have any alignment. Nothing needs to be freed. */
gr_status gr_recognizer_init(gr_recognizer **recognizer, void *arena, size_t size,
                             const gr_model *model, const gr_config *config);

/* The next three calls fail with GR_ERROR_ORDER during an utterance, and drop the last results. */

/* 8000, 16000 (the default) or 48000. */
gr_status gr_set_sample_rate(gr_recognizer *recognizer, uint32_t hertz);

/* Searches the trees of these lists together from now on, with no group preferred. The images are
 * not copied, and the array need not be kept. Choose any other method after this call. */
gr_status gr_use_lists(gr_recognizer *recognizer, const gr_list *lists, uint32_t count);

/* In one of the lists, names outside `group` cost `penalty` more nats (0 to 50), or GR_ONLY. */
gr_status gr_prefer_group(gr_recognizer *recognizer, uint32_t list, uint32_t group,
                          uint32_t penalty);

typedef struct {
    uint32_t wait_ms;    /* gives up if no speech has begun by then; 0 waits for ever */
    uint32_t silence_ms; /* ends the utterance; a shorter pause does not */
    uint32_t longest_ms; /* ends an utterance that has gone on this long; 0 for no limit */
} gr_endpointing;

gr_endpointing gr_default_endpointing(void);

typedef enum {
    GR_IDLE,      /* before gr_start, or after gr_cancel */
    GR_WAITING,   /* for speech to begin */
    GR_HEARING,   /* gr_results gives partial results */
    GR_FINISHED,  /* gr_results gives the final results */
    GR_NO_SPEECH, /* gave up waiting; there are no results */
    GR_CUT_OFF    /* as GR_FINISHED, but longest_ms ended it */
} gr_phase;

/* Begins an utterance, in any phase; nothing of earlier ones is left. With NULL it is push-to-talk:
 * all audio counts until gr_finish. */
gr_status gr_start(gr_recognizer *recognizer, const gr_endpointing *endpointing);

/* Takes all samples, unless the endpointer ends the utterance among them. `taken` may be NULL.
 * Results do not depend on how the audio is split. The work is bounded: the network and the search
 * take one step for each 60 ms of audio. */
gr_status gr_feed(gr_recognizer *recognizer, const int16_t *pcm, size_t count, size_t *taken);

/* Says that `count` samples were lost at this point. Up to 120 ms of them are bridged by holding
 * the last sound. */
gr_status gr_report_dropped(gr_recognizer *recognizer, uint32_t count);

/* The audio has ended: the button was released. It takes six steps at most and, if the search has
 * not reached the end of any name, a search step for each missing grapheme. Harmless after an
 * endpoint. */
gr_status gr_finish(gr_recognizer *recognizer);

/* Drops the utterance and its results, in any phase. */
void gr_cancel(gr_recognizer *recognizer);

typedef struct {
    gr_phase phase;
    /* Times count from gr_start, and wrap round after 49 days. Only the endpointer sets the first
     * two. */
    uint32_t speech_start_ms;
    uint32_t speech_end_ms;
    uint32_t elapsed_ms;
    uint32_t dropped_ms;
} gr_progress;

gr_progress gr_progress_of(const gr_recognizer *recognizer);

typedef struct {
    uint32_t row;    /* in the source of the list, from 0 */
    uint32_t id;     /* the user's number for it; the row if there is none */
    uint32_t handle; /* for gr_list_name */
    int32_t cost;    /* -ln(likelihood * prior) in 1/64; the same on every processor */
    uint16_t prior;  /* the part of the cost that is due to weight, spoken form and group */
    uint16_t probability_q15; /* given that a listed name was said */
    uint8_t list;             /* its index in gr_use_lists */
} gr_result;

/* Writes the best names, each once and the best first. Returns how many. */
uint32_t gr_results(gr_recognizer *recognizer, gr_result *results, uint32_t capacity);

typedef enum {
    GR_ASK_AGAIN, /* probably no listed name was said */
    GR_SHOW_LIST, /* the name is in doubt, or several entries share it */
    GR_ACCEPT
} gr_advice;

typedef struct {
    uint16_t
        confidence_q15; /* that the first name is right, if half of all that is said is listed */
    bool accepted;      /* it is more likely right than wrong */
    gr_advice advice;
} gr_decision;

/* There are results even for a cough: ask this before acting on them. */
gr_decision gr_decide(gr_recognizer *recognizer);

/* Writes the graphemes that were heard, whatever the lists hold, with a terminating zero. If they
 * do not fit, it writes the first ones and returns GR_ERROR_MEMORY. */
gr_status gr_heard(gr_recognizer *recognizer, char *text, size_t capacity);

/* Writes a name as its list spelled it, with a terminating zero. GR_MAX_NAME_BYTES + 1 bytes are
 * always enough. */
gr_status gr_list_name(const gr_list *list, uint32_t handle, char *name, size_t capacity);

/* ---- Building a list ------------------------------------------------------------------------- */

typedef struct {
    const char *text; /* UTF-8, as it is to be shown */
    uint32_t text_size;
    const char *spoken; /* more ways to say it, parted by | or ; */
    uint32_t spoken_size;
    uint32_t weight; /* such as a population; 0 counts as 1 */
} gr_name;

typedef struct {
    uint32_t count;
    /* Fills in a zeroed name. It is asked for each row several times, and must answer the same.
     * The strings need to last only until the next call. */
    void (*get)(void *context, uint32_t row, gr_name *name);
    /* Told once of each name that is left out, and why. If NULL, such a name fails the build. */
    void (*left_out)(void *context, uint32_t row, gr_status reason);
    void *context;
} gr_names;

typedef struct gr_builder gr_builder;

/* `buffer`, of any alignment, holds the builder, its work and the finished list. 64 bytes for each
 * name, and at least 16 KiB, suit a phonebook; a larger one makes it faster. */
gr_status gr_builder_init(gr_builder **builder, void *buffer, size_t size, const gr_model *model,
                          const gr_names *names);

/* Does a bounded piece of the work and returns GR_MORE, until GR_OK: then `list` is open. Its image
 * lies at the end of the buffer, all of which before it is free again. */
gr_status gr_builder_step(gr_builder *builder, gr_list *list);

#ifdef __cplusplus
}
#endif

#endif
