#include "dialog/fields.h"

#define MAGIC GR_TAG('G', 'R', 'D', 'R')
#define VERSION 1U

/* The DIRS section. */
typedef struct {
    uint32_t row_count;
    uint32_t field_count;
    uint32_t lists_of_rows; /* a bit for each field */
} directory_header;

static const directory_header *header_of(const void *image) {
    gr_bytes section = gr_image_section(image, GR_TAG('D', 'I', 'R', 'S'));
    return gr_bytes_take(&section, sizeof(directory_header));
}

/* The last character of a field's tags is its number. */
static uint32_t tag_of(uint32_t first_tag, uint32_t field) {
    return first_tag + (field << 24);
}

static gr_numbers column_of(const void *image, uint32_t tag) {
    gr_bytes rest = gr_image_section(image, tag);
    const uint32_t *width = gr_bytes_take(&rest, 4U);
    if ((width == NULL) || ((*width - 1U) >= 4U)) {
        return (gr_numbers){NULL, 0U, 0U};
    }
    return (gr_numbers){rest.data, *width, rest.size / *width};
}

gr_run gr_index_run(const gr_index *index, uint32_t value) {
    const gr_run run = {gr_number_at(&index->starts, value),
                        gr_number_at(&index->starts, value + 1U)};
    return ((run.at <= run.end) && (run.end <= index->items.count)) ? run : (gr_run){0U, 0U};
}

gr_field gr_field_of(const gr_directory *directory, uint32_t field) {
    const void *image = directory->image;
    gr_field found = {column_of(image, tag_of(GR_TAG('V', 'A', 'L', '0'), field)),
                      {column_of(image, tag_of(GR_TAG('R', 'B', 'G', '0'), field)),
                       column_of(image, tag_of(GR_TAG('R', 'O', 'W', '0'), field))},
                      {column_of(image, tag_of(GR_TAG('H', 'B', 'G', '0'), field)),
                       column_of(image, tag_of(GR_TAG('H', 'N', 'D', '0'), field))},
                      0U,
                      ((header_of(image)->lists_of_rows >> field) & 1U) != 0U};
    found.value_count = (found.rows.starts.count > 0U) ? (found.rows.starts.count - 1U) : 0U;
    return found;
}

gr_numbers gr_directory_priors(const gr_directory *directory) {
    const gr_bytes section = gr_image_section(directory->image, GR_TAG('P', 'R', 'I', 'O'));
    return (gr_numbers){section.data, 1U, section.size};
}

static gr_status open_field(gr_directory *directory, uint32_t number) {
    const gr_field field = gr_field_of(directory, number);
    const gr_bytes list =
        gr_image_section(directory->image, tag_of(GR_TAG('L', 'S', 'T', '0'), number));
    const gr_status status = gr_list_open(&directory->lists[number], list.data, list.size);
    const bool is_sound = (status == GR_OK) && (field.values.count == directory->row_count) &&
                          (field.rows.items.count <= directory->row_count) &&
                          ((field.value_count - 1U) < directory->row_count);
    return (is_sound || (status == GR_ERROR_VERSION)) ? status : GR_ERROR_DAMAGED;
}

gr_status gr_directory_open(gr_directory *directory, const void *image, size_t size) {
    if (directory == NULL) {
        return GR_ERROR_ARGUMENT;
    }
    (void)memset(directory, 0, sizeof *directory);
    gr_status status = gr_image_check(image, size, MAGIC, VERSION);
    if (status != GR_OK) {
        return status;
    }
    const directory_header *header = header_of(image);
    if ((header == NULL) || (header->row_count > (uint32_t)GR_MAX_NAMES) ||
        ((header->field_count - 1U) >= (uint32_t)GR_MAX_FIELDS)) {
        return GR_ERROR_DAMAGED;
    }
    gr_directory opened = {
        .image = image, .row_count = header->row_count, .field_count = header->field_count};
    for (uint32_t field = 0U; (status == GR_OK) && (field < opened.field_count); field++) {
        status = open_field(&opened, field);
    }
    if (status == GR_OK) {
        *directory = opened;
    }
    return status;
}

gr_string gr_directory_heading(const gr_directory *directory, uint32_t field) {
    return gr_text_piece_of((directory == NULL) ? NULL : directory->image,
                            GR_TAG('H', 'E', 'A', 'D'), field);
}

gr_status gr_directory_cell(const gr_directory *directory, uint32_t row, uint32_t field, char *text,
                            size_t capacity) {
    if ((directory == NULL) || (row >= directory->row_count) || (field >= directory->field_count) ||
        (text == NULL) || (capacity == 0U)) {
        return GR_ERROR_ARGUMENT;
    }
    const gr_field found = gr_field_of(directory, field);
    const gr_run run = gr_index_run(&found.handles, gr_number_at(&found.values, row));
    text[0] = '\0';
    return (run.at == run.end)
               ? GR_OK
               : gr_list_name(&directory->lists[field], gr_number_at(&found.handles.items, run.at),
                              text, capacity);
}

/* A directory keeps its ids as a list does. */
static gr_list as_list(const gr_directory *directory) {
    gr_list list = {NULL, 0U, 0U, 0U};
    if (directory != NULL) {
        list.image = directory->image;
        list.name_count = directory->row_count;
    }
    return list;
}

uint32_t gr_directory_id(const gr_directory *directory, uint32_t row) {
    const gr_list list = as_list(directory);
    return gr_list_id(&list, row);
}

gr_string gr_directory_id_text(const gr_directory *directory, uint32_t row) {
    const gr_list list = as_list(directory);
    return gr_list_id_text(&list, row);
}
