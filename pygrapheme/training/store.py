"""A disk cache of arrays, so that memory does not grow with the corpus."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pygrapheme.disk_dict import DiskDict


class Stored(NamedTuple):
    """Where an array lies."""

    store: "ArrayStore"
    start: int
    end: int

    @property
    def array(self) -> NDArray[Any]:
        return self.store.between(self.start, self.end)


class ArrayStore:
    """Flat arrays by key, appended to one memory-mapped file. A stopped run loses at most one."""

    def __init__(self, stem: Path, dtype: DTypeLike) -> None:
        stem.parent.mkdir(parents=True, exist_ok=True)
        self._data, self._index = stem.with_suffix(".bin"), stem.with_suffix(".jsonl")
        self._dtype = np.dtype(dtype)
        self._mapped: NDArray[Any] = np.empty(0, dtype)
        self._index.touch()
        with self._index.open(encoding="ascii") as index:
            rows = (json.loads(line) for line in index if line.rstrip().endswith("]"))
            self._spans = DiskDict((key, span) for key, *span in rows)

    def find(self, key: str) -> Stored | None:
        span = self._spans.get(key)
        return Stored(self, *span) if span else None

    def add(self, key: str, array: NDArray[Any]) -> Stored:
        with self._data.open("ab") as data:
            data.write(bytes(-data.tell() % self._dtype.itemsize))
            start = data.tell() // self._dtype.itemsize
            data.write(array.astype(self._dtype).tobytes())
        span = self._spans[key] = (start, start + array.size)
        with self._index.open("a", encoding="ascii") as index:
            index.write("\n" + json.dumps([key, *span]))
        return Stored(self, *span)

    def between(self, start: int, end: int) -> NDArray[Any]:
        if end > len(self._mapped):
            count = self._data.stat().st_size // self._dtype.itemsize
            self._mapped = np.asarray(np.memmap(self._data, self._dtype, "r", shape=count))
        return self._mapped[start:end]
