/* From the first pass's phrase and lattice to the names of the second pass. */
#include "two_pass/two_pass.h"

/* The margins of a stretch, in frames. Sounds that fit no word go to the pause after the word
 * before, so that side needs more. */
#define BEFORE 10U
#define AFTER 1U

#define FAINT (2 * GR_EDIT_NAT)
#define STRAY_INSIDE (5 * GR_EDIT_NAT)
#define STRAY_IN_A_MARGIN (2 * GR_EDIT_NAT)
#define OUTSIDE_THE_STATE 2U /* nats */

/* A phrase without the slot may be a rare name that sounds like it, up to this many frames that are
 * not plainly blank. A longer one has beaten the unknown words by too much for that. */
#define LONGEST_LOOKALIKE 20U

/* Names that are hopeless beside the best are not sought: it halves the work. The beam grows with
 * the short list, and is 20 nats for 500 names. */
#define BEAM_A_DOUBLING (9 * GR_NAT / 4)

/* Frames, from `first` up to `end`. */
typedef struct {
    uint32_t first;
    uint32_t end;
} stretch;

/* Where a name was said, and the fill of its group slot, or 0. */
typedef struct {
    stretch frames;
    uint32_t group_fill;
} mention;

static void add_handles(gr_two_pass *self, const gr_result *names, uint32_t count) {
    for (size_t i = 0U; i < count; i++) {
        uint32_t at = self->handle_count;
        for (; (at > 0U) && (self->handles[at - 1U] > names[i].handle); at--) {
            self->handles[at] = self->handles[at - 1U];
        }
        self->handles[at] = names[i].handle;
        self->handle_count++;
    }
}

/* A known name counts too, as it may stand for a rare one. Returns how many there are:
 * GR_MAX_FILLS at most. */
static uint32_t find_mentions(gr_two_pass *self, mention *mentions) {
    const uint32_t slot = self->settings.slot;
    const uint32_t group_slot = self->phrases.graph.slots.at[slot].group_slot;
    uint32_t count = 0U;
    uint32_t fill = 0U;
    gr_phrase_part part;
    for (uint32_t i = 0U; gr_phrase_part_at(self->recognizer, i, &part) == GR_OK; i++) {
        if (part.slot == slot) {
            mentions[count] = (mention){{part.first_frame, part.end_frame},
                                        gr_partner_of(&self->phrases.fills, fill, group_slot)};
            count++;
            const uint32_t room = (GR_KEPT_NAMES - self->handle_count + 1U) / 2U;
            add_handles(self, self->short_list,
                        gr_slot_results(self->recognizer, i, self->short_list, room, NULL));
        }
        fill += (part.slot != (uint32_t)GR_NO_SLOT) ? 1U : 0U;
    }
    return count;
}

/* A frame that is plainly blank costs all names about the same, so the mapper is spared it. */
static bool is_faint(gr_frame_slot slot) {
    return (slot.alternatives[0].grapheme == GR_NOTHING) &&
           ((slot.count == 1U) ||
            (slot.alternatives[1].cost >= (slot.alternatives[0].cost + FAINT)));
}

/* Counts the mapper's slots for a name and its margins and, if it `adds`, hands them over. The
 * words around the name may have taken some of it, but a margin is mostly theirs, so that strays
 * are cheap there. What is too long for the mapper is cut short. */
static uint32_t read_stretch(gr_two_pass *self, const gr_lattice_reader *lattice, stretch name,
                             bool adds) {
    gr_distance *distance = &self->distance;
    gr_lattice_reader reader = *lattice;
    gr_frame_slot slot;
    uint32_t count = 0U;
    bool continues = false;
    for (uint32_t frame = 0U; (frame < (name.end + AFTER)) && (count < distance->max_slots) &&
                              gr_lattice_next(&reader, &slot);
         frame++) {
        const bool counts = ((frame + BEFORE) >= name.first) && !is_faint(slot);
        if (counts && adds) {
            const bool is_inside = (frame >= name.first) && (frame < name.end);
            distance->stray_cost = is_inside ? STRAY_INSIDE : STRAY_IN_A_MARGIN;
            gr_distance_add(distance, slot, continues);
        }
        count += counts ? 1U : 0U;
        continues = counts;
    }
    return count;
}

static void set_prior(gr_two_pass *self, uint32_t group_fill, gr_active_list *names) {
    uint32_t groups[GR_MAX_NAMESAKES];
    names->without_priors = self->settings.prior == GR_ZEROGRAM;
    if ((self->settings.prior == GR_UNIGRAM_STATE) && (group_fill != 0U) &&
        (gr_groups_named(&self->phrases.graph.slots, self->settings.slot, group_fill, groups) >
         0U)) {
        gr_list_prefer(names, groups[0], OUTSIDE_THE_STATE);
    }
}

bool gr_select_short_list(gr_two_pass *self, gr_decoder *decoder,
                          const gr_lattice_reader *lattice) {
    mention mentions[GR_MAX_FILLS];
    self->handle_count = 0U;
    uint32_t count = find_mentions(self, mentions);
    if (count == 0U) {
        mentions[0] = (mention){{0U, self->first_layer.frame_count}, 0U};
        count = 1U;
        if (read_stretch(self, lattice, mentions[0].frames, false) > LONGEST_LOOKALIKE) {
            return false;
        }
    }
    decoder->has_claim = false;
    const gr_edits edits = gr_lattice_edits(decoder->image);
    self->distance.beam = BEAM_A_DOUBLING * gr_bit_length(self->settings.short_list);
    for (uint32_t i = 0U; i < count; i++) {
        const uint32_t share = (self->settings.short_list - self->short_count) / (count - i);
        gr_ranking best = {&self->short_list[self->short_count], share, 0U};
        gr_name_graph names = {{self->phrases.graph.slots.at[self->settings.slot].names}, 1U};
        if (share > 0U) {
            const stretch frames = mentions[i].frames;
            gr_distance_begin(&self->distance, &edits, read_stretch(self, lattice, frames, false));
            (void)read_stretch(self, lattice, frames, true);
            set_prior(self, mentions[i].group_fill, &names.lists[0]);
            gr_distance_search(&self->distance, &names, 0, &best);
            gr_ranking_close(&best, 0);
            self->short_count += best.count;
        }
    }
    add_handles(self, self->short_list, self->short_count);
    return true;
}
