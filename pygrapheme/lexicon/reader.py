"""Reads a list as people save it: one name a line, a table, or a vCard phonebook."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pygrapheme.errors import GraphemeError
from pygrapheme.files import read_text
from pygrapheme.lexicon.table import Table
from pygrapheme.lexicon.weights import parse_weights
from pygrapheme.text import composed

# For each role, the headings that mean it, the strongest first. A column serves one role, so
# "Ort" is the name in a list of towns, and the group in a list of streets.
HEADINGS = {
    "name": "name names street straße strasse straßenname nachname lastname surname contact"
    " kontakt station sender city town place ort ortsname stadt gemeinde gemeindename",
    "first": "vorname firstname givenname",
    "id": "id key schlüssel ags",
    "weight": "weight gewicht population einwohner einwohnerzahl bevölkerung frequency häufigkeit",
    "group": "group gruppe city town ort stadt gemeinde state bundesland land",
    "spoken": "spoken spokenform spokenforms gesprochen aussprache alias",
}
_DELIMITERS = "\t;,|"
_TOTALS = ("total", "sum", "summe", "gesamt", "insgesamt", "gesamtergebnis")
# A cell that starts with a quotation mark and runs into a tab: such a TSV does not quote at all.
_OPEN_QUOTE = re.compile(r'(?<![^\t\r\n])"(?:[^"\t]|"")*+(?:\t|\Z)')
_TITLE_LINES = 20
_TITLE_CHARACTERS = 100_000


def read_table(
    path: Path, columns: Mapping[str, str] | None = None, keep_cells: bool = False
) -> Table:
    """`columns` gives the heading of a role's column, where that is not a usual one."""
    text = read_text(path)
    if re.match(r"\s*BEGIN:VCARD", text, re.IGNORECASE):
        from pygrapheme.lexicon.vcard import read_vcards

        return read_vcards(text, str(path))
    if unknown := set(columns or ()) - set(HEADINGS):
        raise GraphemeError(f"{min(unknown)!r} is not one of the roles {', '.join(HEADINGS)}")
    is_table = bool(columns or {".csv", ".tsv"} & {suffix.lower() for suffix in path.suffixes[-2:]})
    headers = _headers(text, columns or {}, is_table)
    if header := max(
        headers, key=lambda found: len(found.roles) + len(found.headings), default=None
    ):
        return _with_header(text, str(path), header, keep_cells)
    if columns:
        raise GraphemeError(f"{path}: no header row has {', '.join(columns.values())}")
    return _without_header(text, str(path), is_table)


def _cells(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _rows(text: str, source: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """The line and the cells of each row that is not blank."""
    lines = io.StringIO(text, newline=None).readlines()
    reader: Any = _cells(lines, delimiter)
    if delimiter == "\t" and _OPEN_QUOTE.search(text):
        reader = csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE)
    rows, line = [], 1
    try:
        for cells in reader:
            if reader.line_num > line:
                # A break inside a cell is fine, but an open quotation mark swallows whole rows.
                next(_cells(lines[line - 1 : reader.line_num], delimiter, strict=True))
                cells = [" ".join(cell.split()) for cell in cells]
            if "".join(cells).strip():
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise GraphemeError(f"{source}:{line}: a quotation mark is not closed") from error
    return rows


def plain_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", composed(heading).lower())


def _roles(cells: list[str], columns: Mapping[str, str]) -> dict[str, int]:
    headings = [plain_heading(cell) for cell in cells]
    roles: dict[str, int] = {}
    for role in [*columns, *HEADINGS]:
        for wanted in [plain_heading(columns[role])] if role in columns else HEADINGS[role].split():
            if wanted in headings and headings.index(wanted) not in roles.values():
                roles.setdefault(role, headings.index(wanted))
    return roles


class _Header(NamedTuple):
    delimiter: str
    line: int
    headings: list[str]
    roles: dict[str, int]


def _headers(text: str, columns: Mapping[str, str], is_table: bool) -> Iterator[_Header]:
    """Each way to see a header row near the top; a title may stand above it."""
    head = list(islice(io.StringIO(text[:_TITLE_CHARACTERS], newline=None), _TITLE_LINES))
    for delimiter in _DELIMITERS:
        above = 0
        for line, content in enumerate(head, 1):
            cells = next(_cells([content], delimiter))
            roles, filled = _roles(cells, columns), sum(bool(cell.strip()) for cell in cells)
            # Below a row like its own, a word such as "Ort" is more likely a name than a heading.
            stands_out = filled > above or len(roles) > 1 or "name" in map(plain_heading, cells)
            may_be_table = is_table or (filled > 1 and (delimiter == "\t" or line == 1))
            if {"name", *columns} <= set(roles) and stands_out and may_be_table:
                yield _Header(delimiter, line, cells, roles)
            above = filled


def _with_header(text: str, source: str, header: _Header, keep_cells: bool) -> Table:
    width = len(header.headings)
    rows = [row for row in _rows(text, source, header.delimiter) if row[0] > header.line]
    for line, cells in rows:
        if len(cells) > width and "".join(cells[width:]).strip():
            raise GraphemeError(
                f"{source}:{line}: more cells than the header has; put a name with"
                f" {header.delimiter!r} in quotation marks"
            )
    if rows and "weight" in header.roles and plain_heading(rows[-1][1][0]) in _TOTALS:
        rows.pop()

    @cache
    def column(index: int) -> list[str]:
        return [cells[index].strip() if index < len(cells) else "" for _, cells in rows]

    found = {role: column(index) for role, index in header.roles.items()}
    headings = [heading.strip() for heading in header.headings if keep_cells]
    texts, ids = found["name"], found.get("id", [])
    if "first" in found:
        texts = [" ".join(parts).strip() for parts in zip(found["first"], texts, strict=True)]
    if all(id.endswith((".0", ",0")) for id in ids):  # whole numbers, saved as floats
        ids = [id[:-2] for id in ids]
    table = Table(source, texts, [line for line, _ in rows])
    return replace(
        table,
        ids=ids,
        weights=parse_weights(found.get("weight", ()), header.delimiter, table.place_of),
        groups=found.get("group", ()),
        spoken=found.get("spoken", ()),
        cells={heading: column(headings.index(heading)) for heading in headings},
    )


def _without_header(text: str, source: str, is_table: bool) -> Table:
    if is_table:
        delimiter = next((mark for mark in "\t;" if mark in text), ",")
        rows = _rows(text, source, delimiter)
    else:
        lines = enumerate(io.StringIO(text, newline=None), 1)
        rows = [(number, line.strip().split("\t")) for number, line in lines if line.strip()]
    for line, cells in rows:
        if len(cells) > 1 and "".join(cells[1:]).strip():
            raise GraphemeError(
                f"{source}:{line}: there are several columns, but none is headed 'name';"
                " add a header row, or pass --column name=HEADING"
            )
    texts = [cells[0].strip() for _, cells in rows]
    return Table(source, texts, [line for line, _ in rows])
