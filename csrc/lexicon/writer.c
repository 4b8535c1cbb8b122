#include "lexicon/writer.h"

void gr_writer_put(gr_writer *writer, const void *bytes, uint32_t size) {
    if (writer->full || ((writer->written + size) > writer->room)) {
        writer->full = true;
    } else {
        writer->written += size;
        (void)memcpy(writer->end - writer->written, bytes, size);
    }
}

static void put_byte(gr_writer *writer, uint32_t value) {
    const uint8_t byte = (uint8_t)value;
    gr_writer_put(writer, &byte, 1U);
}

static void put_entry(gr_writer *writer, const gr_record *record, bool has_cost) {
    gr_writer_put(writer, &gr_record_labels(record).data[record->label_count],
                  record->display_size);
    if (has_cost) {
        put_byte(writer, record->rank);
    }
    const uint32_t row =
        record->row[0] | ((uint32_t)record->row[1] << 8) | ((uint32_t)record->row[2] << 16);
    const uint32_t value = (row << 2) | (writer->in_leaf ? 0U : 2U) | (has_cost ? 1U : 0U);
    for (uint32_t i = writer->row_bytes; i > 0U; i--) {
        put_byte(writer, value >> (8U * (i - 1U)));
    }
}

/* In the fewest bytes: each position takes the longest fragment or one label, whichever leaves
 * less. */
static void put_labels(gr_writer *writer, const uint8_t *labels, uint32_t count) {
    uint8_t codes[GR_MAX_TEXT + 1U];
    uint8_t sizes[GR_MAX_TEXT + 1U]; /* of the labels from here on */
    uint8_t spans[GR_MAX_TEXT + 1U];
    sizes[count] = 0U;
    for (uint32_t left = 1U; left <= count; left++) {
        const uint32_t at = count - left;
        const gr_match match =
            gr_language_match(writer->language, GR_TABLE_FRAGMENTS, &labels[at], left);
        const bool use =
            (match.value.size == 1U) && (sizes[at + match.key_length] <= sizes[at + 1U]);
        codes[at] = use ? match.value.data[0] : labels[at];
        spans[at] = use ? (uint8_t)match.key_length : 1U;
        sizes[at] = (uint8_t)(sizes[at + spans[at]] + 1U);
    }
    uint32_t size = 0U;
    for (uint32_t at = 0U; at < count; at += spans[at]) {
        codes[size] = codes[at];
        size++;
    }
    gr_writer_put(writer, codes, size);
}

static void put_header(gr_writer *writer, gr_open_node node, bool is_last) {
    uint32_t value = ((writer->written - node.end) << 2) | (is_last ? 2U : 0U);
    uint8_t bytes[6];
    uint32_t size = 0U;
    for (value |= (node.cost > 0U) ? 1U : 0U; value >= 0x80U; value >>= 7) {
        bytes[size] = (uint8_t)(value | 0x80U);
        size++;
    }
    bytes[size] = (uint8_t)value;
    bytes[size + 1U] = node.cost;
    gr_writer_put(writer, bytes, size + ((node.cost > 0U) ? 2U : 1U));
}

/* Closes a leaf, and every node above it that the record before does not share. */
static void close_nodes(gr_writer *writer, const uint8_t *labels, gr_open_node leaf,
                        uint32_t shared) {
    gr_open_node node = leaf;
    for (;;) {
        const bool is_last =
            (writer->open_count == 0U) || (writer->open[writer->open_count - 1U].depth < shared);
        if (is_last) {
            writer->open[writer->open_count] = (gr_open_node){node.end, (uint8_t)shared, node.cost};
            writer->open_count++;
        }
        gr_open_node *parent = &writer->open[writer->open_count - 1U];
        parent->cost = (uint8_t)gr_min(parent->cost, node.cost);
        put_labels(writer, &labels[parent->depth], (uint32_t)node.depth - parent->depth);
        put_header(writer, node, is_last);
        if (parent->depth == shared) {
            return;
        }
        put_byte(writer, GR_BRANCH);
        node = *parent;
        writer->open_count--;
    }
}

void gr_writer_add(gr_writer *writer, const gr_record *record, const gr_record *before) {
    const gr_bytes labels = gr_record_labels(record);
    const uint32_t shared =
        (before == NULL) ? 0U : gr_bytes_shared(labels, gr_record_labels(before));
    const bool leaf_goes_on = (before != NULL) && (shared == labels.size);
    if (!writer->in_leaf) {
        writer->leaf_end = writer->written;
    }
    put_entry(writer, record, leaf_goes_on && (before->rank != record->rank));
    writer->in_leaf = leaf_goes_on;
    if (!leaf_goes_on) {
        const gr_open_node leaf = {writer->leaf_end, record->label_count, record->rank};
        close_nodes(writer, labels.data, leaf, shared);
    }
}
