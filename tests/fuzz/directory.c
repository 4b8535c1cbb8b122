#include "base/image.h"
#include "grapheme/dialog.h"
#include "harness.h"

static const char *const words[] = {"ja",   "nein", "buchstabieren", "zurueck", "abbrechen", "eins",
                                    "zwei", "drei", "halle",         "anna",    "meier",     NULL};

static void get_word(void *context, uint32_t row, gr_name *name) {
    (void)context;
    name->text = words[row];
    name->text_size = (uint32_t)strlen(words[row]);
}

static const gr_list *commands(void) {
    static uint8_t buffer[32768];
    static gr_list list;
    const gr_names names = {GR_COMMAND_COUNT, get_word, NULL, NULL};
    gr_builder *builder = NULL;
    if (list.image == NULL) {
        gr_builder_init(&builder, buffer, sizeof buffer, fuzz_model(), &names);
        while (gr_builder_step(builder, &list) == GR_MORE) {
        }
    }
    return &list;
}

/* The lists inside have checksums of their own. */
static const void *with_sound_lists(const uint8_t *data, size_t size) {
    uint8_t *image = (uint8_t *)fuzz_image(data, size);
    if (gr_image_check(image, size, GR_TAG('G', 'R', 'D', 'R'), 1) == GR_OK) {
        for (uint32_t field = 0; field < GR_MAX_FIELDS; field++) {
            const gr_bytes list = gr_image_section(image, GR_TAG('L', 'S', 'T', '0' + field));
            if (list.size > 0) {
                memcpy((void *)list.data, fuzz_image(list.data, list.size), list.size);
            }
            if (gr_image_check(fuzz_image(image, size), size, GR_TAG('G', 'R', 'D', 'R'), 1)) {
                break;
            }
        }
    }
    return fuzz_image(image, size);
}

static void read_rows(const gr_directory *directory, const gr_result *rows, uint32_t count) {
    char cell[GR_MAX_NAME_BYTES + 1];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t field = fuzz_below(directory->field_count + 1);
        gr_directory_cell(directory, rows[i].row, field, cell, 1 + fuzz_below(sizeof cell));
        fuzz_read_string(gr_directory_heading(directory, field));
        fuzz_read_string(gr_directory_id_text(directory, rows[i].row));
    }
}

static void decide_jointly(const gr_directory *directory, gr_recognizer *recognizer) {
    const uint32_t mask_size = fuzz_below(12);
    const size_t size = gr_joint_size(mask_size);
    gr_joint *joint = NULL;
    gr_joint_init(&joint, fuzz_memory(size), size, directory, mask_size);
    for (uint32_t turn = fuzz_below(GR_MAX_TURNS + 4); turn > 0; turn--) {
        gr_result rows[5];
        gr_joint_listen(joint, recognizer, fuzz_below(directory->field_count), NULL);
        fuzz_say(recognizer, words[8 + fuzz_below(4)]);
        gr_joint_add(joint, recognizer);
        gr_joint_refuse(joint, fuzz_below(40));
        read_rows(directory, rows, gr_joint_results(joint, rows, fuzz_below(6)));
        gr_joint_narrowing(joint, fuzz_below(8));
    }
}

static void converse(const gr_directory *directory, gr_recognizer *recognizer) {
    gr_dialog_config config = gr_default_dialog_config();
    config.push_to_talk = fuzz_below(4) != 0;
    config.mask_size = fuzz_below(40);
    const size_t size = gr_dialog_size(recognizer, &config);
    gr_dialog *dialog = NULL;
    gr_dialog_init(&dialog, fuzz_memory(size), size, recognizer, directory, commands(), &config);
    for (uint32_t step = 0; step < 24; step++) {
        static int16_t pcm[2500];
        const uint32_t action = fuzz_below(10);
        if ((step == 1) || (gr_dialog_prompt(dialog).kind >= GR_PROMPT_DONE)) {
            gr_dialog_start(dialog);
        } else if (action < 4) {
            fuzz_feed_text(recognizer, words[fuzz_below(2) ? fuzz_below(12) : 8 + fuzz_below(3)]);
            gr_dialog_finish(dialog);
        } else if (action < 6) {
            gr_dialog_command(dialog, fuzz_below(2) ? GR_COMMAND_NO : (gr_command)fuzz_below(9));
        } else if (action < 8) {
            pcm[fuzz_below(2500)] = fuzz_below(2) ? INT16_MIN : 0;
            gr_dialog_feed(dialog, pcm, fuzz_below(2500), NULL);
        } else if (fuzz_below(4) == 0) {
            gr_dialog_played(dialog);
        } else {
            gr_dialog_playing(dialog, fuzz_below(4));
        }
        const gr_prompt prompt = gr_dialog_prompt(dialog);
        if ((prompt.count > 0) && (prompt.current >= prompt.count)) {
            abort();
        }
        gr_dialog_event(dialog);
        read_rows(directory, prompt.rows, prompt.count);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_begin(data, size);
    gr_directory directory;
    if (gr_directory_open(&directory, with_sound_lists(data, size), size) == GR_OK) {
        (fuzz_below(3) == 0 ? decide_jointly : converse)(&directory, fuzz_recognizer(fuzz_model()));
    }
    return 0;
}
