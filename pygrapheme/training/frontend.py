"""The tables of the C front end (csrc/audio/frontend.h), which also makes the training features."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pygrapheme.audio import RATE, Pcm
from pygrapheme.native import ffi, lib

WINDOW = 400
HOP = 160
POINTS = 256
BANDS = 38
LOW_HZ, HIGH_HZ = 64, 7600
SPECTRA_PER_FRAME = 3
PATCH_SPECTRA = 8
PATCH_SIZE = BANDS * PATCH_SPECTRA

_LEVEL_BANDS = 28  # below 4 kHz, so that telephone audio gets the same level
_LEVEL_DECAY_Q8 = 5  # 6 dB a second
_LEVEL_FLOOR_Q8 = 14 * 256  # keeps the last bits of digital silence from looking loud

Hertz = NDArray[np.float64]


def _q31(values: NDArray[np.float64]) -> bytes:
    return np.rint(values * 2**31).clip(-(2**31), 2**31 - 1).astype("<i4").tobytes()


def frontend_section(hop: int = HOP, warp: Callable[[Hertz], Hertz] = lambda hz: hz) -> bytes:
    """Training changes `hop` for tempo and `warp` for the length of the vocal tract."""
    stages = [
        wave(2 * np.pi * multiple * np.arange(count) / (4 * count))
        for count in (64, 16, 4)
        for multiple in (1, 2, 3)
        for wave in (np.cos, np.sin)
    ]
    split = np.pi * np.arange(POINTS // 2) / POINTS
    mels = np.linspace(np.log1p(LOW_HZ / 700), np.log1p(HIGH_HZ / 700), BANDS + 2)
    edges = np.floor((2 * POINTS + 1) * warp(700 * np.expm1(mels)) / RATE)
    steps = np.arange(BANDS + 2)  # each band keeps at least one bin
    edges = np.maximum.accumulate((edges - steps).clip(1, POINTS - BANDS - 2)) + steps
    rising = np.interp(np.arange(POINTS), edges, steps) % 1
    reversal = np.arange(POINTS).reshape(4, 4, 4, 4).transpose().ravel()
    settings = [hop, _LEVEL_BANDS, _LEVEL_DECAY_Q8, _LEVEL_FLOOR_Q8]
    return b"".join(
        [
            _q31(np.concatenate([*stages, np.cos(split), np.sin(split)])),
            np.rint(np.hanning(WINDOW) * 2**14).astype("<i2").tobytes(),
            np.rint(rising * 2**12).astype("<u2").tobytes(),
            np.concatenate([reversal, edges]).astype("u1").tobytes(),
            np.array(settings, "<i2").tobytes(),
        ]
    )


def patches_of(image: bytes, pcm: Pcm) -> NDArray[np.int8]:
    """The network's input for each frame, from an image with a FRNT section."""
    patches = np.empty((len(pcm) // (SPECTRA_PER_FRAME * WINDOW // 4) + 1, PATCH_SIZE), np.int8)
    samples, out = ffi.from_buffer("int16_t[]", pcm), ffi.from_buffer("int8_t[]", patches)
    return patches[: lib.bridge_patches(image, samples, len(pcm), out, len(patches))]
