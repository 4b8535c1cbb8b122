#include "lexicon/list.h"

#include "lexicon/display.h"

#define GROUP_NAMES GR_TAG('G', 'N', 'A', 'M')

uint32_t gr_piece_count(const void *image, uint32_t tag) {
    gr_bytes rest = gr_image_section(image, tag);
    const uint32_t *count = gr_bytes_take(&rest, 4U);
    return ((count != NULL) && (*count < (rest.size / 4U))) ? *count : 0U;
}

gr_bytes gr_piece_of(const void *image, uint32_t tag, uint32_t index) {
    const uint32_t count = gr_piece_count(image, tag);
    gr_bytes rest = gr_image_section(image, tag);
    const uint32_t *words = gr_bytes_take(&rest, 4U * (count + 2U));
    if (index >= count) {
        return (gr_bytes){NULL, 0U};
    }
    const uint32_t size = words[index + 2U] - words[index + 1U];
    (void)gr_bytes_take(&rest, words[index + 1U]);
    const uint8_t *data = gr_bytes_take(&rest, size);
    return (gr_bytes){data, (data == NULL) ? 0U : size};
}

gr_string gr_text_piece_of(const void *image, uint32_t tag, uint32_t index) {
    const gr_bytes piece = gr_piece_of(image, tag, index);
    return (gr_string){(const char *)piece.data, piece.size};
}

static const void *image_of(const gr_list *list) {
    return (list == NULL) ? NULL : list->image;
}

static uint32_t group_count_of(const gr_list *list) {
    return (list == NULL) ? 0U : list->group_count;
}

/* From a section with one number for each row. */
static uint32_t number_of(const gr_list *list, uint32_t tag, uint32_t row, uint32_t otherwise) {
    const gr_bytes section = gr_image_section(image_of(list), tag);
    if ((list == NULL) || (row >= list->name_count) || (section.size < list->name_count)) {
        return otherwise;
    }
    const uint32_t width = section.size / list->name_count;
    const gr_numbers numbers = {section.data, (width < 4U) ? width : 4U, list->name_count};
    return gr_number_at(&numbers, row);
}

gr_status gr_list_in(gr_list *list, const void *image) {
    gr_tree tree;
    const gr_status status = gr_tree_open(&tree, image);
    if (status == GR_OK) {
        const gr_image_header *header = image;
        *list = (gr_list){image, header->size, tree.header.name_count,
                          gr_piece_count(image, GROUP_NAMES)};
    }
    return status;
}

gr_status gr_list_open(gr_list *list, const void *image, size_t size) {
    if (list == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    *list = (gr_list){NULL, 0U, 0U, 0U};
    const gr_status status = gr_image_check(image, size, GR_LIST_MAGIC, GR_LIST_VERSION);
    return (status == GR_OK) ? gr_list_in(list, image) : status;
}

gr_status gr_list_name(const gr_list *list, uint32_t handle, char *name, size_t capacity) {
    gr_tree tree;
    gr_text labels;
    gr_text written;
    gr_entry entry = {0};
    if ((list == NULL) || (name == NULL) || (capacity == 0U)) {
        return GR_ERROR_ARGUMENT;
    }
    name[0] = '\0';
    if ((gr_tree_open(&tree, list->image) != GR_OK) || !gr_tree_path(&tree, handle, &labels) ||
        !gr_tree_entry(&tree, handle, &entry)) {
        return GR_ERROR_ARGUMENT;
    }
    gr_display_decode(tree.alphabet, &labels, &entry, &written);
    if (written.overflowed || (written.length > (uint32_t)GR_MAX_NAME_BYTES)) {
        return GR_ERROR_DAMAGED;
    }
    if (written.length >= capacity) {
        return GR_ERROR_MEMORY;
    }
    (void)memcpy(name, written.codes, written.length);
    name[written.length] = '\0';
    return GR_OK;
}

uint32_t gr_list_id(const gr_list *list, uint32_t row) {
    return number_of(list, GR_TAG('I', 'D', 'N', 'O'), row, row);
}

gr_string gr_list_id_text(const gr_list *list, uint32_t row) {
    return gr_text_piece_of(image_of(list), GR_TAG('I', 'D', 'T', 'X'), row);
}

uint32_t gr_list_group_of(const gr_list *list, uint32_t row) {
    const uint32_t none = group_count_of(list);
    const uint32_t group = number_of(list, GR_TAG('G', 'R', 'O', 'W'), row, none);
    return (group < none) ? group : none;
}

gr_string gr_list_group_name(const gr_list *list, uint32_t group) {
    return gr_text_piece_of(image_of(list), GROUP_NAMES, group);
}

uint32_t gr_list_find_group(const gr_list *list, const char *name, uint32_t size) {
    const gr_bytes wanted = {(const uint8_t *)name, size};
    uint32_t low = 0U;
    uint32_t high = (name == NULL) ? 0U : group_count_of(list);
    while (low < high) {
        const uint32_t middle = low + ((high - low) / 2U);
        const int32_t order =
            gr_bytes_compare(gr_piece_of(list->image, GROUP_NAMES, middle), wanted);
        if (order == 0) {
            return middle;
        }
        low = (order < 0) ? (middle + 1U) : low;
        high = (order < 0) ? high : middle;
    }
    return group_count_of(list);
}

gr_mask gr_list_group_mask(const gr_list *list, uint32_t group) {
    const gr_bytes piece = gr_piece_of(list->image, GR_TAG('G', 'M', 'S', 'K'), group);
    const bool aligned = ((uintptr_t)piece.data % 4U) == 0U;
    return (gr_mask){aligned ? (const void *)piece.data : NULL, aligned ? (piece.size / 4U) : 0U};
}
