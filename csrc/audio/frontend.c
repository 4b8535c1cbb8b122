#include "audio/frontend.h"

#include "audio/spectrum.h"

const gr_frontend_tables *gr_frontend_tables_of(const void *image) {
    gr_bytes section = gr_image_section(image, GR_TAG('F', 'R', 'N', 'T'));
    const gr_frontend_tables *tables = gr_bytes_take(&section, sizeof *tables);
    if ((tables == NULL) || (tables->hop < (GR_WINDOW / 4)) || (tables->hop > GR_WINDOW) ||
        (tables->level_bands > GR_BANDS) || (tables->level_decay_q8 < 0)) {
        return NULL;
    }
    for (size_t edge = 0U; edge < sizeof tables->band_edges; edge++) {
        if (tables->band_edges[edge] == 0U) {
            return NULL;
        }
    }
    return tables;
}

void gr_frontend_reset(gr_frontend *frontend) {
    frontend->sample_count = 0U;
    frontend->newest = 0U;
    frontend->pending_spectra = 0U;
    frontend->level_q8 = frontend->tables->level_floor_q8;
    frontend->lead_in = 0U;
    frontend->started = false;
}

static void add_spectrum(gr_frontend *frontend) {
    const gr_frontend_tables *tables = frontend->tables;
    frontend->newest = (frontend->newest + 1U) % GR_PATCH_SPECTRA;
    int16_t *log_mel_q8 = frontend->log_mel_q8[frontend->newest];
    gr_log_mel(frontend, log_mel_q8);
    if (!frontend->started) {
        for (uint32_t back = 1U; back < GR_PATCH_SPECTRA; back++) {
            (void)memcpy(frontend->log_mel_q8[(frontend->newest + back) % GR_PATCH_SPECTRA],
                         log_mel_q8, sizeof frontend->log_mel_q8[0]);
        }
        frontend->started = true;
    }
    int32_t level_q8 = gr_max(frontend->level_q8 - tables->level_decay_q8, tables->level_floor_q8);
    for (size_t band = 0U; band < tables->level_bands; band++) {
        level_q8 = gr_max(level_q8, log_mel_q8[band]);
    }
    frontend->level_q8 = level_q8;
    frontend->pending_spectra++;
}

static void drop_hop(gr_frontend *frontend) {
    const uint32_t hop = frontend->tables->hop;
    frontend->sample_count -= hop;
    /* In pieces that do not overlap, since there is no memmove. */
    for (uint32_t at = 0U; at < frontend->sample_count; at += hop) {
        const size_t count = (size_t)gr_min((int32_t)hop, (int32_t)(frontend->sample_count - at));
        (void)memcpy(&frontend->samples[at], &frontend->samples[at + hop], count * sizeof(int16_t));
    }
}

size_t gr_frontend_feed(gr_frontend *frontend, const int16_t *pcm, size_t count) {
    size_t taken = 0U;
    if ((frontend->sample_count == 0U) && (count > 0U)) {
        frontend->sample_count = frontend->lead_in + 1U;
        for (size_t i = 0U; i < frontend->sample_count; i++) {
            frontend->samples[i] = pcm[0];
        }
    }
    while ((taken < count) && (frontend->pending_spectra < GR_SPECTRA_PER_FRAME)) {
        const size_t room = (GR_WINDOW + 1U) - frontend->sample_count;
        const size_t piece = ((count - taken) < room) ? (count - taken) : room;
        (void)memcpy(&frontend->samples[frontend->sample_count], &pcm[taken], piece * sizeof *pcm);
        frontend->sample_count += (uint32_t)piece;
        taken += piece;
        if (piece == room) {
            add_spectrum(frontend);
            drop_hop(frontend);
        }
    }
    return taken;
}

size_t gr_frontend_wanted(const gr_frontend *frontend) {
    const size_t later_spectra = (GR_SPECTRA_PER_FRAME - 1U) - frontend->pending_spectra;
    const size_t held =
        (frontend->sample_count == 0U) ? (frontend->lead_in + 1U) : frontend->sample_count;
    return ((GR_WINDOW + 1U) - held) + (later_spectra * frontend->tables->hop);
}

void gr_frontend_repeat(gr_frontend *frontend) {
    if (frontend->started) {
        const int16_t *last = frontend->log_mel_q8[frontend->newest];
        frontend->newest = (frontend->newest + 1U) % GR_PATCH_SPECTRA;
        (void)memcpy(frontend->log_mel_q8[frontend->newest], last, sizeof frontend->log_mel_q8[0]);
        frontend->pending_spectra++;
    }
}

bool gr_frontend_take(gr_frontend *frontend, bool at_end, int8_t *patch) {
    if (frontend->pending_spectra < (at_end ? 1U : GR_SPECTRA_PER_FRAME)) {
        return false;
    }
    /* One level for the whole patch keeps the rise at the start of a word intact. */
    const int32_t zero_q8 = frontend->level_q8 - (GR_VALUE_AT_LEVEL * 32);
    for (size_t time = 0U; time < GR_PATCH_SPECTRA; time++) {
        const int16_t *log_mel_q8 =
            frontend->log_mel_q8[(frontend->newest + 1U + time) % GR_PATCH_SPECTRA];
        for (size_t band = 0U; band < GR_BANDS; band++) {
            patch[(band * GR_PATCH_SPECTRA) + time] =
                (int8_t)gr_clamp((log_mel_q8[band] - zero_q8) >> 5, -127, 127);
        }
    }
    frontend->pending_spectra = 0U;
    return true;
}
