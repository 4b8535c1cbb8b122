"""N-grams from name lists and from running text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from pygrapheme.costs import LIST_NAT
from pygrapheme.errors import GraphemeError
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lexicon.builder import entries_of
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.lm.estimate import SPACE, Estimate, Floats, Indices
from pygrapheme.lm.smoothing import estimate, estimate_joined
from pygrapheme.model import ModelLike, as_model
from pygrapheme.native import ffi, lib
from pygrapheme.text import composed

LIST_ORDER = 8
LIST_DISCOUNT = 0.1
"""Far below what running text needs, since nearly all that is said is in the list."""

_BATCH = 16_384
_WORD = re.compile(r"\w+(?:['’.,-]\w+)*")


def grapheme_vocabulary(speller: Speller) -> list[str]:
    """The token of each label."""
    return [SPACE, *speller.graphemes]


def _spoken_forms(names: NameList, end: int, cap: str | None) -> tuple[Indices, Floats, float]:
    """The labels and prior of every spoken form, and the best prior of the name `cap`."""
    entries = entries_of(names.handle)
    handles, priors = np.ascontiguousarray(entries[:, 0]), np.exp(entries[:, 2] / -LIST_NAT)
    room, pieces = ffi.new("uint8_t[]", 251 * _BATCH), [b""]
    for first in range(0, len(handles), _BATCH):
        batch = ffi.from_buffer("uint32_t[]", handles[first : first + _BATCH])
        size = lib.bridge_all_labels(names.handle, batch, len(batch), end, room)
        pieces.append(ffi.buffer(room, size)[:])
    labels = np.frombuffer(b"".join(pieces), np.uint8).astype(np.int32)
    if np.count_nonzero(labels >= end) != len(handles):
        raise GraphemeError(f"{names.source}: the list is damaged")
    is_cap = [names.name_at(handle) == cap for handle in handles.tolist()] if cap else []
    return labels, priors, priors[np.flatnonzero(is_cap)].max(initial=0)


def from_names(
    lists: NameList | Sequence[NameList],
    order: int = LIST_ORDER,
    cap: str | None = None,
    *,
    discount: float = LIST_DISCOUNT,
    enough: int | None = None,
) -> Estimate:
    """Over graphemes. Each spoken form counts as much as its prior, but none more than `cap`'s.

    With `enough`, no order follows one that has that many n-grams.
    """
    lists = [lists] if isinstance(lists, NameList) else lists
    vocabularies = {tuple(grapheme_vocabulary(Speller(names.image))) for names in lists}
    if len(vocabularies) != 1:
        raise GraphemeError("an n-gram needs one or more lists with the same alphabet")
    vocabulary = vocabularies.pop()
    labels, priors, caps = zip(
        *(_spoken_forms(n, len(vocabulary), cap) for n in lists), strict=True
    )
    if cap and not max(caps):
        raise GraphemeError(f"the cap {cap!r} is not a name in the list")
    weights = np.minimum(np.concatenate(priors), max(caps) or 1)
    return estimate_joined(np.concatenate(labels), vocabulary, order, weights, discount, enough)


def words_of(line: str) -> list[str]:
    """Without the punctuation around them."""
    return _WORD.findall(composed(line))


def grapheme_sentences(lines: Iterable[str], model: ModelLike = None) -> Iterator[bytes]:
    """The labels of each line, as the model's rules read its words."""
    speller = Speller(as_model(model).image)
    spelled = cache(lambda word: speller.forms(word)[:1])
    return (b"\0".join(form for word in words_of(line) for form in spelled(word)) for line in lines)


def from_text(lines: Iterable[str], model: ModelLike = None, order: int = 5) -> Estimate:
    """Over graphemes, from one sentence a line."""
    vocabulary = grapheme_vocabulary(Speller(as_model(model).image))
    return estimate(filter(None, grapheme_sentences(lines, model)), vocabulary, order)


def from_words(lines: Iterable[str], order: int = 2) -> Estimate:
    """Over words as they are written, from one sentence a line."""
    sentences = [words for words in map(words_of, lines) if words]
    vocabulary = sorted({word for words in sentences for word in words})
    numbers = {word: number for number, word in enumerate(vocabulary)}
    return estimate(([numbers[word] for word in words] for words in sentences), vocabulary, order)


def sentences_for(
    vocabulary: Sequence[str], lines: Iterable[str], model: ModelLike = None
) -> tuple[list[Sequence[int]], int]:
    """The lines as graphemes or words, and how many were left out for an unknown word."""
    if vocabulary[:1] == [SPACE]:
        if vocabulary != grapheme_vocabulary(Speller(as_model(model).image)):
            raise GraphemeError("the n-gram was made for another alphabet than the model's")
        return list(filter(None, grapheme_sentences(lines, model))), 0
    numbers = {word: number for number, word in enumerate(vocabulary)}
    said = [[numbers.get(word, -1) for word in words] for words in map(words_of, lines) if words]
    known: list[Sequence[int]] = [tokens for tokens in said if -1 not in tokens]
    return known, len(said) - len(known)
