"""The 39 features of csrc/audio/cepstra.h, in floats, from python_speech_features."""

import struct

import numpy as np
from numpy.typing import NDArray
from python_speech_features import delta, fbank
from scipy.fft import dct

from pygrapheme.audio import RATE, Pcm, Samples
from pygrapheme.training import frontend
from pygrapheme.training.alignment import Features

STATICS = 13
FEATURES = 3 * STATICS
LAG = 4
"""The second derivative needs this many later spectra."""
DEPTH = 16
"""Bands are raised to this many doublings below the level, so that all silence looks alike."""
LEAST_LEVEL = 30
"""In doublings. Higher than the network's, since a mixture takes faint hiss for a fricative."""
FRONTEND_SECTION = frontend.frontend_section()[:-2] + struct.pack("<h", 256 * LEAST_LEVEL)
BASIS = dct(np.eye(frontend.BANDS), norm="ortho", axis=0)[1:STATICS]


def band_powers(pcm: Pcm | Samples) -> Features:
    """For each 10 ms, on the scale of the C front end."""
    size = 2 * frontend.POINTS
    powers, _ = fbank(
        np.diff(pcm.astype(np.float32), prepend=pcm[0]),
        RATE,
        nfilt=frontend.BANDS,
        nfft=size,
        lowfreq=frontend.LOW_HZ,
        highfreq=frontend.HIGH_HZ,
        preemph=0,
        winfunc=np.hanning,
    )
    return np.asarray(powers * size, np.float32)


def _running_level(doublings: Features) -> NDArray[np.float64]:
    bands, decay_q8 = struct.unpack("<2h", FRONTEND_SECTION[-6:-2])
    peaks = doublings[:, :bands].max(axis=1)
    fall = np.arange(len(peaks)) * decay_q8 / 256
    return np.asarray(np.maximum(np.maximum.accumulate(peaks + fall) - fall, LEAST_LEVEL))


def features_of(powers: Features) -> Features:
    """Energy and 12 cepstra in nats, then their first and second derivatives."""
    doublings = np.log2(powers + 1e-3)
    # The core has the level of a patch's newest spectrum, which is a little ahead.
    level = np.pad(_running_level(doublings), (0, LAG + 1), "edge")[LAG + 1 :]
    bands = np.maximum(doublings, level[:, None] - DEPTH) * np.log(2)
    statics = np.column_stack([np.log(np.exp(bands).sum(axis=1)), bands @ BASIS.T])
    speeds = delta(statics, 2)
    statics[:, 0] -= level * np.log(2)
    return np.hstack([statics, speeds, delta(speeds, 2)]).astype(np.float32)
