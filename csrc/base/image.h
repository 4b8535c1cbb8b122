/* The container that all images share (docs/formats.md). */
#ifndef GR_IMAGE_H
#define GR_IMAGE_H

#include "base/fixed.h"
#include "grapheme.h"

#define GR_TAG(a, b, c, d)                                                                         \
    ((uint32_t)(a) | ((uint32_t)(b) << 8) | ((uint32_t)(c) << 16) | ((uint32_t)(d) << 24))

#define GR_MODEL_MAGIC GR_TAG('G', 'R', 'M', 'D')
#define GR_MODEL_VERSION 1U
#define GR_LIST_MAGIC GR_TAG('G', 'R', 'L', 'S')
#define GR_LIST_VERSION 1U

/* The one section that may start anywhere: it is plain bytes, and is written backwards. */
#define GR_TREE_TAG GR_TAG('T', 'R', 'E', 'E')

typedef struct {
    uint32_t magic;
    uint32_t checksum; /* Adler-32 of everything after this field */
    uint32_t size;
    uint16_t version;
    uint16_t section_count;
} gr_image_header;

typedef struct {
    uint32_t tag;
    uint32_t offset;
    uint32_t size;
} gr_section_entry;

#define GR_CHECKSUM_START 8U

typedef struct {
    const uint8_t *data;
    uint32_t size;
} gr_bytes;

/* Continues an Adler-32, which starts at 1. */
uint32_t gr_checksum(uint32_t so_far, const uint8_t *data, uint32_t size);

/* Checks alignment, magic, version, size, checksum and the bounds of every section. */
gr_status gr_image_check(const void *image, size_t size, uint32_t magic, uint16_t version);

/* A section of a checked image; empty if there is none with this tag. */
gr_bytes gr_image_section(const void *image, uint32_t tag);

/* Takes `size` bytes off the front of `rest`. Too few: returns NULL and sets rest->data to NULL. */
const void *gr_bytes_take(gr_bytes *rest, uint32_t size);

/* How many bytes both start with. */
static inline uint32_t gr_bytes_shared(gr_bytes a, gr_bytes b) {
    const uint32_t most = (a.size < b.size) ? a.size : b.size;
    uint32_t count = 0U;
    while ((count < most) && (a.data[count] == b.data[count])) {
        count++;
    }
    return count;
}

/* Negative if `a` sorts first, zero if they are equal. */
static inline int32_t gr_bytes_compare(gr_bytes a, gr_bytes b) {
    const uint32_t at = gr_bytes_shared(a, b);
    return ((at < a.size) ? (int32_t)a.data[at] : -1) - ((at < b.size) ? (int32_t)b.data[at] : -1);
}

#endif
