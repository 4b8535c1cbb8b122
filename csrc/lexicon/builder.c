/* Builds a list in steps. Records fill the buffer from its start and the image from its end. If the
 * records do not all fit, the names are read again for each range of first graphemes that does. */
#include "base/arena.h"
#include "lexicon/display.h"
#include "lexicon/forms.h"
#include "lexicon/writer.h"

/* What one step does. Each takes about 100,000 Cortex-M4 instructions for a phonebook. */
#define NAMES_A_STEP 8U
#define MOVES_A_STEP 1024U
#define RECORDS_A_STEP 64U
#define BYTES_A_STEP 16384U

/* A prior is weight^0.3: a city is likelier than a village, which can still be reached. */
#define FLATTENING_Q12 53 /* 0.3 * ln(2) * GR_LIST_NAT / 256 */
#define MAX_PRIOR (5 * (int32_t)GR_LIST_NAT)
#define FULL_MATCH_LEAD ((int32_t)GR_LIST_NAT / 4)
#define SECTION_COUNT 3U

typedef enum { COUNTING, COLLECTING, SORTING, RANKING, WRITING, SEALING } build_phase;

struct gr_builder {
    gr_language language;
    gr_names names;
    gr_status status;
    build_phase phase;
    uint32_t at; /* the row, record or byte that the phase has come to */
    gr_name name;
    uint32_t heaviest;
    struct {
        uint32_t count;
        uint64_t bytes;
    } by_first[GR_MAX_GRAPHEMES + 1U];
    uint32_t first_low; /* the range of first graphemes in hand */
    uint32_t first_high;
    uint8_t *firsts; /* by row: a bit for each first grapheme of its forms; see first_bit */
    uint8_t *work;
    uint32_t work_size;
    uint32_t record_bytes;
    uint32_t record_room;
    uint32_t record_count;
    gr_sort sort;
    uint32_t shortened_shift;
    bool was_shortened;
    gr_writer writer;
    gr_text display;
    uint32_t checksum;
};

gr_status gr_builder_init(gr_builder **builder, void *buffer, size_t size, const gr_model *model,
                          const gr_names *names) {
    if ((builder == NULL) || (buffer == NULL) || (model == NULL) || (names == NULL) ||
        (names->get == NULL) || (names->count > (uint32_t)GR_MAX_NAMES)) {
        return GR_ERROR_ARGUMENT;
    }
    *builder = NULL;
    gr_arena arena = gr_arena_at(buffer);
    if (size < (arena.used + sizeof(gr_builder) + sizeof(gr_alphabet) + names->count)) {
        return GR_ERROR_MEMORY;
    }
    gr_builder *self = gr_arena_take(&arena, sizeof *self);
    (void)memset(self, 0, sizeof *self);
    self->firsts = gr_arena_take(&arena, names->count);
    const size_t rest = size - arena.used;
    self->names = *names;
    self->work = gr_arena_take(&arena, 0U);
    self->work_size = (uint32_t)((rest < (size_t)INT32_MAX) ? rest : (size_t)INT32_MAX) & ~3U;
    self->first_low = GR_MAX_GRAPHEMES + 1U;
    self->first_high = self->first_low;
    self->writer.language = &self->language;
    self->writer.row_bytes = (uint32_t)(gr_bit_length(names->count) + 2 + 7) / 8U;
    self->writer.end = &self->work[self->work_size];
    self->writer.room = self->work_size;
    const uint8_t padding[GR_TREE_PADDING] = {0};
    gr_writer_put(&self->writer, padding, GR_TREE_PADDING);
    const gr_status status = gr_language_open(&self->language, model->image);
    self->status = GR_MORE;
    *builder = (status == GR_OK) ? self : NULL;
    return status;
}

static uint32_t prior_of(const gr_builder *self) {
    const int32_t below_q8 = gr_log2_q8(self->heaviest) - gr_log2_q8(self->name.weight);
    return (uint32_t)gr_clamp(((below_q8 * FLATTENING_Q12) + 2048) >> 12, 0, MAX_PRIOR);
}

/* Neighbouring graphemes share one of eight bits. */
static uint32_t first_bit(const gr_builder *self, uint32_t first) {
    const uint32_t contexts = self->language.alphabet->grapheme_count + 1U;
    return 1U << gr_min((int32_t)((first * 8U) / contexts), 7);
}

