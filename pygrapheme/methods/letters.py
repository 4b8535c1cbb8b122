"""Spelling with no list."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lm import Estimate, NGram, estimate
from pygrapheme.lm.sources import grapheme_vocabulary
from pygrapheme.methods.loop import weighting
from pygrapheme.methods.spelling import Spelling, check_spelling
from pygrapheme.model import SHIPPED, Model, ModelLike, as_model
from pygrapheme.native import check, ffi, lib
from pygrapheme.results import Recognition, Result

if TYPE_CHECKING:
    from pygrapheme.stream import Stream

_TEXT_BYTES = 1024
_WITH_GAPS = 0.3
"""How much a name's spaces count, beside the same name spelled without them."""


def letter_ngram(names: Iterable[str], model: ModelLike = None, order: int = 4) -> Estimate:
    """Over the letters of written names. Words with other characters are left out."""
    vocabulary = grapheme_vocabulary(Speller(as_model(model).image))
    tokens = {letter: token for token, letter in enumerate(vocabulary) if len(letter) == 1}
    weights: dict[bytes, float] = {}
    for name in names:
        words = [word for word in re.findall(r"\w+", name.lower()) if tokens.keys() >= set(word)]
        if spelled := [bytes(map(tokens.__getitem__, word)) for word in words]:
            weights |= {b"\0".join(spelled): _WITH_GAPS} | {b"".join(spelled): 1.0}
    return estimate(weights, vocabulary, order, list(weights.values()))


@cache
def _shipped_ngrams() -> list[NGram]:
    return [NGram(path) for path in sorted(SHIPPED.glob("*-letters.ngram"))]


@lru_cache(4)
def _shipped_ngram(model: Model) -> NGram | None:
    vocabulary = grapheme_vocabulary(Speller(model.image))
    return next((ngram for ngram in _shipped_ngrams() if ngram.vocabulary == vocabulary), None)


class Letters(Spelling):
    """Writes down whatever is spelled. A result's name is its letters, and its id is its rank."""

    needs_names = False

    def __init__(
        self,
        ngram: NGram | None = None,
        weight: float | None = None,
        insertion: float | None = None,
    ) -> None:
        """`ngram` is from `letter_ngram`; by default, the shipped one for the model's alphabet."""
        self.ngram, self.weight, self.insertion = ngram, weight, insertion

    def select(self, stream: "Stream") -> None:
        ngram = self.ngram or _shipped_ngram(stream.model)
        default = lib.gr_default_letters(ngram.handle if ngram else ffi.NULL)
        settings = weighting(default, self.weight, self.insertion)
        memory = stream.memory("letters", lib.gr_letters_size(stream.handle))
        status = lib.gr_use_letters(stream.handle, memory, len(memory), settings)
        if ngram and status == lib.GR_ERROR_ALPHABET:
            check(status, ngram.source)
        check_spelling(status)

    def completed(self, stream: "Stream", recognition: Recognition) -> Recognition:
        text, found = ffi.new("char[]", _TEXT_BYTES), ffi.new("gr_result *")
        results: list[Result] = []
        for rank in range(stream.n):
            if lib.gr_letters_at(stream.handle, rank, text, _TEXT_BYTES, found) != lib.GR_OK:
                break
            name = ffi.string(text).decode(errors="replace").title()
            if not name and not rank:  # nothing was spelled
                break
            if name:
                probability = found.probability_q15 / 2**15
                results.append(Result(name, len(results), probability, cost=found.cost))
        if not results:
            return replace(recognition, text="")
        best = results[0]
        accepted = best.probability > 0.5
        return replace(
            recognition,
            results=results,
            text=best.name,
            confidence=best.probability,
            accepted=accepted,
            advice="accept" if accepted else "show list",
        )
