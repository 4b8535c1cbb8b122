"""Semi-continuous HMMs: all tied states weigh the same Gaussians. Viterbi training."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pygrapheme.progress import tracked
from pygrapheme.training.alignment import SILENCE, STATES, Features, Gaussians, Indices, best_paths
from pygrapheme.training.tying import Tying

GAUSSIANS = 1009
LEAST_VARIANCE = 0.1

_BATCH = 32
_CHUNK = 512  # frames whose densities fit the cache
_MOST_FRAMES = 16_384  # of one state; more add only time
_BORROWED_FRAMES = 15
_NEGLIGIBLE = 30  # nats; it keeps denormal numbers out
SHARPNESS = 0.7
"""Densities are raised to this power: in 39 dimensions, the nearest Gaussian would take all."""


@dataclass
class Utterance:
    frames: Features
    chain: Indices
    """The tied state at each position, as `tied_chain` gives it."""
    path: Indices | None
    """The position in the chain at each frame."""


@dataclass(frozen=True)
class Hmms:
    centre: Features
    rotation: Features
    """The Gaussians see (features - centre) @ rotation."""
    codebook: Gaussians
    weights: Features
    """[state, Gaussian]. State 0 is silence; unit u has the states from STATES * (u - 1) + 1."""
    counts: Indices
    """Of each state's frames."""


def tied_chain(words: list[bytes], tying: Tying) -> Indices:
    """Like alignment.state_chain, and of the same length."""
    chain = [SILENCE]
    for word in words:
        chain += [STATES * (u - 1) + 1 + s for u in tying.units_of([word]) for s in range(STATES)]
        chain.append(SILENCE)
    return np.array(chain)


def densities(codebook: Gaussians, frames: Features, sharpness: float) -> Features:
    """Relative to each frame's greatest."""
    precisions = sharpness / codebook.variances
    constants = (codebook.means**2 * precisions + sharpness * np.log(codebook.variances)).sum(1)
    factors = np.column_stack([-constants / 2, codebook.means * precisions, -precisions / 2])
    logs = _powers(frames) @ factors.T
    logs -= logs.max(axis=1, keepdims=True)
    return np.asarray(np.exp(np.maximum(logs, -_NEGLIGIBLE, out=logs), out=logs))


def _powers(frames: Features) -> Features:
    return np.hstack([np.ones_like(frames[:, :1]), frames, frames**2])


def _gaussians_of(moments: Features) -> Gaussians:
    """From sums of `_powers`. A Gaussian with few frames leans toward unit variance."""
    counts, (sums, squares) = moments[:, :1] + 1e-3, np.split(moments[:, 1:], 2, axis=1)
    means = sums / counts
    variances = (squares - sums * means + 10) / (counts + 10)
    return Gaussians(means, np.maximum(variances, LEAST_VARIANCE))


