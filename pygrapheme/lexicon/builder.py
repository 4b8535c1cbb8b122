"""Hands a table to the C builder, and adds its ids and groups to the image."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pygrapheme.columns import Numbers, joined, narrow, pieces
from pygrapheme.errors import GraphemeError
from pygrapheme.image import LIST_MAGIC, pack, sections_of
from pygrapheme.lexicon.table import Table
from pygrapheme.model import Model
from pygrapheme.native import check, ffi, lib, status_text

_STEPS_BETWEEN_INTERRUPTS = 2000
_NUMERIC_ID = re.compile(r"0|[1-9][0-9]{0,9}")


@dataclass(frozen=True)
class LeftOut:
    """A name that could not be compiled."""

    place: str
    text: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: left out {self.text[:60]!r}: {self.reason}"


def _weights(table: Table) -> Numbers:
    """Scaled to 32 bits. A missing weight or 0 counts as the least of the others."""
    if not table.weights:
        return np.zeros(len(table.texts), np.uint32)
    weights = np.array([weight or 0 for weight in table.weights], np.float64)
    for row in np.flatnonzero(~np.isfinite(weights) | (weights < 0))[:1]:
        raise GraphemeError(f"{table.place_of(row)}: a weight must be a number of 0 or more")
    weights = np.maximum(weights, weights[weights > 0].min() if weights.any() else 1)
    return np.asarray(weights / weights.max() * 2**31, np.uint32)


def entries_of(handle: Any) -> Numbers:
    """The handle, row and cost of every spoken form in a list, in tree order."""
    entries = np.empty((lib.bridge_entries(handle, ffi.NULL, 0), 3), np.uint32)
    lib.bridge_entries(handle, ffi.from_buffer("uint32_t[]", entries), len(entries))
    return entries


def id_sections(ids: Sequence[str]) -> dict[str, bytes]:
    if not any(ids):
        return {}
    if all(_NUMERIC_ID.fullmatch(id) for id in ids):
        numbers = np.array(ids, np.int64)
        if numbers.max() < 2**32:
            return {"IDNO": narrow(numbers)}
    return {"IDTX": pieces(*joined(ids))}


def _group_sections(groups: Sequence[str], handle: Any) -> dict[str, bytes]:
    names = sorted(set(groups) - {""})
    if not names:
        return {}
    numbers = {name: number for number, name in enumerate([*names, ""])}
    of_row = np.array([numbers[group] for group in groups])
    entries = entries_of(handle)
    of_entry = of_row[entries[:, 1]]
    counts = np.bincount(of_entry, minlength=len(names))[: len(names)]
    masks = entries[np.argsort(of_entry, kind="stable")[: counts.sum()], 0].astype("<u4")
    return {
        "GNAM": pieces(*joined(names)),
        "GROW": narrow(of_row),
        "GMSK": pieces(masks.tobytes(), 4 * np.cumsum([0, *counts])),
    }


def build_image(table: Table, model: Model) -> tuple[bytes, list[LeftOut]]:
    count = len(table.texts)
    if "RULE" not in sections_of(model.image):
        raise GraphemeError(f"{table.source}: the model has no spelling rules to compile it with")
    if count > lib.GR_MAX_NAMES:
        raise GraphemeError(f"{table.source}: a list holds {lib.GR_MAX_NAMES:,} names at most")
    texts, text_starts = joined(table.texts)
    spoken, spoken_starts = joined(table.spoken)
    statuses = np.zeros(count, np.uint8)
    kept = [
        [ffi.from_buffer(texts), ffi.from_buffer("uint32_t[]", text_starts)],
        [
            ffi.from_buffer(spoken),
            ffi.from_buffer("uint32_t[]", spoken_starts) if spoken else ffi.NULL,
        ],
        ffi.from_buffer("uint32_t[]", _weights(table)),
        ffi.from_buffer("uint8_t[]", statuses),
    ]
    source = ffi.new("bridge_table *", [count, *kept])
    builder, built = ffi.new("gr_builder **"), ffi.new("gr_list *")
    # Pages that are never touched cost nothing, so the buffer can be generous.
    size, status = 2**20 + 12 * (len(texts) + len(spoken) + 8 * count), lib.GR_ERROR_MEMORY
    while status == lib.GR_ERROR_MEMORY and size < 2**33:
        buffer = ffi.from_buffer(np.empty(min(size, 2**31), np.uint8))
        check(lib.bridge_builder_init(builder, buffer, len(buffer), model.handle, source), "model")
        status, size = lib.GR_MORE, 4 * size
        while status == lib.GR_MORE:
            status = lib.bridge_builder_run(builder[0], _STEPS_BETWEEN_INTERRUPTS, built)
    check(status, table.source)

    left_out = [
        LeftOut(table.place_of(row), table.texts[row], status_text(statuses[row]))
        for row in np.flatnonzero(statuses).tolist()
    ]
    if len(left_out) == count:
        cause = f"; {left_out[0]}" if left_out else ""
        raise GraphemeError(f"{table.source}: there are no names to listen for{cause}")
    image = bytes(ffi.buffer(built.image, built.size))
    extras = id_sections(table.ids) | _group_sections(table.groups, built)
    return pack(LIST_MAGIC, {**sections_of(image), **extras}) if extras else image, left_out
