"""Training clips, and a list of them that is kept on disk."""

import marshal
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pygrapheme.audio import RATE, Pcm
from pygrapheme.manifest import Record
from pygrapheme.training.recipe import Source
from pygrapheme.training.store import ArrayStore, Stored

T = TypeVar("T")


@dataclass(slots=True)
class Clip:
    record: Record
    source: Source
    words: list[bytes]
    """The labels of each word; none for untranscribed speech."""
    audio: Stored
    alignment: Stored | None = None
    """The position in its state chain at each 10 ms. An altered copy shares its original's."""
    teacher: Stored | None = None
    word_spans: NDArray[np.int64] | None = None
    """The first and last sample of each word, once aligned."""

    @property
    def pcm(self) -> Pcm:
        return self.audio.array

    @property
    def seconds(self) -> float:
        return (self.audio.end - self.audio.start) / RATE

    @property
    def is_held_out(self) -> bool:
        return any(fnmatch(self.record.speaker, pattern) for pattern in self.source.skip_speakers)

    @property
    def is_real_original(self) -> bool:
        return not self.source.synthetic and self.record.original is None


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def _mapped(file: IO[bytes], dtype: DTypeLike) -> NDArray[Any]:
    file.flush()
    return np.asarray(np.memmap(file, dtype, "r")) if file.tell() else np.empty(0, dtype)


def array_on_disk(numbers: Iterable[float], dtype: DTypeLike, folder: Path) -> NDArray[Any]:
    with TemporaryFile(dir=folder) as file:
        for chunk in chunks(numbers, 256):
            file.write(np.array(chunk, dtype).tobytes())
        return _mapped(file, dtype)


class Clips:
    """Lies in nameless files in `folder`. Each clip that it gives out is a new copy."""

    def __init__(self, clips: Iterable[Clip], folder: Path) -> None:
        self.folder, self.seconds = folder, 0.0
        self._shared: list[Source | ArrayStore] = []
        with TemporaryFile(dir=folder) as file:

            def ends() -> Iterator[int]:
                yield 0
                for clip in clips:
                    self.seconds += clip.seconds
                    file.write(marshal.dumps(self._flattened(clip)))
                    yield file.tell()

            self._ends = array_on_disk(ends(), np.int64, folder)
            self._rows = _mapped(file, np.uint8)

    def _number_of(self, thing: Source | ArrayStore) -> int:
        for number, known in enumerate(self._shared):
            if known is thing:
                return number
        self._shared.append(thing)
        return len(self._shared) - 1

    def _flattened(self, clip: Clip) -> tuple[Any, ...]:
        record, arrays = clip.record, (clip.audio, clip.alignment, clip.teacher)
        return (
            (
                str(record.path),
                record.text,
                record.speaker,
                str(record.original or ""),
                record.span,
            ),
            self._number_of(clip.source),
            clip.words,
            [at and (self._number_of(at.store), at.start, at.end) for at in arrays],
            None if clip.word_spans is None else clip.word_spans.tolist(),
        )

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> Clip:
        row = self._rows[self._ends[index] : self._ends[index + 1]].tobytes()
        (path, text, speaker, original, span), source, words, arrays, spans = marshal.loads(row)
        shared: list[Any] = self._shared
        audio, alignment, teacher = (at and Stored(shared[at[0]], *at[1:]) for at in arrays)
        record = Record(Path(path), text, speaker, Path(original) if original else None, span)
        word_spans = None if spans is None else np.array(spans)
        return Clip(record, shared[source], words, audio, alignment, teacher, word_spans)

    def __iter__(self) -> Iterator[Clip]:
        return map(self.__getitem__, range(len(self)))

    def where(self, wanted: Callable[[Clip], object]) -> "Clips":
        return Clips(filter(wanted, self), self.folder)

    def sample(self, count: int) -> list[Clip]:
        """The same ones each time."""
        return [self[at] for at in random.Random(0).sample(range(len(self)), min(count, len(self)))]
