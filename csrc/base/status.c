#include "grapheme.h"

const char *gr_status_text(gr_status status) {
    static const char *const texts[] = {
        "no error",
        "more work to do",
        "an argument is null, misaligned or out of range",
        "the call is not allowed at this point",
        "the buffer is too small",
        "not an image of this kind",
        "the image is damaged or cut short",
        "the image has a format version that this release cannot read",
        "the list was compiled for another alphabet than the model's",
        "the name is too long",
        "the name has nothing speakable",
    };
    return ((size_t)status < (sizeof texts / sizeof *texts)) ? texts[status] : "unknown status";
}
