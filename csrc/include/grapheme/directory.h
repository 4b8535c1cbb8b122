/* A table whose rows are found over several turns, and the joint decision on all of those turns.
 * docs/phrases.md explains both.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef GRAPHEME_DIRECTORY_H
#define GRAPHEME_DIRECTORY_H

#include "grapheme.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GR_MAX_FIELDS 6
#define GR_MAX_TURNS 12
#define GR_MAX_REFUSALS 32
#define GR_DEFAULT_MASK_SIZE 2048
#define GR_MAX_MASK_SIZE 65536

typedef struct {
    const void *image;
    uint32_t row_count;
    uint32_t field_count;
    gr_list lists[GR_MAX_FIELDS]; /* what can be said for each field */
} gr_directory;

/* Checks the image, which is then used in place. */
gr_status gr_directory_open(gr_directory *directory, const void *image, size_t size);

/* The heading of a field's column; `text` is NULL if there is no such field. */
gr_string gr_directory_heading(const gr_directory *directory, uint32_t field);

/* Writes a cell as gr_list_name does. It is empty if it has nothing speakable. */
gr_status gr_directory_cell(const gr_directory *directory, uint32_t row, uint32_t field, char *text,
                            size_t capacity);

/* As gr_list_id_text. */
gr_string gr_directory_id_text(const gr_directory *directory, uint32_t row);

typedef struct gr_joint gr_joint;

/* The memory for a joint decision, whatever its directory. A turn can favour up to `mask_size`
 * spoken forms, at 4 bytes each. 0 if that is above GR_MAX_MASK_SIZE. */
size_t gr_joint_size(uint32_t mask_size);

/* The memory may have any alignment. The image is not copied, and `directory` need not be kept. */
gr_status gr_joint_init(gr_joint **joint, void *memory, size_t size, const gr_directory *directory,
                        uint32_t mask_size);

/* Forgets all turns and refusals. */
void gr_joint_reset(gr_joint *joint);

/* In place of gr_use_lists: makes the field list 0, and favours what the surviving rows allow.
 * `beside` is list 1, or NULL. Choose any other method, such as spelling, after this call. */
gr_status gr_joint_listen(gr_joint *joint, gr_recognizer *recognizer, uint32_t field,
                          const gr_list *beside);

/* Counts the finished utterance as a turn. GR_ERROR_ORDER unless it was heard after a call of
 * gr_joint_listen of its own; GR_ERROR_UNSPEAKABLE if it has nothing of the field; GR_ERROR_MEMORY
 * after GR_MAX_TURNS. */
gr_status gr_joint_add(gr_joint *joint, gr_recognizer *recognizer);

/* The row does not come back, and the next turn listens for all of its field. GR_ERROR_MEMORY after
 * GR_MAX_REFUSALS. */
gr_status gr_joint_refuse(gr_joint *joint, uint32_t row);

/* Writes the best rows that a turn has named, the best first, and returns how many. Their
 * probabilities are among all rows of the directory. `handle` and `list` are 0. */
uint32_t gr_joint_results(gr_joint *joint, gr_result *results, uint32_t capacity);

/* How much it would narrow the search to know this field, in 1/64 nat: -ln of the share of the
 * probability that is expected to be left. */
int32_t gr_joint_narrowing(gr_joint *joint, uint32_t field);

#ifdef __cplusplus
}
#endif

#endif
