"""Texts and numbers as images hold them (docs/formats.md)."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.uint32]


def joined(texts: Iterable[str]) -> tuple[bytes, Numbers]:
    encoded = [text.encode(errors="replace") for text in texts]
    return b"".join(encoded), np.cumsum([0, *map(len, encoded)]).astype("<u4")


def pieces(data: bytes, starts: NDArray[Any]) -> bytes:
    return np.concatenate([[len(starts) - 1], starts]).astype("<u4").tobytes() + data


def width_of(largest: int) -> int:
    return ((largest | 1).bit_length() + 7) // 8


def narrow(numbers: NDArray[Any], largest: int | None = None) -> bytes:
    """Each in as many bytes as the largest takes."""
    width = width_of(int(numbers.max(initial=0)) if largest is None else largest)
    return numbers.astype("<u4").view("u1").reshape(-1, 4)[:, :width].tobytes()
