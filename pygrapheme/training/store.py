"""A disk cache of arrays, so that memory does not grow with the corpus."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class ArrayStore:
    """Flat arrays by key, appended to one memory-mapped file. A stopped run loses at most one."""

    def __init__(self, stem: Path, dtype: DTypeLike) -> None:
        stem.parent.mkdir(parents=True, exist_ok=True)
        self._data, self._index = stem.with_suffix(".bin"), stem.with_suffix(".jsonl")
        self._dtype = np.dtype(dtype)
        self._mapped: NDArray[Any] = np.empty(0, dtype)
        self._index.touch()
        lines = self._index.read_text("ascii").splitlines()
        self._spans = {
            key: (start, end)
            for key, start, end in (json.loads(line) for line in lines if line.endswith("]"))
        }

    def __contains__(self, key: str) -> bool:
        return key in self._spans

    def add(self, key: str, array: NDArray[Any]) -> None:
        with self._data.open("ab") as data:
            data.write(bytes(-data.tell() % self._dtype.itemsize))
            start = data.tell() // self._dtype.itemsize
            data.write(array.astype(self._dtype).tobytes())
        self._spans[key] = (start, start + array.size)
        with self._index.open("a", encoding="ascii") as index:
            index.write("\n" + json.dumps([key, *self._spans[key]]))

    def __getitem__(self, key: str) -> NDArray[Any]:
        start, end = self._spans[key]
        if end > len(self._mapped):
            count = self._data.stat().st_size // self._dtype.itemsize
            self._mapped = np.asarray(np.memmap(self._data, self._dtype, "r", shape=count))
        return self._mapped[start:end]
