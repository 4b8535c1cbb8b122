#include "spelling/phrasebook.h"

#include "grapheme/spelling.h"

#define MOST_COST (20U * (uint32_t)GR_NAT)

static bool steps_are_sound(const gr_phrasebook *book) {
    const uint32_t count = book->header->step_count;
    bool sound = (book->header->hint_state < count) && (count <= GR_MAX_STEPS);
    uint32_t in_state = 0U;
    for (uint32_t i = 0U; sound && (i < count); i++) {
        const gr_step step = gr_step_at(book, i);
        sound = (step.next < count) && (in_state < GR_MAX_FIRST_STEPS);
        in_state = step.is_last ? 0U : (in_state + 1U);
    }
    return sound && (in_state == 0U);
}

static bool writings_are_sound(const gr_phrasebook *book) {
    const gr_phrasebook_header *header = book->header;
    bool sound = (header->tail_bytes > 0U) && (book->tails[header->tail_bytes - 1U] == 0U);
    for (size_t label = 0U; label <= GR_LABEL_END; label++) {
        sound = sound && (header->first_writings[label] <= header->first_writings[label + 1U]);
    }
    for (size_t i = 0U; i < header->first_writings[GR_LABEL_END + 1U]; i++) {
        const gr_writing *writing = &book->writings[i];
        sound = sound && (writing->letter <= (uint8_t)GR_MEANS_GAP) &&
                (writing->owed < GR_OWED_COUNT) && (writing->cost <= MOST_COST) &&
                (writing->tail < header->tail_bytes);
    }
    for (size_t i = 1U; i < GR_OWED_COUNT; i++) {
        sound = sound && (header->owed[i].letter <= (uint8_t)GR_MEANS_GAP) &&
                (header->owed[i].next < i);
    }
    return sound;
}

gr_status gr_phrasebook_open(gr_phrasebook *book, const void *image) {
    gr_bytes rest = gr_image_section(image, GR_TAG('S', 'P', 'E', 'L'));
    if (rest.size == 0U) {
        return GR_ERROR_VERSION;
    }
    const gr_phrasebook_header *header = gr_bytes_take(&rest, sizeof *header);
    if (header == NULL) {
        return GR_ERROR_DAMAGED;
    }
    book->header = header;
    book->steps = gr_bytes_take(&rest, 4U * header->step_count);
    book->writings = gr_bytes_take(&rest, (uint32_t)sizeof(gr_writing) *
                                              header->first_writings[GR_LABEL_END + 1U]);
    book->tails = gr_bytes_take(&rest, header->tail_bytes);
    const bool sound = (book->tails != NULL) && (header->spoken_cost <= MOST_COST) &&
                       (header->completion_cost <= MOST_COST) && steps_are_sound(book) &&
                       writings_are_sound(book);
    book->first_step_count = 1U;
    while (sound && !gr_step_at(book, book->first_step_count - 1U).is_last) {
        book->first_step_count++;
    }
    return sound ? GR_OK : GR_ERROR_DAMAGED;
}

void gr_put_letters(const gr_phrasebook *book, uint32_t label, gr_text *letters) {
    const gr_phrasebook_header *header = book->header;
    if ((label <= GR_LABEL_END) &&
        (header->first_writings[label] < header->first_writings[label + 1U])) {
        const gr_writing *plain = &book->writings[header->first_writings[label]];
        gr_text_put(letters, plain->letter);
        for (uint32_t owed = plain->owed; owed != 0U; owed = header->owed[owed].next) {
            gr_text_put(letters, header->owed[owed].letter);
        }
    }
}

bool gr_can_spell(const gr_model *model) {
    gr_phrasebook book;
    return (model != NULL) && (model->image != NULL) &&
           (gr_phrasebook_open(&book, model->image) == GR_OK);
}

gr_endpointing gr_spelling_endpointing(void) {
    return (gr_endpointing){5000U, 2100U, 60000U};
}
