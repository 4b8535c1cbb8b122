"""Ties trigraphemes into units with a decision tree for each grapheme."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, count

import numpy as np
from numpy.typing import NDArray

from pygrapheme.lexicon.alphabet import SPACE
from pygrapheme.training.alignment import STATES, Features

BLANK = 0
_LEAST_TOKENS = 25

Context = tuple[int, int, int]
"""Left neighbour, grapheme, right neighbour. SPACE stands for the edge of a word."""
Moments = NDArray[np.float64]
"""Count, sum and sum of squares of each feature: [..., state, 3, feature]."""


def contexts_of(words: list[bytes]) -> list[Context]:
    return [
        context
        for word in words
        for context in zip([SPACE, *word[:-1]], word, [*word[1:], SPACE], strict=True)
    ]


@dataclass(frozen=True)
class Tying:
    units: NDArray[np.int64]
    """The unit of every [left, grapheme, right]. Each grapheme's units are consecutive."""

    @property
    def graphemes(self) -> NDArray[np.int64]:
        """The grapheme of each unit; 0 for the blank."""
        owners = np.zeros(self.units.max() + 1, np.int64)
        owners[self.units] = np.arange(len(self.units))[None, :, None]
        return owners

    def units_of(self, words: list[bytes]) -> list[int]:
        return [self.units.item(context) for context in contexts_of(words)]


class ContextStatistics:
    def __init__(self, features: int) -> None:
        self.moments: dict[Context, Moments] = defaultdict(lambda: np.zeros((STATES, 3, features)))
        self.tokens: dict[Context, int] = defaultdict(int)

    def add(self, context: Context, states: list[Features]) -> None:
        """A token counts once in each state, so that drawn-out takes do not dominate."""
        self.tokens[context] += 1
        for moments, frames in zip(self.moments[context], states, strict=True):
            if len(frames):
                mean = frames.mean(axis=0)
                moments += (np.ones_like(mean), mean, mean**2)


def _cost(moments: Moments, floor: Moments) -> NDArray[np.float64]:
    """The negative log-likelihood under one Gaussian for each state, but for a constant."""
    counts, sums, squares = np.moveaxis(moments, -2, 0)
    safe = np.maximum(counts, 1e-9)
    variances = np.maximum(squares / safe - (sums / safe) ** 2, 0) + floor
    return np.asarray(0.5 * (counts * np.log(variances)).sum(axis=(-1, -2)))


def _questions(by_grapheme: Moments, floor: Moments) -> NDArray[np.bool_]:
    """Sets of graphemes that sound alike, found by merging the closest two again and again."""
    alone = np.eye(len(by_grapheme), dtype=bool)
    equal = by_grapheme / np.maximum(by_grapheme[:, :, :1], 1e-9)
    groups = [(alone[label], equal[label]) for label in range(1, len(alone))]
    questions = list(alone)

    def loss(pair: tuple[int, int]) -> float:
        a, b = (groups[index][1] for index in pair)
        return float(_cost(a + b, floor) - _cost(a, floor) - _cost(b, floor))

    while len(groups) > 2:
        first, second = min(combinations(range(len(groups)), 2), key=loss)
        members, moments = groups.pop(second)
        groups[first] = (groups[first][0] | members, groups[first][1] + moments)
        questions.append(groups[first][0])
    return np.array(questions)


def tie(statistics: ContextStatistics, graphemes: int, unit_count: int) -> Tying:
    """Splits the leaf that gains most until there are enough units, the blank included."""
    size = graphemes + 1
    contexts = np.array(list(statistics.moments))
    tokens = np.array(list(statistics.tokens.values()))
    # Frequent words count less than in full: lists are made of rare ones.
    moments = np.array(list(statistics.moments.values())) / tokens[:, None, None, None] ** 0.3
    everything = moments.sum(axis=(0, 1))
    floor = 0.02 * (everything[2] / everything[0] - (everything[1] / everything[0]) ** 2) + 1e-6
    by_grapheme = np.array([moments[contexts[:, 1] == label].sum(axis=0) for label in range(size)])
    questions = _questions(by_grapheme, floor)
    # Each question as a mask over [left, right], asked of either side.
    masks = np.repeat(questions[:, :, None], size, axis=2)
    masks = np.concatenate([masks, masks.transpose(0, 2, 1)])

    leaves = np.zeros((size, size, size), np.int64)
    splits: list[tuple[float, int, int, int, int]] = []
    order = count()

    def propose(label: int, leaf: int) -> None:
        own = (contexts[:, 1] == label) & (leaves[tuple(contexts.T)] == leaf)
        answers = masks[:, contexts[own, 0], contexts[own, 2]]
        yes, total = np.tensordot(answers, moments[own], 1), moments[own].sum(axis=0)
        change = _cost(yes, floor) + _cost(total - yes, floor) - _cost(total, floor)
        change[np.minimum(answers @ tokens[own], ~answers @ tokens[own]) < _LEAST_TOKENS] = 0
        if change.min() < 0:
            heapq.heappush(splits, (change.min(), next(order), label, leaf, int(change.argmin())))

    for label in range(1, size):
        propose(label, 0)
    for _ in range(unit_count - size):
        if not splits:
            break
        *_, label, leaf, question = heapq.heappop(splits)
        tree = leaves[:, label]
        new_leaf = tree.max() + 1
        tree[(tree == leaf) & masks[question]] = new_leaf
        propose(label, leaf)
        propose(label, new_leaf)
    counts = leaves.max(axis=(0, 2)) + 1
    return Tying(leaves + (np.cumsum(counts) - counts)[None, :, None])
