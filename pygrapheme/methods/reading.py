"""Checks how a known text is read aloud."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args

from pygrapheme.errors import GraphemeError
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lm.sources import words_of
from pygrapheme.methods import Method
from pygrapheme.methods.lattice import Lattice
from pygrapheme.native import check, ffi, lib
from pygrapheme.results import Recognition

if TYPE_CHECKING:
    from pygrapheme.stream import Stream

Verdict = Literal["skipped", "misread", "correct"]

_VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


@dataclass(frozen=True, slots=True)
class Mark:
    word: str
    verdict: Verdict
    """Of the last try."""
    doubt: float
    """Roughly the probability of a reading error."""
    tries: int
    start: float | None
    """Of the last try, in seconds."""


@dataclass(frozen=True, slots=True)
class MarkedReading(Recognition):
    """It is `accepted` if every word is correct."""

    marks: tuple[Mark, ...] = ()


class Reading(Method):
    """Marks each word of `text`. Its recognitions are MarkedReadings."""

    needs_names = False
    max_tokens = 800
    endpointing = ffi.new("gr_endpointing *", {"wait_ms": 10_000, "silence_ms": 3_000})
    longest_seconds = 600

    def __init__(self, text: str, *, threshold: float | None = None) -> None:
        """A word is misread if its doubt is at least `threshold`."""
        self.words = words_of(text)
        if not 1 <= len(self.words) <= lib.GR_MAX_READING_WORDS:
            raise GraphemeError(
                f"the text must have 1 to {lib.GR_MAX_READING_WORDS:,} words,"
                f" not {len(self.words):,}"
            )
        self.settings = ffi.new("gr_reading_settings *", lib.gr_default_reading())
        if threshold is not None:
            if not 0 < threshold <= 1:
                raise GraphemeError("the threshold must be above 0, and 1 at most")
            self.settings.threshold_q15 = max(round(threshold * 2**15), 1)
        # In capitals, the article "A" would be the letter alone.
        self.said = [word.lower() if text.isupper() or word == "A" else word for word in self.words]
        self._texts = [ffi.from_buffer(word.encode(errors="replace")) for word in self.said]
        self._strings = ffi.new("gr_string[]", [(text, len(text)) for text in self._texts])

    def in_two_layers(self) -> Lattice:
        """The same check on a lattice whose first layer favours the text's graphemes."""
        return Lattice(
            self, alternatives=lib.GR_MAX_ALTERNATIVES, expected=" ".join(self.said), favour=20
        )

    def select(self, stream: "Stream") -> None:
        given = self._strings, len(self.words)
        memory = stream.memory("reading", lib.gr_reading_size(stream.handle, *given))
        status = lib.gr_use_reading(stream.handle, memory, len(memory), *given, self.settings)
        if status in (lib.GR_ERROR_UNSPEAKABLE, lib.GR_ERROR_TOO_LONG):
            speller = Speller(stream.model.image)
            check(status, next(repr(word[:60]) for word in self.said if not speller.forms(word)))
        check(status, "the model's spelling rules")

    def core_marks(self, stream: "Stream") -> Any:
        """An array of gr_word_mark."""
        marks = ffi.new("gr_word_mark[]", len(self.words))
        check(lib.gr_reading_marks(stream.handle, marks, len(marks)), "the reading")
        return marks

    def completed(self, stream: "Stream", recognition: Recognition) -> MarkedReading:
        marks = tuple(
            Mark(
                word,
                _VERDICTS[mark.verdict],
                mark.doubt_q15 / 2**15,
                mark.tries,
                mark.start_ms / 1000 if mark.tries else None,
            )
            for word, mark in zip(self.words, self.core_marks(stream), strict=True)
        )
        accepted = all(mark.verdict == "correct" for mark in marks)
        return MarkedReading(
            [],
            math.prod(1 - mark.doubt for mark in marks),
            accepted,
            "accept" if accepted else "ask again",
            recognition.start,
            recognition.end,
            recognition.heard,
            marks=marks,
        )
