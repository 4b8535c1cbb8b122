#include "lexicon/tree.h"

gr_status gr_tree_open(gr_tree *tree, const void *image) {
    gr_bytes section = gr_image_section(image, GR_TAG('L', 'I', 'S', 'T'));
    const gr_list_header *header = gr_bytes_take(&section, sizeof *header);
    const gr_bytes bytes = gr_image_section(image, GR_TREE_TAG);
    tree->alphabet = gr_alphabet_of(image);
    if ((header == NULL) || (tree->alphabet == NULL) || (bytes.size < GR_TREE_PADDING) ||
        (bytes.size > GR_MAX_TREE_BYTES) || ((header->row_bytes - 1U) >= 4U) ||
        (header->name_count > (uint32_t)GR_MAX_NAMES)) {
        return GR_ERROR_DAMAGED;
    }
    tree->bytes = bytes.data;
    tree->size = bytes.size - GR_TREE_PADDING;
    tree->header = *header;
    return GR_OK;
}

bool gr_tree_entry(const gr_tree *tree, uint32_t offset, gr_entry *entry) {
    if (offset >= tree->size) {
        return false;
    }
    const uint8_t *bytes = tree->bytes;
    uint32_t at = offset;
    uint32_t value = 0U;
    for (uint32_t i = 0U; i < tree->header.row_bytes; i++) {
        value |= (uint32_t)bytes[at] << (8U * i);
        at++;
    }
    entry->row = value >> 2;
    entry->is_last = (value & 2U) != 0U;
    if ((value & 1U) != 0U) {
        entry->cost = bytes[at];
        at++;
    }
    entry->style = bytes[at] & 0x7FU;
    entry->script = (gr_bytes){NULL, 0U};
    if (bytes[at] >= 0x80U) {
        at += (entry->style == GR_LONG_SCRIPT) ? 1U : 0U;
        entry->script = (gr_bytes){&bytes[at + 1U],
                                   (entry->style == GR_LONG_SCRIPT) ? bytes[at] : entry->style};
    }
    entry->end = at + 1U + entry->script.size;
    return (entry->end <= tree->size) && (entry->row < tree->header.name_count);
}

bool gr_tree_path(const gr_tree *tree, uint32_t offset, gr_text *labels) {
    uint32_t position = 0U;
    gr_text_clear(labels);
    while ((gr_offset_of(position) < tree->size) && !labels->overflowed) {
        const uint32_t label = gr_tree_label(tree, &position);
        if (label == GR_BRANCH) {
            gr_node node = {0U, gr_offset_of(position), 0U, false};
            do {
                if (node.is_last || !gr_tree_node(tree, node.end, &node)) {
                    return false;
                }
            } while (node.end <= offset);
            position = gr_position_at(node.start);
        } else {
            gr_text_put(labels, label);
            if (label == GR_LABEL_END) {
                return !labels->overflowed;
            }
        }
    }
    return false;
}
