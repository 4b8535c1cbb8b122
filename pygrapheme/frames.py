"""An utterance's unit costs, kept to be searched again or aligned without the scorer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pygrapheme.audio import RATE, Pcm
from pygrapheme.lexicon.alphabet import END
from pygrapheme.native import check, ffi, lib
from pygrapheme.stream import Stream

FRAME_SECONDS = 0.03

Frames = NDArray[np.int16]
"""[frame, cost]; frames_bridge.h has the layout."""
Costs = NDArray[np.int32]


def record(stream: Stream, pcm: Pcm) -> Frames:
    room = int(len(pcm) / RATE / FRAME_SECONDS) + 3
    frames = np.empty((room, lib.bridge_frame_size(stream.handle)), np.int16)
    given, out = ffi.from_buffer("int16_t[]", pcm), ffi.from_buffer("int16_t[]", frames)
    return frames[: lib.bridge_record(stream.handle, given, len(pcm), out, room)]


def by_grapheme(frames: Frames) -> tuple[Frames, Frames]:
    """The cost of each grapheme's best unit, and -ln P(grapheme). Column 0 is the blank."""
    return frames[:, -2 * END : -END], frames[:, -END:]


def replay(stream: Stream, frames: Frames) -> Costs:
    """Leaves the results in the stream. Returns, by frame, the cost at which paths were dropped."""
    cutoffs = np.empty(len(frames), np.int32)
    given, out = ffi.from_buffer("int16_t[]", frames), ffi.from_buffer("int32_t[]", cutoffs)
    check(lib.bridge_replay(stream.handle, given, len(frames), out), "the search")
    return cutoffs


@dataclass(frozen=True)
class Alignment:
    labels: bytes
    starts: NDArray[np.int64]
    """The first frame of each label."""
    costs: Costs
    """Of the path so far, by frame."""


def align(stream: Stream, frames: Frames, labels: bytes) -> Alignment | None:
    """The best path through a spoken form; None if it has more graphemes than fit the frames."""
    outputs = np.zeros((2, len(frames)), np.int32)
    said, costs = (ffi.from_buffer("int32_t[]", row) for row in outputs)
    given, closed = ffi.from_buffer("int16_t[]", frames), labels + bytes([END])
    if not lib.bridge_align(stream.handle, given, len(frames), closed, len(closed), said, costs):
        return None
    starts = np.searchsorted(outputs[0], np.arange(len(labels)), side="right")
    return Alignment(labels, starts, outputs[1])