def _groups(frames: Features, owners: Indices, most: int) -> Iterator[tuple[int, Features]]:
    """Each owner with its frames, evenly thinned to `most`."""
    order = owners.argsort(kind="stable")
    for owner, own in enumerate(np.split(order, np.cumsum(np.bincount(owners))[:-1])):
        if len(own):
            yield owner, frames[own[:: len(own) // most + 1]]


def _rotation(frames: Features, classes: Indices) -> Features:
    """Semi-tied covariances (Gales 1999): the axes along which diagonal Gaussians lose least."""
    size = frames.shape[1]
    groups = [own for _, own in _groups(frames, classes, _MOST_FRAMES) if len(own) > size]
    prior = np.diag(frames.var(axis=0) / 100 + 1e-6)
    spreads = np.array([np.cov(own.T) + prior for own in groups or [frames]])
    rows = np.diag(spreads.mean(axis=0).diagonal() ** -0.5)
    for _ in range(20):
        variances = ((rows @ spreads) * rows).sum(axis=2)
        for index, weighted in enumerate(np.tensordot(1 / variances.T, spreads, 1)):
            cofactors = np.linalg.inv(rows)[:, index]
            row = np.linalg.solve(weighted, cofactors)
            rows[index] = row * np.sqrt(len(spreads) / (row @ cofactors))
    rows /= np.sqrt(((rows @ spreads) * rows).sum(axis=2).mean(axis=0))[:, None]
    # The most telling axes come first, so that the core can give up on a Gaussian early.
    order = np.argsort(-(frames[:: len(frames) // 50_000 + 1] @ rows.T).var(axis=0))
    return np.asarray(rows[order].T, np.float32)


def _start_codebook(frames: Features, classes: Indices, size: int) -> Gaussians:
    """Each monographeme state brings a mixture of its own, larger if it is frequent."""
    rng, moments = np.random.default_rng(0), []
    ends = np.cumsum(np.bincount(classes) ** 0.6)
    shares = np.diff(np.rint(ends * size / ends[-1]), prepend=0).astype(int)
    for owner, own in _groups(frames, classes, _MOST_FRAMES):
        if shares[owner]:
            means = rng.choice(own, shares[owner])
            mixture = Gaussians(means, np.ones_like(means))
            for _ in range(8):
                near = densities(mixture, own, 1)
                sums = (near / near.sum(axis=1, keepdims=True)).T @ _powers(own)
                mixture = _gaussians_of(sums)
            moments.append(sums)
    return _gaussians_of(np.concatenate(moments))


def _reestimate(
    codebook: Gaussians, weights: Features, frames: Features, states: Indices, sharpness: float
) -> tuple[Gaussians, Features]:
    """One step of EM. Returns the new Gaussians, and each state's frames in each old one."""
    moments = np.zeros((len(codebook.means), 1 + 2 * frames.shape[1]), np.float32)
    occupancy = np.zeros_like(weights)
    for state, own in _groups(frames, states, _MOST_FRAMES):
        for start in range(0, len(own), _CHUNK):
            chunk = own[start : start + _CHUNK]
            near = densities(codebook, chunk, sharpness)
            sums = near.T @ (_powers(chunk) / (near @ weights[state])[:, None])
            sums *= weights[state, :, None]
            moments += sums
            occupancy[state] += sums[:, 0]
    return _gaussians_of(moments), occupancy


def _smoothed(occupancy: Features, classes: Indices) -> Features:
    """Each state borrows from the same state of its grapheme in all contexts."""
    pooled = np.equal.outer(classes, classes).astype(np.float32) @ occupancy + 1e-3
    weights = occupancy + _BORROWED_FRAMES * pooled / pooled.sum(axis=1, keepdims=True)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True) + 1e-6, np.float32)


def fit(utterances: list[Utterance], tying: Tying, size: int, rounds: int) -> Hmms:
    """From the utterances that have a path."""
    aligned = [(u.frames, u.chain[u.path]) for u in utterances if u.path is not None]
    frames, states = (np.concatenate(parts) for parts in zip(*aligned, strict=True))
    graphemes = tying.graphemes[1:, None]
    classes = np.concatenate([[SILENCE], (STATES * graphemes + np.arange(STATES)).ravel()])
    centre = frames.mean(axis=0, dtype=np.float64).astype(np.float32)
    frames -= centre
    rotation = _rotation(frames, classes[states])
    frames = frames @ rotation
    codebook = _start_codebook(frames, classes[states], size)
    weights = np.full((len(classes), size), 1 / size, np.float32)
    for left in tracked(range(rounds, -2, -1), "Gaussians", rounds + 2):
        # The last two rounds fit only the weights, to the densities that the core will use.
        moved, occupancy = _reestimate(
            codebook, weights, frames, states, 1 if left > 0 else SHARPNESS
        )
        codebook, weights = moved if left > 0 else codebook, _smoothed(occupancy, classes)
    return Hmms(centre, rotation, codebook, weights, np.bincount(states, minlength=len(classes)))


def realign(hmms: Hmms, utterances: list[Utterance]) -> None:
    def costs(utterance: Utterance) -> Features:
        rotated = (utterance.frames - hmms.centre) @ hmms.rotation
        states = [SILENCE, *utterance.chain[utterance.chain != SILENCE]]
        mixed = densities(hmms.codebook, rotated, SHARPNESS) @ hmms.weights[states].T
        return np.asarray(-np.log(mixed))

    ordered = sorted(utterances, key=lambda utterance: len(utterance.frames))
    starts = range(0, len(ordered), _BATCH)
    for start in tracked(starts, "Realigning", len(starts)):
        batch = ordered[start : start + _BATCH]
        spoken = [utterance.chain != SILENCE for utterance in batch]
        columns = [np.cumsum(is_spoken) * is_spoken for is_spoken in spoken]
        for utterance, path in zip(batch, best_paths([*map(costs, batch)], columns), strict=True):
            utterance.path = path
