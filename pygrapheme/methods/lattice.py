"""Two layers: a lattice of graphemes that knows no list, and any method that decodes it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pygrapheme.errors import GraphemeError
from pygrapheme.lattice_image import LatticeImage, LatticeLike
from pygrapheme.lexicon.alphabet import SPACE, Speller
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.methods import Method
from pygrapheme.native import check, ffi, lib
from pygrapheme.results import Recognition

if TYPE_CHECKING:
    from pygrapheme.stream import Stream

_MOST_SECONDS = 590
_DEFAULT_FAVOUR = 6


class Lattice(Method):
    """Runs the method `then`, by default the tree's search, and fills `Recognition.lattice`."""

    def __init__(
        self,
        then: Method | None = None,
        *,
        beam: int | None = None,
        alternatives: int | None = None,
        expected: str = "",
        favour: int | None = None,
    ) -> None:
        """A frame keeps up to `alternatives` within `beam` nats of its best. The graphemes of the
        text `expected` stay `favour` nats longer.
        """
        self.then = then or Method()
        self.needs_names, self.max_tokens = self.then.needs_names, self.then.max_tokens
        self.endpointing, self.longest_seconds = self.then.endpointing, self.then.longest_seconds
        default = lib.gr_default_lattice()
        self.beam = default.beam if beam is None else beam
        self.alternatives = default.alternatives if alternatives is None else alternatives
        self.expected, self.favour = expected, _DEFAULT_FAVOUR if favour is None else favour
        widest, most = lib.GR_MAX_LATTICE_BEAM, lib.GR_MAX_ALTERNATIVES
        if not (1 <= self.beam <= widest and 0 <= self.favour <= widest):
            raise GraphemeError(f"a lattice's beam must be 1 to {widest}, and favour 0 to {widest}")
        if not 1 <= self.alternatives <= most:
            raise GraphemeError(f"a lattice keeps 1 to {most} alternatives in a frame")

    def _expected_labels(self, stream: "Stream") -> bytes:
        if not self.expected:
            return b""
        speller = Speller(stream.model.image)
        words = dict.fromkeys(self.expected.split())
        return bytes([SPACE]).join(form for word in words for form in speller.forms(word))

    def select(self, stream: "Stream") -> None:
        self.then.select(stream)
        labels = ffi.from_buffer("uint8_t[]", self._expected_labels(stream))
        fields = [self.beam, self.alternatives, labels, len(labels), self.favour]
        settings = ffi.new("gr_lattice_settings *", fields)
        longest_ms = round(1000 * min(self.longest_seconds, _MOST_SECONDS))
        memory = stream.memory("lattice", lib.gr_lattice_size(stream.handle, settings, longest_ms))
        check(lib.gr_use_lattice(stream.handle, memory, len(memory), settings), "the lattice")

    def own_lists(self) -> Sequence[NameList]:
        return self.then.own_lists()

    def lists_of(self, stream: "Stream") -> Sequence[NameList]:
        return self.then.lists_of(stream)

    def completed(self, stream: "Stream", recognition: Recognition) -> Recognition:
        lattice = ffi.new("gr_lattice *")
        fitted = lib.gr_lattice_of(stream.handle, lattice) == lib.GR_OK
        image = ffi.buffer(lattice.image, lattice.size)[:] if fitted else None
        return replace(self.then.completed(stream, recognition), lattice=image)


def decode_lattice(stream: "Stream", lattice: LatticeLike) -> Recognition:
    """Runs the stream's method, whichever it is, on a saved lattice in place of audio."""
    opened = LatticeImage(lattice)
    opened.check(lib.gr_decode_lattice(stream.handle, opened.handle))
    return replace(stream.partial(), lattice=bytes(opened.image))
