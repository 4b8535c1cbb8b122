"""An n-gram model in floats, before it is quantised."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from pygrapheme.errors import GraphemeError

Indices = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

START, END, SPACE = "<s>", "</s>", "<sp>"


def joined(sentences: Iterable[Sequence[int]], end: int) -> Indices:
    """All tokens in one array, with `end` after each sentence."""
    tokens = np.fromiter(chain.from_iterable((*sentence, -1) for sentence in sentences), np.int32)
    if tokens.max(initial=-1) >= end or tokens.min(initial=0) < -1:
        raise GraphemeError(f"a token must be a number from 0 to {end - 1}")
    tokens[tokens < 0] = end
    return tokens


@dataclass(frozen=True)
class Estimate:
    """A tree of n-grams, by column: the empty one, then each order, sorted by prefix and token.

    After the vocabulary's own tokens come the end and the start of a sentence.
    """

    vocabulary: Sequence[str]
    orders: NDArray[np.int8]
    prefixes: Indices
    """The n-gram without its last token."""
    tokens: Indices
    suffixes: Indices
    """The longest n-gram that it ends with, besides itself."""
    probabilities: Floats
    """Of the last token, given the prefix."""
    backoffs: Floats
    """The factor for tokens that follow the suffix but not this n-gram."""

    def __len__(self) -> int:
        return len(self.tokens) - 1

    @property
    def order(self) -> int:
        return int(self.orders[-1])

    @property
    def end(self) -> int:
        return len(self.vocabulary)

    @property
    def start(self) -> int:
        """The n-gram that a sentence starts with: the last of order 1."""
        return int(np.searchsorted(self.orders, 2)) - 1

    def levels(self, first: int = 1) -> Iterator[slice]:
        """The n-grams of each order from `first` on."""
        bounds = np.searchsorted(self.orders, np.arange(first, self.order + 2, dtype=np.int8))
        return (slice(*pair) for pair in pairwise(bounds.tolist()))

    @cached_property
    def _keys(self) -> NDArray[np.int64]:
        return self.prefixes[1:].astype(np.int64) * (self.end + 2) + self.tokens[1:]

    def follow(self, contexts: Indices, tokens: Indices) -> tuple[Indices, Floats]:
        """The longest n-gram of each token after its context, and the token's probability there.

        Both are 0 for a token that the model lacks.
        """
        found, factors = np.zeros(len(tokens), np.int32), np.ones(len(tokens))
        rows = np.arange(len(tokens))
        while len(rows):
            keys = contexts.astype(np.int64) * (self.end + 2) + tokens[rows]
            at = np.minimum(np.searchsorted(self._keys, keys), len(self) - 1)
            hit = self._keys[at] == keys
            found[rows[hit]] = at[hit] + 1
            goes_on = ~hit & (contexts > 0)
            rows, contexts = rows[goes_on], contexts[goes_on]
            factors[rows] *= self.backoffs[contexts]
            contexts = self.suffixes[contexts]
        return found, factors * self.probabilities[found]

    def perplexity(self, sentences: Iterable[Sequence[int]]) -> float:
        """For each token, with the ends of the sentences."""
        tokens = joined(sentences, self.end)
        ends = np.flatnonzero(tokens == self.end)
        if not len(ends):
            raise GraphemeError("perplexity needs at least one sentence")
        at = np.concatenate([[0], ends[:-1] + 1])
        contexts, total = np.full(len(at), self.start, np.int32), 0.0
        while len(at):
            contexts, probabilities = self.follow(contexts, tokens[at])
            with np.errstate(divide="ignore"):
                total -= np.log(probabilities).sum()
            goes_on = tokens[at] != self.end
            at, contexts = at[goes_on] + 1, contexts[goes_on]
        return float(np.exp(total / len(tokens)))

    def only(self, kept: Flags) -> "Estimate":
        """With these n-grams, which include their prefixes and suffixes, and the same factors."""
        rows = np.flatnonzero(kept)
        numbers = np.cumsum(kept, dtype=np.int32) - 1
        return replace(
            self,
            orders=self.orders[rows],
            prefixes=numbers[self.prefixes[rows]],
            tokens=self.tokens[rows],
            suffixes=numbers[self.suffixes[rows]],
            probabilities=self.probabilities[rows],
            backoffs=self.backoffs[rows],
        )

    def pruned(self, max_bytes: int) -> "Estimate":
        """Without the n-grams that matter least, so that the image has `max_bytes` at most."""
        from pygrapheme.lm.pruning import pruned

        return pruned(self, max_bytes)

    def image(self) -> bytes:
        from pygrapheme.lm.layout import image_of

        return image_of(self)

    def arpa(self) -> str:
        from pygrapheme.lm.arpa_files import arpa_of

        return arpa_of(self)
