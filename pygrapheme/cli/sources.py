"""Where live audio comes from."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pygrapheme.errors import GraphemeError

Chunks = Iterator[NDArray[Any]]

CHUNKS_A_SECOND = 10


def from_stdin(rate: int) -> Chunks:
    while data := sys.stdin.buffer.read(rate // CHUNKS_A_SECOND * 2):
        yield np.frombuffer(data, "<i2", len(data) // 2)


def from_microphone(rate: int, report_dropped: Callable[[float], object]) -> Chunks:
    try:
        import sounddevice
    except OSError as error:
        raise GraphemeError(f"no microphone: {error}") from error
    try:
        with sounddevice.InputStream(rate, channels=1, dtype="int16") as microphone:
            while True:
                chunk, overflowed = microphone.read(rate // CHUNKS_A_SECOND)
                if overflowed:
                    report_dropped(1 / CHUNKS_A_SECOND)
                yield chunk[:, 0]
    except sounddevice.PortAudioError as error:
        raise GraphemeError(f"no microphone: {error}") from error
