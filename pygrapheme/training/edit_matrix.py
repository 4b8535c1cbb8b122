"""Learns what each edit costs from chains that were heard beside what was said.

A matrix is [heard, said] in 1/8 nat, and label 0 is nothing (csrc/match/edits.h).
"""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

EDIT_NAT = 8
_WHOLE_EDIT = 5 * EDIT_NAT
_NEGATIVE_DIAGONAL = -0.25
_DEAREST = 127
_SMOOTHING = 30
"""Each grapheme counts as said this many times more, with the errors of the average one."""
_LENGTH_COST = 1.5 * EDIT_NAT
"""Of each grapheme by which a name is longer than the chain. It hardly changes the names that an
n-gram's chains find, but cheap deletions would keep the mapper in every corner of the tree."""
_MOST_ROUNDS = 30

Matrix = NDArray[np.int8]
Counts = NDArray[np.float64]
Pair = tuple[bytes, bytes]
"""The graphemes that were heard, and those that were said."""
Kind = Callable[[Counts], Counts]


def unweighted(labels: int, cost: int = _WHOLE_EDIT) -> Matrix:
    return np.asarray(cost * (1 - np.eye(labels)), np.int8)


def _padded(chains: list[bytes]) -> NDArray[np.uint8]:
    longest = max(map(len, chains))
    joined = b"".join(chain.ljust(longest, b"\0") for chain in chains)
    return np.frombuffer(joined, np.uint8).reshape(len(chains), longest).T


def count_edits(pairs: Iterable[Pair], matrix: Matrix) -> Counts:
    """Over all the best alignments of each pair, which share its one count equally."""
    times = Counter(pairs)
    heard, said = (_padded(list(side)) for side in zip(*times, strict=True))
    nothing = np.zeros(len(times), np.uint8)
    cells = list(np.ndindex(len(heard) + 1, len(said) + 1))[1:]

    def steps_into(i: int, j: int) -> list[tuple[tuple[int, int], tuple[NDArray[np.uint8], ...]]]:
        return (
            ([((i - 1, j - 1), (heard[i - 1], said[j - 1]))] if i and j else [])
            + ([((i - 1, j), (heard[i - 1], nothing))] if i else [])
            + ([((i, j - 1), (nothing, said[j - 1]))] if j else [])
        )

    costs = np.zeros((len(heard) + 1, len(said) + 1, len(times)), np.int32)
    paths = np.ones(costs.shape)
    for cell in cells:
        steps = steps_into(*cell)
        totals = np.array([costs[before] + matrix[edit] for before, edit in steps])
        costs[cell] = totals.min(axis=0)
        paths[cell] = ((totals == costs[cell]) * [paths[before] for before, _ in steps]).sum(axis=0)

    shares, counts = np.zeros(costs.shape), np.zeros(matrix.shape)
    ends = np.array([[len(side) for side in pair] for pair in times]).T
    shares[ends[0], ends[1], np.arange(len(times))] = list(times.values())
    for cell in reversed(cells):
        for before, edit in steps_into(*cell):
            is_best = costs[before] + matrix[edit] == costs[cell]
            share = is_best * shares[cell] * paths[before] / paths[cell]
            shares[before] += share
            np.add.at(counts, edit, share)
    return counts


def plain(counts: Counts) -> Counts:
    """The paper's: one less the share of each way in which a grapheme was heard."""
    counts = counts + 1e-6 * np.eye(len(counts))  # one that was never said is heard as itself
    return np.asarray(_WHOLE_EDIT * (1 - counts / counts.sum(axis=0)))


def negative_diagonal(counts: Counts) -> Counts:
    """The paper's second: the same, with a fixed reward for each grapheme that agrees."""
    return np.where(np.eye(len(counts)), _NEGATIVE_DIAGONAL * _WHOLE_EDIT, plain(counts))


def log_likelihood(counts: Counts) -> Counts:
    """-ln P(heard | said). Each grapheme that is said is one chance for an insertion."""
    counts = counts + 0.01
    said = counts[:, 1:].sum()
    right, deleted = np.trace(counts[1:, 1:]) / said, counts[0, 1:].sum() / said
    heard = counts[1:].sum(axis=1) + _SMOOTHING
    average = np.tile(
        np.append(deleted, (1 - right - deleted) * heard / heard.sum()), (len(counts), 1)
    ).T
    np.fill_diagonal(average, right)
    shares = (counts + _SMOOTHING * average) / (counts.sum(axis=0) + _SMOOTHING)
    shares[:, 0] = (counts[:, 0] + 1) / (said + counts[:, 0].sum())
    return np.asarray(-EDIT_NAT * np.log(shares))


def short_log_likelihood(counts: Counts) -> Counts:
    costs = log_likelihood(counts)
    costs[0] += _LENGTH_COST
    costs[:, 0] -= _LENGTH_COST
    return costs


def lattice_errors(counts: Counts) -> Counts:
    """Dearer than a chain's, since a lattice's own alternatives cover the likely errors."""
    return np.asarray((1.5 * log_likelihood(counts) + 2 * EDIT_NAT) * (1 - np.eye(len(counts))))


KINDS: dict[str, Kind] = {
    "plain": plain,
    "negative diagonal": negative_diagonal,
    "log-likelihood": short_log_likelihood,
}


def learn_matrix(pairs: list[Pair], labels: int, kind: Kind) -> Matrix:
    """Aligns, counts and weighs anew, until the matrix is one that there has been before."""
    matrix, seen = unweighted(labels), set[bytes]()
    while matrix.tobytes() not in seen and len(seen) < _MOST_ROUNDS:
        seen.add(matrix.tobytes())
        costs = np.rint(kind(count_edits(pairs, matrix)))
        matrix = costs.clip(max=_DEAREST + min(costs.min(), 0)).astype(np.int8)
        matrix[0, 0] = 0
    return matrix
