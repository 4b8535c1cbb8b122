#include "base/image.h"

uint32_t gr_checksum(uint32_t so_far, const uint8_t *data, uint32_t size) {
    const uint32_t modulus = 65521U;
    const uint32_t longest_run = 5552U; /* the sums cannot overflow within it */
    uint32_t low = so_far & 0xFFFFU;
    uint32_t high = so_far >> 16;
    uint32_t at = 0U;
    while (at < size) {
        const uint32_t end = ((size - at) > longest_run) ? (at + longest_run) : size;
        for (; at < end; at++) {
            low += data[at];
            high += low;
        }
        low %= modulus;
        high %= modulus;
    }
    return (high << 16) | low;
}

static const gr_section_entry *sections_of(const gr_image_header *header) {
    return (const void *)&header[1];
}

gr_status gr_image_check(const void *image, size_t size, uint32_t magic, uint16_t version) {
    if ((image == NULL) || (((uintptr_t)image % 4U) != 0U)) {
        return GR_ERROR_ARGUMENT;
    }
    const gr_image_header *header = image;
    if ((size < sizeof *header) || (header->magic != magic)) {
        return GR_ERROR_NOT_AN_IMAGE;
    }
    const uint32_t table_end =
        (uint32_t)(sizeof *header + (header->section_count * sizeof(gr_section_entry)));
    const uint8_t *bytes = image;
    if ((header->size > size) || (header->size < table_end) ||
        (gr_checksum(1U, &bytes[GR_CHECKSUM_START], header->size - GR_CHECKSUM_START) !=
         header->checksum)) {
        return GR_ERROR_DAMAGED;
    }
    if (header->version != version) {
        return GR_ERROR_VERSION;
    }
    for (uint32_t i = 0U; i < header->section_count; i++) {
        const gr_section_entry *section = &sections_of(header)[i];
        const bool aligned = ((section->offset % 4U) == 0U) || (section->tag == GR_TREE_TAG);
        if (!aligned || (section->offset > header->size) ||
            (section->size > (header->size - section->offset))) {
            return GR_ERROR_DAMAGED;
        }
    }
    return GR_OK;
}

gr_bytes gr_image_section(const void *image, uint32_t tag) {
    const gr_image_header *header = image;
    const uint8_t *bytes = image;
    for (uint32_t i = 0U; (header != NULL) && (i < header->section_count); i++) {
        const gr_section_entry *section = &sections_of(header)[i];
        if (section->tag == tag) {
            return (gr_bytes){&bytes[section->offset], section->size};
        }
    }
    return (gr_bytes){NULL, 0U};
}

const void *gr_bytes_take(gr_bytes *rest, uint32_t size) {
    const uint8_t *taken = rest->data;
    if ((taken == NULL) || (size > rest->size)) {
        *rest = (gr_bytes){NULL, 0U};
        return NULL;
    }
    *rest = (gr_bytes){&taken[size], rest->size - size};
    return taken;
}
