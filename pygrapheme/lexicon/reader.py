"""Reads a list as people save it: one name a line, a table, or a vCard phonebook."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from pygrapheme.errors import GraphemeError
from pygrapheme.files import read_text
from pygrapheme.lexicon.table import Table
from pygrapheme.lexicon.weights import parse_weights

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
_TITLE_LINES = 20
_TITLE_CHARACTERS = 100_000


def read_table(path: Path, columns: Mapping[str, str] | None = None) -> Table:
    """`columns` gives the heading of a role's column, where that is not a usual one."""
    text = read_text(path)
    if re.match(r"\s*BEGIN:VCARD", text, re.IGNORECASE):
        from pygrapheme.lexicon.vcard import read_vcards

        return read_vcards(text, str(path))
    if unknown := set(columns or ()) - set(HEADINGS):
        raise GraphemeError(f"{min(unknown)!r} is not one of the roles {', '.join(HEADINGS)}")
    is_table = bool(columns or {".csv", ".tsv"} & {suffix.lower() for suffix in path.suffixes[-2:]})
    table = _with_header(text, str(path), columns or {}, is_table)
    return table or _without_header(text, str(path), is_table)


def _cells(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _rows(text: str, source: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """The line and the cells of each row that is not blank."""
    lines = io.StringIO(text, newline=None).readlines()
    reader: Any = _cells(lines, delimiter)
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


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", heading).lower())


def _roles(cells: list[str], columns: Mapping[str, str]) -> dict[str, int]:
    headings = [_plain(cell) for cell in cells]
    roles: dict[str, int] = {}
    for role in [*columns, *HEADINGS]:
        for wanted in [_plain(columns[role])] if role in columns else HEADINGS[role].split():
            if wanted in headings and headings.index(wanted) not in roles.values():
                roles.setdefault(role, headings.index(wanted))
    return roles


def _with_header(
    text: str, source: str, columns: Mapping[str, str], is_table: bool
) -> Table | None:
    best: tuple[int, str, int, list[str], dict[str, int]] | None = None
    head = list(islice(io.StringIO(text[:_TITLE_CHARACTERS], newline=None), _TITLE_LINES))
    for delimiter in _DELIMITERS:
        follows_blank = True
        for line, content in enumerate(head, 1):
            cells = next(_cells([content], delimiter))
            roles = _roles(cells, columns)
            # Further down in a single column, a word like "Ort" is more likely a name.
            stands_out = is_table and (follows_blank or _plain("".join(cells)) == "name")
            has_columns = sum(map(bool, cells)) > 1 and (is_table or delimiter == "\t" or line == 1)
            is_header = {"name", *columns} <= set(roles) and (has_columns or stands_out)
            if is_header and (best is None or len(roles) + len(cells) > best[0]):
                best = (len(roles) + len(cells), delimiter, line, cells, roles)
            follows_blank = not "".join(cells).strip()
    if best is None:
        if columns:
            raise GraphemeError(f"{source}: no header row has {', '.join(columns.values())}")
        return None
    _, delimiter, header_line, header, roles = best
    rows = [row for row in _rows(text, source, delimiter) if row[0] > header_line]
    for line, cells in rows:
        if len(cells) > len(header) and "".join(cells[len(header) :]).strip():
            raise GraphemeError(
                f"{source}:{line}: more cells than the header has; put a name with"
                f" {delimiter!r} in quotation marks"
            )
    found = {
        role: [cells[index].strip() if index < len(cells) else "" for _, cells in rows]
        for role, index in roles.items()
    }
    texts = found["name"]
    if "first" in found:
        texts = [
            f"{first} {last}".strip() for first, last in zip(found["first"], texts, strict=True)
        ]
    table = Table(source, texts, [line for line, _ in rows])
    return replace(
        table,
        ids=found.get("id", ()),
        weights=parse_weights(found.get("weight", ()), delimiter, table.place_of),
        groups=found.get("group", ()),
        spoken=found.get("spoken", ()),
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
