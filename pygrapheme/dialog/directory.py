"""An opened directory image."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pygrapheme.dialog.compiler import MAGIC, compile_list, compile_table
from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike, write_atomically
from pygrapheme.image import LIST_MAGIC, Image, map_file
from pygrapheme.lexicon.builder import LeftOut
from pygrapheme.lexicon.name_list import TOWNS, LeftOutWarning, NameList
from pygrapheme.lexicon.reader import plain_heading, read_table
from pygrapheme.lexicon.table import Table
from pygrapheme.model import Model, ModelLike, as_model
from pygrapheme.native import check, ffi, lib, text_of

Source = PathLike | NameList | Mapping[str, Sequence[Any]]


@dataclass(frozen=True, slots=True)
class Row:
    cells: dict[str, str]
    """By the headings of the fields."""
    id: int | str
    """The table's own id; without one, `row`."""
    row: int
    """Counted from 0."""
    probability: float
    """Among all rows, after all turns so far."""
    cost: int
    """The core's score, which is the same on every processor. Lower is better."""

    def __str__(self) -> str:
        return ", ".join(filter(None, self.cells.values()))


def _table_of(columns: Mapping[str, Sequence[Any]]) -> Table:
    if len({len(column) for column in columns.values()}) != 1:
        raise GraphemeError("a directory needs columns, and all of one length")
    cells = {
        heading: ["" if cell is None else str(cell) for cell in column]
        for heading, column in columns.items()
        if heading != "weight"
    }
    ids = cells.pop("id", ())
    texts = next(iter(cells.values()), [])
    return Table("columns", texts, ids=ids, weights=list(columns.get("weight", ())), cells=cells)


def _image_of(
    source: Source, model: Model, fields: Sequence[str] | None, columns: Mapping[str, str]
) -> tuple[Image, list[LeftOut]]:
    if isinstance(source, Mapping):
        table = _table_of(source)
        return compile_table(table, fields or list(table.cells), model)
    if not isinstance(source, NameList):
        path = Path(source)
        image = map_file(path) if path.is_file() else b""
        if image[:4] not in (MAGIC, LIST_MAGIC) and not (image and path.suffix in (".dir", ".lex")):
            roles = {"name": fields[0], **columns} if fields else columns
            return compile_table(read_table(path, roles, keep_cells=True), fields, model)
    if fields or columns:
        raise GraphemeError("a compiled image has its fields already; choose them in its source")
    if isinstance(source, NameList):
        return compile_list(source, model)
    return compile_list(NameList(path), model) if image[:4] == LIST_MAGIC else (image, [])


class Directory:
    """A compiled table. Any number of dialogues can share one."""

    def __init__(
        self,
        source: Source = TOWNS,
        model: ModelLike = None,
        *,
        fields: Sequence[str] | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        """Compiles a table, a name list or a mapping of columns, or maps a compiled directory.

        `fields` are the headings of what can be asked for, and `columns` is as for a NameList. In
        a mapping, every column but "id" and "weight" is a field.
        """
        is_path = isinstance(source, str | os.PathLike)
        self.source = str(source) if is_path else "the directory"
        self.image, self.left_out = _image_of(
            source, as_model(model), fields or None, columns or {}
        )
        for cell in self.left_out:
            warnings.warn(str(cell), LeftOutWarning, stacklevel=2)
        self._memory = ffi.from_buffer(self.image)
        self.handle = ffi.new("gr_directory *")
        check(lib.gr_directory_open(self.handle, self._memory, len(self.image)), self.source)
        numbers = range(self.handle.field_count)
        self.fields = [text_of(lib.gr_directory_heading(self.handle, field)) for field in numbers]

    def __len__(self) -> int:
        return int(self.handle.row_count)

    def save(self, path: PathLike) -> None:
        write_atomically(Path(path), bytes(self.image))

    def field_number(self, heading: str) -> int:
        headings = [plain_heading(field) for field in self.fields]
        if plain_heading(heading) not in headings:
            raise GraphemeError(f"{heading!r} is not one of the fields {', '.join(self.fields)}")
        return headings.index(plain_heading(heading))

    def cells_of(self, row: int) -> dict[str, str]:
        if not 0 <= row < len(self):
            raise GraphemeError(f"{self.source} has no row {row}")
        text, cells = ffi.new("char[]", lib.GR_MAX_NAME_BYTES + 1), {}
        for field, heading in enumerate(self.fields):
            if lib.gr_directory_cell(self.handle, row, field, text, len(text)) != lib.GR_OK:
                check(lib.GR_ERROR_DAMAGED, self.source)
            cells[heading] = str(ffi.string(text).decode(errors="replace"))
        return cells

    def row_of(self, found: Any) -> Row:
        """From a gr_result."""
        id = text_of(lib.gr_directory_id_text(self.handle, found.row)) or found.id
        probability = found.probability_q15 / 2**15
        return Row(self.cells_of(found.row), id, found.row, probability, found.cost)


def as_directory(source: Directory | Source, model: Model) -> Directory:
    return source if isinstance(source, Directory) else Directory(source, model)
