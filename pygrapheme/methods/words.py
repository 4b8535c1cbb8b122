"""Word sequences under an n-gram."""

from dataclasses import replace
from typing import TYPE_CHECKING

from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.lm import Estimate, NGram
from pygrapheme.lm.estimate import SPACE
from pygrapheme.methods import Method
from pygrapheme.methods.loop import weighting
from pygrapheme.model import ModelLike
from pygrapheme.native import check, ffi, lib
from pygrapheme.results import Recognition, Result

if TYPE_CHECKING:
    from pygrapheme.stream import Stream


class Words(Method):
    """Any sequence of an n-gram's words. It comes back as `text`, and as the only result."""

    needs_names = False
    max_tokens = 2048
    """Enough for 2,560 words, which nobody says in the longest recording."""
    endpointing = ffi.new("gr_endpointing *", [Method.endpointing.wait_ms, 1_000, 60_000])
    longest_seconds = 600

    def __init__(
        self,
        ngram: NGram | Estimate | PathLike,
        model: ModelLike = None,
        *,
        weight: float | None = None,
        insertion: float | None = None,
    ) -> None:
        """The recogniser's `model` spells the words. The rest is as for GraphemeLoop."""
        self.ngram = ngram if isinstance(ngram, NGram) else NGram(ngram)
        if SPACE in self.ngram.vocabulary:
            raise GraphemeError(f"{self.ngram.source}: this n-gram is over graphemes, not words")
        self.words = NameList(self.ngram.vocabulary, model)
        states, size = self.ngram.handle.state_count, len(self.words.image)
        if states > lib.GR_MAX_WORD_STATES or size > lib.GR_MAX_WORD_LIST_BYTES:
            raise GraphemeError(
                f"{self.ngram.source}: it has {states:,} contexts and {size:,} bytes of words;"
                f" the limits are {lib.GR_MAX_WORD_STATES:,} and {lib.GR_MAX_WORD_LIST_BYTES:,}"
            )
        self.settings = weighting(lib.gr_default_words(self.ngram.handle), weight, insertion)

    def select(self, stream: "Stream") -> None:
        memory = stream.memory("words", lib.gr_words_size(stream.handle))
        words = self.words.handle
        status = lib.gr_use_words(stream.handle, memory, len(memory), words, self.settings)
        check(status, f"the words of {self.ngram.source}")

    def lists_of(self, stream: "Stream") -> list[NameList]:
        return [self.words]

    def completed(self, stream: "Stream", recognition: Recognition) -> Recognition:
        rows = ffi.new("uint16_t[]", lib.gr_words(stream.handle, ffi.NULL, 0))
        if len(rows) > (most := lib.gr_most_words(stream.handle)):
            raise GraphemeError(
                f"one utterance holds {most:,} words at most; `listen` splits it into several"
            )
        lib.gr_words(stream.handle, rows, len(rows))
        text = " ".join(self.ngram.vocabulary[row] for row in rows)
        whole = [Result(text, 0, 1.0, cost=last.cost) for last in recognition.results[:1]]
        return replace(recognition, results=whole, text=text)
