"""Float and exhaustive twins of the C stages, to check them against."""

import numpy as np
import python_speech_features
import scipy.special
import torch

from pygrapheme.lexicon.alphabet import SPACE
from pygrapheme.native import ffi, lib
from pygrapheme.training import frontend
from pygrapheme.training.export import unit_biases
from pygrapheme.training.network import PATCH_SCALE


def log_mel(pcm):
    """log2 of each band's power, for each whole window."""
    signal = np.diff(pcm.astype(float), prepend=pcm[0])
    signal = signal[: len(signal) - (len(signal) - frontend.WINDOW) % frontend.HOP]
    powers, _ = python_speech_features.fbank(
        signal,
        nfilt=frontend.BANDS,
        lowfreq=frontend.LOW_HZ,
        highfreq=frontend.HIGH_HZ,
        preemph=0,
        winfunc=np.hanning,
    )
    return np.log2(powers * 512)


def patches(pcm):
    spectra, levels = log_mel(pcm), [14.0]
    for spectrum in spectra:
        levels.append(max(levels[-1] - 5 / 256, 14, spectrum[:28].max()))
    padded = np.concatenate([np.repeat(spectra[:1], 7, axis=0), spectra])
    ends = [min(end, len(spectra)) for end in range(3, len(spectra) + 3, 3)]
    values = [(padded[end - 1 : end + 7] - levels[end]).T.ravel() for end in ends]
    return (8 * np.array(values) + 63.5).clip(-127, 127)


def float_outputs(network, patches):
    with torch.no_grad():
        outputs = network(torch.tensor(patches, dtype=torch.float32)[None] * PATCH_SCALE)
    return outputs.units[0].double().numpy(), outputs.speech[0].numpy()


def unit_costs(logits, tying, counts, scoring):
    units = scipy.special.log_softmax(logits, axis=1)
    graphemes = np.log(np.exp(units) @ np.equal.outer(tying.graphemes, tying.graphemes) + 1e-300)
    costs = -scoring.grapheme_weight * graphemes - scoring.context_weight * (units - graphemes)
    return costs + unit_biases(tying, counts, scoring)


class ExhaustiveSearch:
    """The best alignment of every spoken form, with no tree and no pruning."""

    def __init__(self, forms, tying):
        units = [tying.units_of(form.split(bytes([SPACE]))) for form in forms]
        self.groups = []
        for length in set(map(len, units)):
            rows = [row for row, form in enumerate(units) if len(form) == length]
            matrix = np.array([units[row] for row in rows]).T
            repeats = np.diff(tying.graphemes[matrix], axis=0) == 0
            self.groups.append((rows, matrix, np.where(repeats, np.inf, 0)))
        self.count = len(forms)

    def __call__(self, costs):
        totals = np.empty(self.count)
        for rows, matrix, no_direct_step in self.groups:
            in_unit = np.full(matrix.shape, np.inf)
            in_blank = np.full((len(matrix) + 1, len(rows)), np.inf)
            in_blank[0] = 0
            for frame in costs:
                entering = np.minimum(in_unit, in_blank[:-1])
                entering[1:] = np.minimum(entering[1:], in_unit[:-1] + no_direct_step)
                in_blank[1:] = np.minimum(in_blank[1:], in_unit)
                in_blank += frame[0]
                in_unit = entering + frame[matrix]
            totals[rows] = np.minimum(in_unit[-1], in_blank[-1])
        return totals


def core_outputs(stream, patches, rows=384):
    logits, speech = np.zeros((len(patches), rows), np.int16), np.zeros(len(patches), np.int32)
    given = ffi.from_buffer("int8_t[]", patches)
    outputs = ffi.from_buffer("int16_t[]", logits), ffi.from_buffer("int32_t[]", speech)
    lib.bridge_logits(stream.handle, given, len(patches), *outputs)
    return logits, speech


def core_search(stream, logits, units=384):
    """The core's unit costs for these logits, and its results."""
    costs = np.zeros((len(logits), units), np.int16)
    given, out = ffi.from_buffer("int16_t[]", logits), ffi.from_buffer("int16_t[]", costs)
    assert lib.bridge_search(stream.handle, given, len(logits), out) == lib.GR_OK
    return costs, stream.partial().results
