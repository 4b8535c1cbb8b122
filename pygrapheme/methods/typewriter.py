"""The typewriter: a chain of graphemes, and the names that are nearest to it."""

from typing import TYPE_CHECKING

from pygrapheme.lexicon.name_list import NameList
from pygrapheme.lm.ngram import NGram
from pygrapheme.methods import Method
from pygrapheme.methods.loop import GraphemeLoop
from pygrapheme.native import check, ffi, lib

if TYPE_CHECKING:
    from pygrapheme.stream import Stream


class Typewriter(Method):
    """A recogniser that is given no names gives only `heard`."""

    needs_names = False
    max_tokens = lib.GR_TYPEWRITER_TOKENS

    def __init__(
        self,
        ngram: NGram | bool = True,
        weight: float | None = None,
        insertion: float | None = None,
    ) -> None:
        """`ngram` may be True for one that is estimated from the lists, or False for none.

        `weight` multiplies its costs, and each label costs `insertion` nats more.
        """
        self._estimates, self._weighting = ngram is True, (weight, insertion)
        self._given = GraphemeLoop(None if isinstance(ngram, bool) else ngram, weight, insertion)
        self._estimated: dict[tuple[NameList, ...], GraphemeLoop] = {}

    def _loop_for(self, lists: tuple[NameList, ...]) -> GraphemeLoop:
        if not (self._estimates and lists):
            return self._given
        if lists not in self._estimated:
            # If two threads get here, the first one's stays: the core may be reading it.
            self._estimated.setdefault(lists, GraphemeLoop(NGram.of_names(lists), *self._weighting))
        return self._estimated[lists]

    def select(self, stream: "Stream") -> None:
        loop = self._loop_for(tuple(stream.lists))
        settings = ffi.new("gr_typewriter_settings *", lib.gr_default_typewriter(ffi.NULL))
        settings.loop = loop.settings[0]
        settings.results = max(settings.results, stream.n)
        settings.longest_chain = lib.GR_MAX_SLOTS
        memory = stream.memory("typewriter", lib.gr_typewriter_size(stream.handle, settings))
        status = lib.gr_use_typewriter(stream.handle, memory, len(memory), settings)
        check(status, loop.ngram.source if loop.ngram else "the typewriter")
