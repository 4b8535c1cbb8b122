"""Counts n-grams, and smooths them by interpolation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pygrapheme.errors import GraphemeError
from pygrapheme.lm.estimate import Estimate, Flags, Floats, Indices, joined
from pygrapheme.native import lib

_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])


@dataclass(frozen=True)
class _Level:
    """The n-grams of one order. Prefixes and suffixes are rows of the order below."""

    prefixes: Indices
    tokens: Indices
    suffixes: Indices
    counts: NDArray[np.int64]
    weights: NDArray[Any]


def estimate(
    sentences: Iterable[Sequence[int]],
    vocabulary: Sequence[str],
    order: int,
    weights: ArrayLike | None = None,
    discount: float | None = None,
) -> Estimate:
    """Modified Kneser-Ney smoothing or, with `discount`, absolute discounting of the raw counts.

    The sentences' `weights` may have any unit: an n-gram is discounted by its mean weight.
    """
    return estimate_joined(joined(sentences, len(vocabulary)), vocabulary, order, weights, discount)


def estimate_joined(
    tokens: Indices,
    vocabulary: Sequence[str],
    order: int,
    weights: ArrayLike | None = None,
    discount: float | None = None,
    enough: int | None = None,
) -> Estimate:
    """From sentences in one array. It stops early, at the first order with `enough` n-grams."""
    end = len(vocabulary)
    lengths = np.diff(np.flatnonzero(tokens == end), prepend=-1)
    by_sentence = np.ones(len(lengths)) if weights is None else np.asarray(weights, np.float64)
    if not 1 <= order <= lib.GR_MAX_NGRAM_ORDER:
        raise GraphemeError(f"the order must be 1 to {lib.GR_MAX_NGRAM_ORDER}")
    if end > lib.GR_MAX_NGRAM_TOKENS:
        raise GraphemeError(
            f"an n-gram has {lib.GR_MAX_NGRAM_TOKENS:,} tokens at most, not {end:,}"
        )
    if len(tokens) == len(lengths):
        raise GraphemeError("there is nothing to estimate an n-gram from")
    if by_sentence.shape != lengths.shape or not all((by_sentence > 0) & (by_sentence < np.inf)):
        raise GraphemeError("each sentence needs a weight above 0")
    if discount is not None and not 0 < discount < 1:
        raise GraphemeError("the discount must lie between 0 and 1")
    started = np.insert(tokens, np.cumsum(lengths) - lengths, end + 1)
    levels = []
    for level in _levels(started, np.repeat(by_sentence, lengths + 1), end):
        levels.append(level)
        if len(levels) == order or (enough and len(level.tokens) >= enough):
            break
    return _interpolated(levels, vocabulary, discount)


def _grouped(keys: NDArray[np.int64], bound: int) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """Like np.unique with its inverse, but without argsort, which is several times slower."""
    if bound <= 4 * len(keys):
        occurs = np.zeros(bound, np.bool_)
        occurs[keys] = True
        return np.flatnonzero(occurs), (np.cumsum(occurs, dtype=np.int32) - 1)[keys].astype(np.intp)
    bits = len(keys).bit_length()
    if bound.bit_length() + bits > 63:
        return np.unique(keys, return_inverse=True)
    packed = keys << bits | np.arange(len(keys))
    packed.sort()
    ordered = packed >> bits
    is_first = np.concatenate([[True], ordered[1:] != ordered[:-1]])
    inverse = np.empty(len(keys), np.intp)
    inverse[packed & (2**bits - 1)] = np.cumsum(is_first) - 1
    return ordered[is_first], inverse


def _levels(tokens: Indices, weights: Floats, end: int) -> Iterator[_Level]:
    size, is_said = end + 2, tokens <= end
    zeros = np.zeros(size, np.int32)
    counts, sums = (np.bincount(tokens, w, size) for w in (is_said, is_said * weights))
    yield _Level(zeros, np.arange(size, dtype=np.int32), zeros, counts.astype(np.int64), sums)
    rows, row_count = tokens.astype(np.int64), size  # of the n-gram that ends at each place
    places = np.flatnonzero(is_said)
    while len(places):
        keys, inverse = _grouped(rows[places - 1] * size + tokens[places], row_count * size)
        row_count = len(keys)
        suffixes = np.empty(row_count, np.int32)
        suffixes[inverse] = rows[places]
        prefixes, last = (column.astype(np.int32) for column in np.divmod(keys, size))
        yield _Level(
            prefixes, last, suffixes, np.bincount(inverse), np.bincount(inverse, weights[places])
        )
        rows[places] = inverse
        places = places[1:][np.diff(places) == 1]


def _kneser_ney_discounts(counts: NDArray[np.int64]) -> Floats:
    """By count up to 3, as Chen and Goodman estimate them. Small samples get fixed ones."""
    n = np.bincount(np.minimum(counts, 5), minlength=5)[1:5]
    if n.all():
        discounts = np.arange(1, 4) - np.arange(2, 5) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3]
        if discounts.min() > 0:
            return np.concatenate([[0], discounts])
    return _FALLBACK_DISCOUNTS


def _interpolated(
    levels: list[_Level], vocabulary: Sequence[str], discount: float | None
) -> Estimate:
    lower = np.array([1 / (len(vocabulary) + 1)])
    starts_sentence: Flags = levels[0].tokens > len(vocabulary)
    probabilities, backoffs = [np.zeros(1)], []
    for index, level in enumerate(levels):
        counts, weights = level.counts, level.weights
        if index:
            starts_sentence = starts_sentence[level.prefixes]
        if discount is None and index + 1 < len(levels):
            kinds_before = np.bincount(levels[index + 1].suffixes, minlength=len(counts))
            counts = np.where(starts_sentence, counts, kinds_before)
            weights = np.where(starts_sentence, weights, kinds_before)
        shares = discount or _kneser_ney_discounts(counts)[np.minimum(counts, 3)]
        given_up = weights * shares / np.maximum(counts, 1)
        totals = np.bincount(level.prefixes, weights, len(lower))
        spare = np.bincount(level.prefixes, given_up, len(lower))
        backoffs.append(np.divide(spare, totals, out=np.ones(len(lower)), where=totals > 0))
        own = (weights - given_up) / totals[level.prefixes]
        lower = own + backoffs[-1][level.prefixes] * lower[level.suffixes]
        probabilities.append(lower)
    backoffs.append(np.ones(len(lower)))
    probabilities[1][-1] = 0  # nothing is followed by a start
    sizes = [len(column) for column in probabilities]
    firsts, root = np.cumsum([0, *sizes[:-2]], dtype=np.int32), np.zeros(1, np.int32)
    placed = list(zip(levels, firsts, strict=True))
    return Estimate(
        list(vocabulary),
        np.repeat(np.arange(len(sizes), dtype=np.int8), sizes),
        np.concatenate([root, *(level.prefixes + first for level, first in placed)]),
        np.concatenate([root, *(level.tokens for level in levels)]),
        np.concatenate([root, *(level.suffixes + first for level, first in placed)]),
        np.concatenate(probabilities),
        np.concatenate(backoffs),
    )