static void take_form(void *context, const gr_text *labels, uint32_t penalty) {
    gr_builder *self = context;
    const uint32_t first = labels->codes[0];
    if ((self->phase == COLLECTING) && ((first < self->first_low) || (first >= self->first_high))) {
        return;
    }
    const gr_bytes written = {(const uint8_t *)self->name.text, self->name.text_size};
    gr_display_encode(self->language.alphabet, labels, written, &self->display);
    const uint32_t size = (uint32_t)sizeof(gr_record) + labels->length + self->display.length;
    if (self->phase == COUNTING) {
        self->firsts[self->at] |= (uint8_t)first_bit(self, first);
        self->by_first[first].count++;
        self->by_first[first].bytes += size;
    } else if ((self->sort.count == self->record_count) ||
               ((self->record_bytes + size) > self->record_room)) {
        self->status = GR_ERROR_ARGUMENT; /* the source has changed its answer */
    } else {
        const uint32_t row = self->at;
        const uint32_t flag = (penalty >= GR_PENALTY_SHORTENED) ? GR_RANK_SHORTENED : 0U;
        const gr_record record = {(uint8_t)labels->length,
                                  (uint8_t)self->display.length,
                                  (uint8_t)(flag | (prior_of(self) + penalty)),
                                  {(uint8_t)row, (uint8_t)(row >> 8), (uint8_t)(row >> 16)}};
        uint8_t *to = &self->work[self->record_bytes];
        (void)memcpy(to, &record, sizeof record);
        (void)memcpy(&to[sizeof record], labels->codes, labels->length);
        (void)memcpy(&to[sizeof record + labels->length], self->display.codes,
                     self->display.length);
        self->sort.order[self->sort.count] = self->record_bytes;
        self->sort.count++;
        self->record_bytes += size;
    }
}

/* Returns whether all names have been read. */
static bool read_names(gr_builder *self) {
    const gr_names *names = &self->names;
    const uint32_t in_range =
        (2U * first_bit(self, self->first_high - 1U)) - first_bit(self, self->first_low);
    for (uint32_t i = 0U; (i < NAMES_A_STEP) && (self->at < names->count); i++) {
        if (self->phase == COUNTING) {
            self->firsts[self->at] = 0U;
        } else if ((self->firsts[self->at] & in_range) == 0U) {
            self->at++;
            continue;
        }
        self->name = (gr_name){NULL, 0U, NULL, 0U, 0U};
        names->get(names->context, self->at, &self->name);
        const gr_status status = gr_spoken_forms(&self->language, &self->name, take_form, self);
        if (self->phase == COUNTING) {
            self->heaviest =
                (self->name.weight > self->heaviest) ? self->name.weight : self->heaviest;
            if ((status != GR_OK) && (names->left_out != NULL)) {
                names->left_out(names->context, self->at, status);
            } else if (status != GR_OK) {
                self->status = status;
            }
        }
        self->at++;
    }
    return self->at == names->count;
}

static void write_front(gr_builder *self) {
    gr_writer *writer = &self->writer;
    const uint8_t root = GR_BRANCH;
    writer->room = self->work_size;
    gr_writer_put(writer, &root, 1U);
    const uint32_t tree_size = writer->written;
    const uint32_t slack = (0U - tree_size) % 4U; /* the tree alone needs no alignment */
    const uint32_t zero = 0U;
    gr_writer_put(writer, &zero, slack);
    writer->full = writer->full || (tree_size > GR_MAX_TREE_BYTES);
    const gr_list_header list = {self->names.count, writer->row_bytes};
    const uint32_t list_at = sizeof(gr_image_header) + (SECTION_COUNT * sizeof(gr_section_entry));
    const uint32_t alphabet_at = list_at + (uint32_t)sizeof list;
    const uint32_t tree_at = alphabet_at + (uint32_t)sizeof(gr_alphabet);
    const gr_section_entry sections[SECTION_COUNT] = {
        {GR_TAG('L', 'I', 'S', 'T'), list_at, sizeof list},
        {GR_TAG('A', 'L', 'P', 'H'), alphabet_at, sizeof(gr_alphabet)},
        {GR_TREE_TAG, tree_at + slack, tree_size}};
    const gr_image_header header = {GR_LIST_MAGIC, 0U, tree_at + slack + tree_size, GR_LIST_VERSION,
                                    SECTION_COUNT};
    gr_writer_put(writer, self->language.alphabet, sizeof(gr_alphabet));
    gr_writer_put(writer, &list, sizeof list);
    gr_writer_put(writer, sections, sizeof sections);
    gr_writer_put(writer, &header, sizeof header);
    self->checksum = 1U;
    self->at = GR_CHECKSUM_START;
    self->phase = SEALING;
}

