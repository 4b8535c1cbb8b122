"""Turns a table, or a compiled list, into a directory image (docs/formats.md)."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pygrapheme.columns import joined, narrow, pieces
from pygrapheme.errors import GraphemeError
from pygrapheme.image import Image, pack, sections_of
from pygrapheme.lexicon.builder import LeftOut, build_image, entries_of, id_sections
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.lexicon.reader import HEADINGS, plain_heading
from pygrapheme.lexicon.table import Table
from pygrapheme.model import Model
from pygrapheme.native import check, ffi, lib

MAGIC = b"GRDR"

_FIELD_ROLES = ("name", "first", "group")


@dataclass(frozen=True)
class _Field:
    heading: str
    image: Image
    values: NDArray[Any]
    """By row. An empty cell has the number after the last value."""
    count: int
    lists_rows: bool = False


def _entries(image: Image) -> NDArray[np.uint32]:
    handle, memory = ffi.new("gr_list *"), ffi.from_buffer(image)
    check(lib.gr_list_open(handle, memory, len(image)), "a field")
    return entries_of(handle)


def _numbered(cells: Sequence[str]) -> tuple[list[str], NDArray[Any]]:
    """The distinct cells that are not empty, and each cell's number."""
    distinct = [cell for cell in dict.fromkeys(cells) if cell]
    numbers = {cell: number for number, cell in enumerate([*distinct, ""])}
    return distinct, np.fromiter(map(numbers.__getitem__, cells), np.int64, len(cells))


def _field(
    heading: str, cells: Sequence[str], table: Table, model: Model
) -> tuple[_Field, list[LeftOut]]:
    texts, values = _numbered(cells)
    if not texts:
        raise GraphemeError(f"{table.source}: the column {heading!r} is empty")
    spoken: list[dict[str, None]] = []
    if any(table.spoken) and cells == table.texts:
        spoken = [{} for _ in range(len(texts) + 1)]
        for value, forms in zip(values.tolist(), table.spoken, strict=True):
            spoken[value][forms] = None
    first_rows = np.unique(values, return_index=True)[1][: len(texts)]
    lines = np.asarray(table.lines)[first_rows].tolist() if table.lines else ()
    forms_of = ["|".join(filter(None, forms)) for forms in spoken[:-1]]
    image, left_out = build_image(Table(table.source, texts, lines, spoken=forms_of), model)
    return _Field(heading, image, values, len(texts)), left_out


def _least_costs(entries: NDArray[np.uint32], count: int) -> NDArray[np.uint8]:
    costs = np.full(count, 255, np.uint8)
    np.minimum.at(costs, entries[:, 1], entries[:, 2].astype(np.uint8))
    return costs


def _priors(table: Table, model: Model) -> NDArray[np.uint8]:
    """The list builder turns weights into priors, so it gets a list of stand-ins."""
    count = len(table.texts)
    if not table.weights:
        return np.zeros(count, np.uint8)
    stand_ins = Table(table.source, ["1"] * count, table.lines, weights=table.weights)
    costs = _least_costs(_entries(build_image(stand_ins, model)[0]), count)
    return np.asarray(costs - costs.min(), np.uint8)


def _column(numbers: NDArray[Any]) -> bytes:
    data = narrow(numbers)
    return struct.pack("<I", len(data) // max(len(numbers), 1)) + data


def _index(values: NDArray[Any], items: NDArray[Any], count: int) -> tuple[bytes, bytes]:
    starts = np.concatenate([[0], np.cumsum(np.bincount(values, minlength=count)[:count])])
    return _column(starts), _column(items[np.argsort(values, kind="stable")[: starts[-1]]])


def _packed(
    fields: Sequence[_Field], priors: NDArray[np.uint8], ids: Mapping[str, bytes | memoryview]
) -> bytes:
    flags = sum(field.lists_rows << number for number, field in enumerate(fields))
    sections = {
        "DIRS": struct.pack("<III", len(priors), len(fields), flags),
        "HEAD": pieces(*joined(field.heading for field in fields)),
        "PRIO": priors.tobytes(),
        **ids,
    }
    for n, field in enumerate(fields):
        handles, listed = _entries(field.image)[:, :2].T
        said = field.values[listed] if field.lists_rows else listed
        rows = np.arange(len(priors))
        sections[f"LST{n}"] = bytes(field.image)
        sections[f"VAL{n}"] = _column(field.values)
        sections[f"RBG{n}"], sections[f"ROW{n}"] = _index(field.values, rows, field.count)
        sections[f"HBG{n}"], sections[f"HND{n}"] = _index(said, handles, field.count)
    return pack(MAGIC, sections)


def _chosen(table: Table, wanted: Sequence[str] | None) -> dict[str, Sequence[str]]:
    cells = table.cells or {"name": table.texts, "group": table.groups}
    by_plain = {plain_heading(heading): heading for heading in reversed(list(cells))}
    if wanted is None:
        usual = {heading for role in _FIELD_ROLES for heading in HEADINGS[role].split()}
        return {
            heading: column
            for heading, column in cells.items()
            if any(column)
            and (plain_heading(heading) in usual or column in (table.texts, table.groups))
        }
    for heading in wanted:
        if plain_heading(heading) not in by_plain:
            raise GraphemeError(f"{table.source}: no column is headed {heading!r}")
    return {(found := by_plain[plain_heading(heading)]): cells[found] for heading in wanted}


def compile_table(
    table: Table, fields: Sequence[str] | None, model: Model
) -> tuple[bytes, list[LeftOut]]:
    """Without `fields`, they are the columns whose headings stand for a name or a group."""
    chosen = _chosen(table, fields)
    if not chosen:
        raise GraphemeError(f"{table.source}: there are no names to listen for")
    if len(chosen) > lib.GR_MAX_FIELDS or len(table.texts) > lib.GR_MAX_NAMES:
        raise GraphemeError(
            f"{table.source}: a directory holds {lib.GR_MAX_FIELDS} fields and"
            f" {lib.GR_MAX_NAMES:,} rows at most"
        )
    built = [_field(heading, cells, table, model) for heading, cells in chosen.items()]
    image = _packed([field for field, _ in built], _priors(table, model), id_sections(table.ids))
    return image, [cell for _, left_out in built for cell in left_out]


def compile_list(names: NameList, model: Model) -> tuple[bytes, list[LeftOut]]:
    """The list itself is the first field, with its spoken forms. Its groups are a second."""
    entries, count = entries_of(names.handle), len(names)
    if not len(entries) or count > len(names.image) * 64:
        check(lib.GR_ERROR_DAMAGED, names.source)
    texts = [""] * count
    rows, firsts = np.unique(entries[:, 1], return_index=True)
    for row, handle in zip(rows.tolist(), entries[firsts, 0].tolist(), strict=True):
        texts[row] = names.name_at(handle)
    distinct, values = _numbered(texts)
    fields = [_Field("name", names.image, values, len(distinct), True)]
    left_out: list[LeftOut] = []
    if names.handle.group_count:
        groups = [names.group_of(row) or "" for row in range(count)]
        field, left_out = _field("group", groups, Table(names.source, texts), model)
        fields.append(field)
    ids = {tag: data for tag, data in sections_of(names.image).items() if tag.startswith("ID")}
    return _packed(fields, _least_costs(entries, count), ids), left_out
