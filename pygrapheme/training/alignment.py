"""Monographeme HMMs from a flat start, and forced alignment with them."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from hmmlearn.hmm import GaussianHMM
from numpy.typing import NDArray
from python_speech_features import delta, mfcc

from pygrapheme.audio import RATE
from pygrapheme.progress import tracked
from pygrapheme.training.clips import Clip

STATES = 3
SILENCE = 0
"""The model of pauses; grapheme g has the models STATES * g onwards."""

_ROUNDS = 10
_SKIP_COST = 6.0
_BATCH = 32
_START_SEGMENTS = 150

Features = NDArray[np.float32]
Indices = NDArray[np.int64]


def cepstra(clip: Clip) -> Features:
    """39 MFCC features for each 10 ms, relative to the clip's loud frames."""
    dither = np.random.default_rng(0).normal(size=len(clip.pcm))
    signal = clip.pcm * (8000 / max(int(clip.pcm.max()), 1)) + 4 * dither
    static = mfcc(signal, RATE, winfunc=np.hamming)
    static -= 0.7 * static[static[:, 0] > static[:, 0].max() - 7].mean(axis=0)
    static[:, 0] -= static[:, 0].max()
    speed = delta(static, 2)
    return np.hstack([static, speed, delta(speed, 2)]).astype(np.float32)


def state_chain(words: list[bytes]) -> Indices:
    """The model of each state on the way through the words, with a pause around each word."""
    chain = [SILENCE]
    for word in words:
        chain += [STATES * label + state for label in word for state in range(STATES)] + [SILENCE]
    return np.array(chain)


@dataclass(frozen=True)
class Gaussians:
    means: Features
    variances: Features

    def costs(self, frames: Features) -> Features:
        precision = 1 / self.variances
        constant = (self.means**2 * precision + np.log(self.variances)).sum(axis=1)
        quadratic = frames**2 @ precision.T - 2 * frames @ (self.means * precision).T
        return np.asarray(0.5 * (quadratic + constant))


def best_paths(costs: list[Features], chains: list[Indices]) -> list[Indices]:
    """Viterbi through many chains at once. Pauses are optional; a state may be skipped."""
    count, length, width = len(costs), max(map(len, costs)), max(map(len, chains))
    emissions = np.zeros((length, count, width), np.float32)
    skip_costs = np.full((count, width), _SKIP_COST, np.float32)
    for row, (cost, chain) in enumerate(zip(costs, chains, strict=True)):
        emissions[: len(cost), row, : len(chain)] = cost[:, chain]
        skip_costs[row, 1 : len(chain)][chain[:-1] == SILENCE] = 0
    totals = np.full((length, count, width + 2), 1e20, np.float32)
    totals[0, :, 2:4] = emissions[0, :, :2]
    for time in range(1, length):
        before = totals[time - 1]
        best = np.minimum(np.minimum(before[:, 2:], before[:, 1:-1]), before[:, :-2] + skip_costs)
        totals[time, :, 2:] = best + emissions[time]
    paths = []
    for row, (cost, chain) in enumerate(zip(costs, chains, strict=True)):
        path = np.empty(len(cost), np.int64)
        state = len(chain) - 2 + int(totals[len(cost) - 1, row, len(chain) :][:2].argmin())
        for time in range(len(cost) - 1, -1, -1):
            path[time] = state
            skip, step, stay = totals[time - 1, row, state : state + 3].tolist()
            skip += skip_costs[row, state]
            state -= 0 if stay <= min(step, skip) else 1 if step <= skip else 2
        paths.append(path)
    return paths


def align(models: Gaussians, features: list[Features], chains: list[Indices]) -> Iterator[Indices]:
    """For each clip, the position in its chain at each frame. Fastest if sorted by length."""
    for start in range(0, len(features), _BATCH):
        costs = [models.costs(frames) for frames in features[start : start + _BATCH]]
        yield from best_paths(costs, chains[start : start + _BATCH])


def _start_models(clips: list[Clip], features: list[Features], graphemes: int) -> Gaussians:
    """Shares each clip's loud stretch evenly among its graphemes, and fits an HMM to each."""
    everything = np.concatenate(features)
    means = np.tile(everything.mean(axis=0), (STATES * (graphemes + 1), 1))
    variances = np.tile(everything.var(axis=0) + 1e-3, (len(means), 1))
    means[SILENCE] = everything[everything[:, 0] <= np.percentile(everything[:, 0], 10)].mean(
        axis=0
    )
    segments = defaultdict(list)
    for clip, frames in zip(clips, features, strict=True):
        labels, loud = b"".join(clip.words), np.flatnonzero(frames[:, 0] > -6)
        cuts = np.linspace(loud[0], loud[-1] + 1, len(labels) + 1).astype(int)
        for label, (start, end) in zip(labels, pairwise(cuts), strict=True):
            if end - start >= STATES:
                segments[label].append(frames[start:end])
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    for label, found in segments.items():
        chosen = found[:: len(found) // _START_SEGMENTS + 1]
        hmm = GaussianHMM(STATES, n_iter=2, params="mc", init_params="")
        hmm.startprob_ = np.eye(STATES)[0]
        hmm.transmat_ = np.array([[0.6, 0.4, 0], [0, 0.6, 0.4], [0, 0, 1]])
        thirds = zip(*(np.array_split(segment, STATES) for segment in chosen), strict=True)
        hmm.means_ = np.array([np.concatenate(third).mean(axis=0) for third in thirds])
        hmm.covars_ = variances[:STATES]
        hmm.fit(np.concatenate(chosen), [len(segment) for segment in chosen])
        own = slice(STATES * label, STATES * (label + 1))
        means[own] = np.where(np.isfinite(hmm.means_), hmm.means_, means[own])
        fitted = np.nan_to_num(hmm.covars_.diagonal(axis1=1, axis2=2))
        variances[own] = (variances[own] + fitted) / 2
    return Gaussians(means, variances)


def train_monographemes(clips: list[Clip], graphemes: int) -> Gaussians:
    """Viterbi training from the start models."""
    clips = sorted(clips, key=lambda clip: clip.seconds)
    features = [cepstra(clip) for clip in clips]
    chains = [state_chain(clip.words) for clip in clips]
    models = _start_models(clips, features, graphemes)
    frames = np.concatenate(features)
    floor = 0.05 * frames.var(axis=0) + 1e-3
    for _ in tracked(range(_ROUNDS), "Flat start", _ROUNDS):
        paths = align(models, features, chains)
        owners = np.concatenate([chain[path] for chain, path in zip(chains, paths, strict=True)])
        for model in np.flatnonzero(np.bincount(owners) >= 10):
            own = frames[owners == model]
            models.means[model], models.variances[model] = own.mean(axis=0), own.var(axis=0) + floor
    return models
