"""An opened grammar image."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from pygrapheme.files import PathLike, read_text, write_atomically
from pygrapheme.image import Image, map_file, pack, sections_of
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.model import SHIPPED, ModelLike, as_model
from pygrapheme.native import check, ffi, lib, text_of

GRAMMAR_MAGIC = b"GRGR"
GRAMMAR_SUFFIX = ".grammar"
CAR = SHIPPED / "de-car.jsgf"


def is_grammar(path: Path) -> bool:
    """By its name, or by how it begins."""
    start = map_file(path)[:8].removeprefix(b"\xef\xbb\xbf") if path.is_file() else b""
    suffixes = ".jsgf", ".gram", ".jsg", GRAMMAR_SUFFIX
    return path.suffix.lower() in suffixes or start.startswith((GRAMMAR_MAGIC, b"#JSGF"))


class WordList(NameList):
    """A grammar's words. It also serves the results that stand for a meaning, and have no name."""

    def __init__(self, image: Image, source: str, handle: Any = None) -> None:
        self.source, self.image, self._memory = source, image, ffi.from_buffer(image)
        self.handle = handle or ffi.new("gr_list *")
        if not handle:
            check(lib.gr_list_open(self.handle, self._memory, len(image)), source)

    def name_at(self, handle: int) -> str:
        return super().name_at(handle) if handle else ""


class Grammar:
    """Compiled phrases. Any number of recognisers can share one grammar."""

    def __init__(
        self, path: PathLike = CAR, model: ModelLike = None, *, text: str | None = None
    ) -> None:
        """Compiles a JSGF file, or `text`, with the model's spelling rules; or maps an image."""
        shipped = SHIPPED / f"{path}.jsgf"
        file = shipped if shipped.is_file() and not Path(path).exists() else Path(path)
        self.source = "grammar" if text is not None and path is CAR else str(path)
        self.image: Image = map_file(file) if text is None and file.is_file() else b""
        if self.image[:4] != GRAMMAR_MAGIC and not (self.image and file.suffix == GRAMMAR_SUFFIX):
            from pygrapheme.grammar.compiler import grammar_sections

            text = read_text(file) if text is None else text
            self.image = pack(GRAMMAR_MAGIC, grammar_sections(text, self.source, as_model(model)))
        self._memory = ffi.from_buffer(self.image)
        self.handle = ffi.new("gr_grammar *")
        check(lib.gr_grammar_open(self.handle, self._memory, len(self.image)), self.source)
        self.words = WordList(self.image, self.source, ffi.addressof(self.handle, "words"))
        numbers = range(self.handle.slot_count)
        self.slots = [text_of(lib.gr_grammar_slot_name(self.handle, slot)) for slot in numbers]

    def save(self, path: PathLike) -> None:
        write_atomically(Path(path), bytes(self.image))

    def allows_a_phrase(self, bound: Collection[str]) -> bool:
        """With only these slots."""
        sections = sections_of(self.image)
        nodes, edges, symbols = (
            np.frombuffer(sections[tag], f"<u{size}", len(sections[tag]) // size).tolist()
            for tag, size in (("NODE", 2), ("EDGE", 2), ("SYMB", 4))
        )
        reached, seen = [0], {0}
        for node in reached:
            first, words, slots = nodes[6 * node : 6 * node + 3]
            for edge in range(first, first + words + slots):
                if edge < first + words or self.slots[symbols[edge]] in bound:
                    to = edges[3 * edge]
                    if nodes[6 * to + 3]:
                        return True
                    reached += {to} - seen
                    seen.add(to)
        return False
