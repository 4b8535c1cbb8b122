"""Why an utterance came out as it did."""

from dataclasses import dataclass

import numpy as np

from pygrapheme.audio import RATE, Pcm
from pygrapheme.costs import NAT
from pygrapheme.errors import GraphemeError
from pygrapheme.frames import FRAME_SECONDS, Alignment, Frames, align, record, replay
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lexicon.builder import entries_of
from pygrapheme.native import ffi, lib
from pygrapheme.recognizer import Recognizer
from pygrapheme.results import Recognition
from pygrapheme.stream import Endpointing, Stream
from pygrapheme.text import plain

_STRETCH_FRAMES = 4


@dataclass(frozen=True)
class Explanation:
    recognition: Recognition
    speech: tuple[float, float] | None
    """Where the endpointer puts the first utterance, in seconds."""
    frames: Frames
    paths: dict[str, Alignment]
    """Of the best names, and of the expected one if it fits the audio."""
    expected: str | None
    verdict: str | None
    """Where the expected name lost."""


def _best_path(stream: Stream, frames: Frames, forms: list[bytes]) -> Alignment | None:
    paths = (align(stream, frames, form) for form in forms)
    return min(filter(None, paths), key=lambda path: path.costs[-1], default=None)


def _listed_forms(recognizer: Recognizer, name: str) -> list[bytes]:
    """From the list, since it may have spoken forms of its own."""
    wanted, forms = plain(name), []
    for names in recognizer.lists:
        handles = entries_of(names.handle)[:, 0].tolist()
        forms += [names.labels_at(h) for h in handles if plain(names.name_at(h)) == wanted]
    return forms


def _where_it_lost(own: Alignment, winner: Alignment, speller: Speller) -> str:
    behind = np.pad(own.costs - winner.costs, (_STRETCH_FRAMES, 0))
    losses = behind[_STRETCH_FRAMES:] - behind[:-_STRETCH_FRAMES]
    if behind[-1] <= 0:
        return "It fits the audio no worse than the first name."
    last = int(losses.argmax())
    first = max(last + 1 - _STRETCH_FRAMES, 0)
    start, end = np.searchsorted(own.starts, [first, last + 1])
    start = min(start, max(end - 1, 0))
    where = f"{first * FRAME_SECONDS:.2f} to {(last + 1) * FRAME_SECONDS:.2f} s"
    return (
        f"It fits {behind[-1] / NAT:.1f} nats worse than the first name, and loses most from"
        f" {where}, at {speller.written(own.labels[start : max(end, start + 1)]).strip()!r}."
    )


def explain(
    recognizer: Recognizer, pcm: Pcm, n: int = 3, expected: str | None = None
) -> Explanation:
    listener = recognizer.stream(endpointing=Endpointing(wait=0))
    listener.feed(np.pad(pcm, (0, RATE)))
    heard = listener.finish()
    speech = None if heard.start is None or heard.end is None else (heard.start, heard.end)

    stream = recognizer.stream(n=lib.GR_MAX_RESULTS)
    frames = record(stream, pcm)
    cutoffs = replay(stream, frames)
    recognition = stream.partial()
    found = ffi.new("gr_result[]", lib.GR_MAX_RESULTS)
    paths: dict[str, Alignment] = {}
    for entry in found[0 : lib.gr_results(stream.handle, found, len(found))]:
        names = recognizer.lists[entry.list]
        if len(paths) < n and (path := align(stream, frames, names.labels_at(entry.handle))):
            paths.setdefault(names.name_at(entry.handle), path)
    if expected is None:
        return Explanation(recognition, speech, frames, paths, None, None)

    speller = Speller(recognizer.model.image)
    listed = _listed_forms(recognizer, expected)
    if not (forms := listed or speller.forms(expected)):
        raise GraphemeError(f"there is nothing speakable in the expected name {expected!r}")
    own = _best_path(stream, frames, forms)
    ranking = [result.name for result in recognition.results]
    rank = next((i for i, name in enumerate(ranking, 1) if plain(name) == plain(expected)), None)
    if rank:
        expected = ranking[rank - 1]
        verdict = f"{expected} is number {rank}."
    elif not listed:
        verdict = f"{expected} is not on the list."
    elif own and (dropped := own.costs >= cutoffs).any():
        verdict = f"{expected} was out of the beam by {dropped.argmax() * FRAME_SECONDS:.2f} s."
    else:
        verdict = f"{expected} is not among the results."
    if own is None:
        verdict += " It has more graphemes than fit the audio."
    elif paths:
        if rank != 1:
            verdict += " " + _where_it_lost(own, next(iter(paths.values())), speller)
        paths[expected] = own
    return Explanation(recognition, speech, frames, paths, expected, verdict)
