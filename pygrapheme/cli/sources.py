"""Where live audio comes from."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from soundfile import SoundFile

from pygrapheme.errors import GraphemeError

Chunks = Iterator[NDArray[Any]]

CHUNKS_A_SECOND = 10
_FILE_MAGICS = b"RIFF", b"RF64", b"fLaC", b"OggS", b"FORM", b"ID3\x03", b"ID3\x04"


def from_stdin(rate: int) -> Chunks:
    size = rate // CHUNKS_A_SECOND * 2
    data = sys.stdin.buffer.read(size)
    if data.startswith(_FILE_MAGICS):
        raise GraphemeError(
            "stdin holds an audio file, and not raw 16-bit PCM; give the file's name, or /dev/stdin"
        )
    while data:
        yield np.frombuffer(data, "<i2", len(data) // 2)
        data = sys.stdin.buffer.read(size)


def from_file(file: SoundFile) -> Chunks:
    """It may be a pipe, whose length is not known."""
    while len(chunk := file.read(file.samplerate // CHUNKS_A_SECOND, "float32")):
        yield chunk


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
