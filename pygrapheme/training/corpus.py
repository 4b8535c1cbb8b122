"""Training clips, decoded once into a file that is read as needed."""

import hashlib
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from pygrapheme.audio import Pcm
from pygrapheme.errors import GraphemeError
from pygrapheme.lexicon.alphabet import SPACE, Speller
from pygrapheme.manifest import Record, count_records, records_of
from pygrapheme.parallel import in_parallel
from pygrapheme.progress import note, tracked
from pygrapheme.training.clips import Clip, chunks
from pygrapheme.training.recipe import Source
from pygrapheme.training.store import ArrayStore, Stored

LONGEST_SECONDS = 40
_MOST_GRAPHEMES_A_SECOND = 28
_CHUNK = 256
_REMEMBERED_WORDS = 20_000


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def word_splitter(speller: Speller) -> Callable[[str], list[bytes]]:
    """Goes word by word, so that a full stop is not taken for an abbreviation's dot."""

    @lru_cache(_REMEMBERED_WORDS)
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


def _decoded(record: Record) -> Pcm | GraphemeError:
    try:
        return record.audio()
    except GraphemeError as error:
        return error


def _with_audio(source: Source, store: ArrayStore) -> Iterator[tuple[Record, Stored]]:
    for records in chunks(records_of(source.manifest), _CHUNK):
        keys = [f"{r.name} {r.path.stat().st_mtime_ns if r.path.exists() else 0}" for r in records]
        known = {key: store.find(key) for key in keys}
        new = {key: record for key, record in zip(keys, records, strict=True) if not known[key]}
        for key, audio in zip(new, in_parallel(_decoded, [*new.values()]), strict=True):
            if isinstance(audio, GraphemeError):
                note(f"Left out {audio}")
            else:
                known[key] = store.add(key, audio)
        yield from ((r, at) for r, key in zip(records, keys, strict=True) if (at := known[key]))


def load_clips(source: Source, speller: Speller, cache_folder: Path) -> Iterator[Clip]:
    """The source's usable clips. Bad records are named and left out."""
    store = ArrayStore(cache_folder / f"audio-{fingerprint(source.manifest.resolve())}", np.int16)
    words_of, is_usable = word_splitter(speller), False
    what, total = f"Reading {source.manifest.name}", count_records(source.manifest)
    for record, audio in tracked(_with_audio(source, store), what, total):
        clip = Clip(record, source, words_of(record.text) if source.transcribed else [], audio)
        if problem := _problem_with(clip):
            note(f"Left out {record.name}: {problem}")
        else:
            is_usable = is_usable or not clip.is_held_out
            yield clip
    if not is_usable:
        raise GraphemeError(f"{source.manifest}: no usable recordings")
