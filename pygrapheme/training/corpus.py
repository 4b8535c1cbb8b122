"""Training clips, decoded once into a file that is read as needed."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pygrapheme.audio import RATE, Pcm
from pygrapheme.errors import GraphemeError
from pygrapheme.lexicon.alphabet import SPACE, Speller
from pygrapheme.manifest import Record, read_manifest
from pygrapheme.parallel import in_parallel
from pygrapheme.progress import note, tracked
from pygrapheme.training.recipe import Source
from pygrapheme.training.store import ArrayStore

LONGEST_SECONDS = 40
_MOST_GRAPHEMES_A_SECOND = 28
_CHUNK = 256


@dataclass(slots=True)
class Clip:
    record: Record
    source: Source
    pcm: Pcm
    words: list[bytes]
    """The labels of each word; none for untranscribed speech."""
    word_spans: NDArray[np.int64] | None = None
    """The first and last sample of each word, once aligned."""
    teacher: NDArray[np.float16] | None = None

    @property
    def seconds(self) -> float:
        return len(self.pcm) / RATE

    @property
    def is_held_out(self) -> bool:
        return any(fnmatch(self.record.speaker, pattern) for pattern in self.source.skip_speakers)

    @property
    def is_real_original(self) -> bool:
        return not self.source.synthetic and self.record.original is None


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def word_splitter(speller: Speller) -> Callable[[str], list[bytes]]:
    """Goes word by word, so that a full stop is not taken for an abbreviation's dot."""

    @cache
    def said(word: str) -> list[bytes]:
        return [part for form in speller.forms(word)[:1] for part in form.split(bytes([SPACE]))]

    return lambda text: [
        part for word in re.findall(r"[\w'’\u0300-\u036f]+", text.lower()) for part in said(word)
    ]


def _problem_with(clip: Clip) -> str | None:
    if not 0.1 <= clip.seconds <= LONGEST_SECONDS:
        return f"its {clip.seconds:.2f} s are outside 0.1 to {LONGEST_SECONDS} s"
    if clip.source.transcribed and not clip.words:
        return "its text has nothing speakable"
    if sum(map(len, clip.words)) > _MOST_GRAPHEMES_A_SECOND * clip.seconds:
        return "its text is too long for its audio"
    return None


def load_clips(source: Source, speller: Speller, cache_folder: Path) -> list[Clip]:
    """The source's usable clips. Bad records are named and left out."""
    store = ArrayStore(cache_folder / f"audio-{fingerprint(source.manifest.resolve())}", np.int16)
    words_of = word_splitter(speller)
    records = read_manifest(source.manifest)

    def decoded(record: Record) -> tuple[Record, str, Pcm | GraphemeError | None]:
        key = f"{record.name} {record.path.stat().st_mtime_ns if record.path.exists() else 0}"
        try:
            return record, key, None if key in store else record.audio()
        except GraphemeError as error:
            return record, key, error

    chunks = (records[start : start + _CHUNK] for start in range(0, len(records), _CHUNK))
    results = chain.from_iterable(in_parallel(decoded, chunk) for chunk in chunks)
    keys = {}
    for record, key, audio in tracked(results, f"Reading {source.manifest.name}", len(records)):
        if isinstance(audio, GraphemeError):
            note(f"Left out {audio}")
            continue
        if audio is not None:
            store.add(key, audio)
        keys[record] = key
    clips = []
    for record, key in keys.items():
        clip = Clip(record, source, store[key], words_of(record.text) if source.transcribed else [])
        if problem := _problem_with(clip):
            note(f"Left out {record.name}: {problem}")
        else:
            clips.append(clip)
    if all(clip.is_held_out for clip in clips):
        raise GraphemeError(f"{source.manifest}: no usable recordings")
    return clips
