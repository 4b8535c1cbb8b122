"""An opened list image."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike, write_atomically
from pygrapheme.image import LIST_MAGIC, Image, map_file
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lexicon.builder import LeftOut, build_image, entries_of
from pygrapheme.lexicon.table import Name, table_of
from pygrapheme.model import SHIPPED, ModelLike, as_model
from pygrapheme.native import check, ffi, lib, text_of
from pygrapheme.text import plain

TOWNS = SHIPPED / "de-towns.lex"


class LeftOutWarning(UserWarning):
    """A name has nothing speakable, or is too long."""


class NameList:
    """Compiled names. Any number of recognisers can share one list."""

    def __init__(
        self,
        names: PathLike | Iterable[str | Name] = TOWNS,
        model: ModelLike = None,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        """Compiles names or a list file with the model's spelling rules, or maps a compiled list.

        `columns` gives the headings of unusual columns, such as {"name": "Sender"}.
        """
        self.left_out: list[LeftOut] = []
        if isinstance(names, str | os.PathLike):
            self.source, path = str(names), Path(names)
            self.image: Image = map_file(path) if path.is_file() else b""
            if (self.image[:4] != LIST_MAGIC and path.suffix != ".lex") or not path.exists():
                from pygrapheme.lexicon.reader import read_table

                self.image, self.left_out = build_image(read_table(path, columns), as_model(model))
        else:
            self.source = "names"
            self.image, self.left_out = build_image(table_of(names), as_model(model))
        for name in self.left_out:
            warnings.warn(str(name), LeftOutWarning, stacklevel=2)
        self._memory = ffi.from_buffer(self.image)
        self.handle = ffi.new("gr_list *")
        check(lib.gr_list_open(self.handle, self._memory, len(self.image)), self.source)

    def __len__(self) -> int:
        """The rows of the source, with those that were left out."""
        return int(self.handle.name_count)

    def save(self, path: PathLike) -> None:
        write_atomically(Path(path), bytes(self.image))

    def spoken_forms(self) -> Iterator[tuple[str, str]]:
        """Every name with each way to say it, in the order of the source and the best first."""
        speller, entries = Speller(self.image), entries_of(self.handle)
        for handle in entries[np.lexsort((entries[:, 2], entries[:, 1])), 0].tolist():
            yield self.name_at(handle), speller.written(self.labels_at(handle))

    def labels_at(self, handle: int) -> bytes:
        labels = ffi.new("uint8_t[256]")
        return bytes(ffi.buffer(labels, lib.bridge_labels(self.handle, handle, labels)))

    def name_at(self, handle: int) -> str:
        name = ffi.new("char[]", lib.GR_MAX_NAME_BYTES + 1)
        if lib.gr_list_name(self.handle, handle, name, len(name)) != lib.GR_OK:
            check(lib.GR_ERROR_DAMAGED, self.source)
        return str(ffi.string(name).decode(errors="replace"))

    def id_text(self, row: int) -> str | None:
        return text_of(lib.gr_list_id_text(self.handle, row)) or None

    def group_of(self, row: int) -> str | None:
        return self._group_name(lib.gr_list_group_of(self.handle, row)) or None

    def _group_name(self, group: int) -> str:
        return text_of(lib.gr_list_group_name(self.handle, group))

    @cached_property
    def groups(self) -> list[str]:
        return [self._group_name(group) for group in range(self.handle.group_count)]

    @cached_property
    def _groups_by_plain_name(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, name in enumerate(self.groups):
            numbers.setdefault(plain(name), []).append(number)
        return numbers

    def find_group(self, name: str) -> int | None:
        """The one that is written so or else, case and punctuation apart, the only one."""
        encoded = name.encode(errors="replace")
        group = int(lib.gr_list_find_group(self.handle, encoded, len(encoded)))
        if group < self.handle.group_count:
            return group
        alike = self._groups_by_plain_name.get(plain(name), [])
        if len(alike) > 1:
            choices = " or ".join(repr(self.groups[number]) for number in alike)
            raise GraphemeError(f"{self.source}: the group {name!r} may be {choices}")
        return alike[0] if alike else None
