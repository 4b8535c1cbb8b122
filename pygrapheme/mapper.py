"""The names that are nearest to typed text or a lattice, with no audio."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pygrapheme.costs import NAT
from pygrapheme.errors import GraphemeError
from pygrapheme.lattice_image import LatticeImage, LatticeLike
from pygrapheme.lexicon.name_list import TOWNS
from pygrapheme.model import ModelLike, as_model
from pygrapheme.native import check, ffi, lib
from pygrapheme.recognizer import Names, as_lists
from pygrapheme.results import Result
from pygrapheme.stream import checked_count, prefer_group, result_of

_DEAREST_ALLOWANCE = 15


class Mapper:
    """A weighted Levenshtein distance plus priors. Several threads may use one mapper at once."""

    def __init__(
        self,
        names: Names = None,
        model: ModelLike = None,
        *,
        plain: bool = False,
        priors: bool = True,
        stray: float | None = None,
        cut: float | None = None,
    ) -> None:
        """`names` is as for a Recognizer. With `plain`, every edit costs the same.

        A grapheme before or after the name costs `stray` nats at most, and one that is missing from
        the name's end `cut` nats.
        """
        self.model = as_model(model)
        self.lists = as_lists(TOWNS if names is None else names, self.model)
        if not all(0 <= (nats or 0) <= _DEAREST_ALLOWANCE for nats in (stray, cut)):
            raise GraphemeError(f"stray and cut must be 0 to {_DEAREST_ALLOWANCE} nats")
        allowances = [0 if nats is None else max(round(NAT * nats), 1) for nats in (stray, cut)]
        self._config = ffi.new(
            "gr_mapper_config *", [lib.GR_MAX_SLOTS, plain, not priors, *allowances]
        )
        self._size = lib.gr_mapper_size(self.model.handle, self._config)
        self._handles = ffi.new("gr_list[]", [names.handle[0] for names in self.lists])
        self._open(ffi.new("uint8_t[]", self._size))

    def match(
        self, text: str, *, n: int = 10, group: str | None = None, group_penalty: int | None = None
    ) -> list[Result]:
        """The best names first. The text is read as a name is: "St. Ingbert", "Koeln", "WDR 4"."""
        encoded = text.encode(errors="replace")

        def search(mapper: Any, *results: Any) -> None:
            check(lib.gr_map_text(mapper, encoded, len(encoded), *results), repr(text[:60]))

        return self._results(search, n, group, group_penalty)

    def match_chain(
        self,
        labels: bytes,
        *,
        n: int = 10,
        group: str | None = None,
        group_penalty: int | None = None,
    ) -> list[Result]:
        """The same for a chain as the core holds it: the model's graphemes count from 1."""

        def search(mapper: Any, *results: Any) -> None:
            check(lib.gr_map_chain(mapper, labels, len(labels), *results), "the chain")

        return self._results(search, n, group, group_penalty)

    def match_lattice(
        self,
        lattice: LatticeLike,
        first: int = 0,
        end: int | None = None,
        *,
        n: int = 10,
        group: str | None = None,
        group_penalty: int | None = None,
    ) -> list[Result]:
        """The best names for the lattice's 30 ms frames from `first` up to `end`."""
        opened = LatticeImage(lattice)
        frames = opened.handle.frame_count
        end = frames if end is None else end
        if not 0 <= first <= end <= frames:
            raise GraphemeError(
                f"{opened.source} has {frames} frames, so none from {first} to {end}"
            )

        def search(mapper: Any, *results: Any) -> None:
            opened.check(lib.gr_map_lattice(mapper, opened.handle, first, end, *results))

        return self._results(search, n, group, group_penalty)

    def _open(self, memory: Any) -> Any:
        handle = ffi.new("gr_mapper **")
        status = lib.gr_mapper_init(handle, memory, self._size, self.model.handle, self._config)
        status = status or lib.gr_mapper_use_lists(handle[0], self._handles, len(self._handles))
        check(status, ", ".join(names.source for names in self.lists))
        return handle[0]

    def _results(
        self, search: Callable[..., None], n: int, group: str | None, penalty: int | None
    ) -> list[Result]:
        checked_count(n, lib.GR_MAX_MAPPED)
        memory = ffi.new("uint8_t[]", self._size)
        mapper = self._open(memory)
        prefer_group(partial(lib.gr_mapper_prefer_group, mapper), self.lists, group, penalty)
        found, count = ffi.new("gr_result[]", n), ffi.new("uint32_t *", n)
        search(mapper, found, count)
        return [result_of(result, self.lists[result.list]) for result in found[0 : count[0]]]
