/* A dialogue that finds one row of a directory. The host feeds it audio, and shows or speaks its
 * prompts. docs/phrases.md explains it.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_DIALOG_H
#define GRAPHEME_DIALOG_H

#include "grapheme/directory.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GR_MAX_OFFERED 3
#define GR_ANY_FIELD 255

/* The rows of the list of command words, in order. */
typedef enum {
    GR_COMMAND_YES,
    GR_COMMAND_NO, /* refuses what has been read out, or passes on a question */
    GR_COMMAND_SPELL,
    GR_COMMAND_BACK, /* takes back the last answer */
    GR_COMMAND_CANCEL,
    GR_COMMAND_FIRST,
    GR_COMMAND_SECOND,
    GR_COMMAND_THIRD,
    GR_COMMAND_COUNT
} gr_command;

typedef enum {
    GR_PROMPT_SAY,
    GR_PROMPT_SPELL,
    GR_PROMPT_CONFIRM,
    /* These end the dialogue. */
    GR_PROMPT_DONE,
    GR_PROMPT_CANCELLED,
    GR_PROMPT_GAVE_UP
} gr_prompt_kind;

typedef struct {
    gr_prompt_kind kind;
    uint32_t field;   /* to say or to spell; it may be said again in place of a confirmation */
    uint32_t misses;  /* how often in a row the answer was missing or not understood */
    uint32_t count;   /* of the rows; 0 unless the kind is CONFIRM or DONE */
    uint32_t current; /* the row to confirm, or the chosen one; those before it are past */
    gr_result rows[GR_MAX_OFFERED];
} gr_prompt;

typedef struct {
    gr_endpointing spoken;
    gr_endpointing spelled;
    bool push_to_talk;    /* no endpointer: each answer lasts until gr_dialog_finish */
    uint32_t first_field; /* to ask for, or GR_ANY_FIELD for the one that narrows most */
    uint32_t mask_size;   /* as for gr_joint_size */
} gr_dialog_config;

gr_dialog_config gr_default_dialog_config(void);

typedef struct gr_dialog gr_dialog;

/* The memory for a dialogue, whatever its directory; set the sample rate first. 0 if an argument is
 * unsound. Here and in gr_dialog_init, a NULL config means the default. */
size_t gr_dialog_size(const gr_recognizer *recognizer, const gr_dialog_config *config);

/* The memory may have any alignment. `commands` has a row for each gr_command. */
gr_status gr_dialog_init(gr_dialog **dialog, void *memory, size_t size, gr_recognizer *recognizer,
                         const gr_directory *directory, const gr_list *commands,
                         const gr_dialog_config *config);

/* Begins a dialogue, at any time. Until it ends, it sets and starts the recogniser itself. */
gr_status gr_dialog_start(gr_dialog *dialog);

typedef enum {
    GR_EVENT_NONE,
    GR_EVENT_INTERRUPTED, /* the driver has begun to speak: stop the playback */
    GR_EVENT_PROMPT       /* show or speak gr_dialog_prompt */
} gr_event;

/* The latest event, once. Ask after each of the other calls. */
gr_event gr_dialog_event(gr_dialog *dialog);

gr_prompt gr_dialog_prompt(const gr_dialog *dialog);

/* The rest give GR_ERROR_ORDER before the dialogue starts and after it ends. */

/* Takes all samples, unless an answer ends among them. `taken` may be NULL. */
gr_status gr_dialog_feed(gr_dialog *dialog, const int16_t *pcm, size_t count, size_t *taken);

/* The answer has ended: the button was released. */
gr_status gr_dialog_finish(gr_dialog *dialog);

/* A command from a button or the screen. GR_ERROR_ARGUMENT if it does not fit the prompt. */
gr_status gr_dialog_command(gr_dialog *dialog, gr_command command);

/* The host begins to speak the prompt, with `item` as its `current`, or reads on to a later item.
 * Until gr_dialog_played, only sound about as loud as the driver's earlier answers is heard, so
 * that what is left of the playback is not. GR_ERROR_ORDER if the driver is speaking. */
gr_status gr_dialog_playing(gr_dialog *dialog, uint32_t item);
gr_status gr_dialog_played(gr_dialog *dialog);

#ifdef __cplusplus
}
#endif

#endif
