/* Writes a tree backwards, from its last record to its first. That way a node's size and its least
 * cost, which is the prior pushed toward the root, are known when its header is due. */
#ifndef GR_WRITER_H
#define GR_WRITER_H

#include "lexicon/records.h"
#include "lexicon/tree.h"

typedef struct {
    uint32_t end; /* how much had been written before it */
    uint8_t depth;
    uint8_t cost;
} gr_open_node;

typedef struct {
    const gr_language *language;
    uint32_t row_bytes;
    uint8_t *end;
    uint32_t written; /* the output is the last `written` bytes before `end` */
    uint32_t room;    /* how large that may grow */
    bool full;
    bool in_leaf;
    uint32_t leaf_end;
    uint32_t open_count;
    gr_open_node open[GR_MAX_TEXT + 1U];
} gr_writer;

/* Puts bytes in front of the output. */
void gr_writer_put(gr_writer *writer, const void *bytes, uint32_t size);

/* `before` is the record that sorts just before, or NULL if that has another first label. Here a
 * record's rank is its cost alone. */
void gr_writer_add(gr_writer *writer, const gr_record *record, const gr_record *before);

#endif