/* Takes the highest first graphemes whose records leave as much room again for the tree. */
static void plan_range(gr_builder *self) {
    const uint32_t room = self->work_size - self->writer.written;
    uint64_t bytes = 3U; /* to align the offsets after them */
    uint64_t count = 0U;
    self->first_high = self->first_low;
    for (; self->first_low > 0U; self->first_low--) {
        const uint64_t more_bytes = bytes + self->by_first[self->first_low - 1U].bytes;
        const uint64_t more_count = count + self->by_first[self->first_low - 1U].count;
        if ((count > 0U) && (more_count > count) &&
            (((2U * more_bytes) + (8U * more_count)) > room)) {
            break;
        }
        bytes = more_bytes;
        count = more_count;
    }
    if (count == 0U) {
        write_front(self);
    } else if ((bytes + (8U * count)) > room) {
        self->status = GR_ERROR_MEMORY;
    } else {
        self->record_bytes = 0U;
        self->record_room = (uint32_t)bytes & ~3U;
        self->record_count = (uint32_t)count;
        uint32_t *order = (void *)&self->work[self->record_room];
        self->sort = (gr_sort){self->work, order, &order[count], 0U, 1U, 0U, 0U, 0U};
        self->writer.room = self->work_size - (self->record_room + (8U * self->record_count));
        self->at = 0U;
        self->phase = COLLECTING;
    }
}

static const gr_record *record_before(const gr_builder *self, uint32_t index) {
    return (index == 0U) ? NULL : gr_record_at(self->work, self->sort.order[index - 1U]);
}

/* Among names that sound the same, a full match outranks a shortened one whatever their priors. */
static bool rank_records(gr_builder *self) {
    for (uint32_t i = 0U; (i < RECORDS_A_STEP) && (self->at < self->sort.count); i++) {
        gr_record *record = (void *)&self->work[self->sort.order[self->at]];
        const gr_record *before = record_before(self, self->at);
        const int32_t cost = (int32_t)(record->rank & ~GR_RANK_SHORTENED);
        if ((record->rank < GR_RANK_SHORTENED) || (before == NULL) ||
            (gr_bytes_compare(gr_record_labels(before), gr_record_labels(record)) != 0)) {
            self->shortened_shift = 0U;
        } else if (!self->was_shortened) {
            self->shortened_shift = (uint32_t)gr_max((before->rank + FULL_MATCH_LEAD) - cost, 0);
        }
        self->was_shortened = record->rank >= GR_RANK_SHORTENED;
        record->rank = (uint8_t)((uint32_t)cost + self->shortened_shift);
        self->at++;
    }
    return self->at == self->sort.count;
}

static bool write_records(gr_builder *self) {
    for (uint32_t i = 0U; (i < RECORDS_A_STEP) && (self->at > 0U); i++) {
        const gr_record *record = record_before(self, self->at);
        self->at--;
        gr_writer_add(&self->writer, record, record_before(self, self->at));
    }
    return self->at == 0U;
}

static bool seal(gr_builder *self) {
    const uint32_t size = self->writer.written;
    uint8_t *image = self->writer.end - size;
    const uint32_t piece = ((size - self->at) < BYTES_A_STEP) ? (size - self->at) : BYTES_A_STEP;
    self->checksum = gr_checksum(self->checksum, &image[self->at], piece);
    self->at += piece;
    (void)memcpy(&image[offsetof(gr_image_header, checksum)], &self->checksum, 4U);
    return self->at == size;
}

static void work(gr_builder *self) {
    switch (self->phase) {
    case COUNTING:
        if (read_names(self)) {
            plan_range(self);
        }
        break;
    case COLLECTING:
        self->phase = read_names(self) ? SORTING : COLLECTING;
        break;
    case SORTING:
        self->at = 0U;
        self->phase = gr_sort_step(&self->sort, MOVES_A_STEP) ? RANKING : SORTING;
        break;
    case RANKING:
        self->phase = rank_records(self) ? WRITING : RANKING;
        break;
    case WRITING:
        if (write_records(self)) {
            plan_range(self);
        }
        break;
    default:
        self->status = seal(self) ? GR_OK : GR_MORE;
        break;
    }
}

gr_status gr_builder_step(gr_builder *builder, gr_list *list) {
    if ((builder == NULL) || (list == NULL)) {
        return GR_ERROR_ARGUMENT;
    }
    if (builder->status == GR_MORE) {
        work(builder);
    }
    if (builder->writer.full) {
        builder->status = GR_ERROR_MEMORY;
    }
    if (builder->status == GR_OK) {
        const uint32_t size = builder->writer.written;
        *list = (gr_list){builder->writer.end - size, size, builder->names.count, 0U};
    }
    return builder->status;
}
