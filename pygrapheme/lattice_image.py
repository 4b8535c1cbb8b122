"""An opened lattice image."""

from pathlib import Path

from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike
from pygrapheme.image import map_file
from pygrapheme.native import check, ffi, lib

LATTICE_MAGIC = b"GRLT"

LatticeLike = bytes | PathLike
"""A `Recognition.lattice`, or a file that holds one."""


class LatticeImage:
    def __init__(self, source: LatticeLike) -> None:
        self.source = "the lattice" if isinstance(source, bytes) else str(source)
        self.image = source if isinstance(source, bytes) else map_file(Path(source))
        self._memory = ffi.from_buffer(self.image)
        self.handle = ffi.new("gr_lattice *")
        check(lib.gr_lattice_open(self.handle, self._memory, len(self.image)), self.source)

    def check(self, status: int) -> None:
        if status == lib.GR_ERROR_ALPHABET:
            raise GraphemeError(f"{self.source}: written for another alphabet than the model's")
        check(status, self.source)
