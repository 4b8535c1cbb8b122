"""How well `confidence` and `accepted` tell right answers from wrong ones."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pygrapheme.errors import GraphemeError
from pygrapheme.evaluation.accuracy import Trial, run_trials
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.manifest import Record
from pygrapheme.recognizer import Recognizer
from pygrapheme.text import plain

_BINS = 10

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def half_of(texts: Sequence[str], seed: int = 0) -> set[str]:
    distinct = sorted(set(texts))
    return set(random.Random(seed).sample(distinct, len(distinct) // 2))


def lists_without(
    unlisted: set[str], texts: Sequence[str], names: Sequence[str], size: int | None, seed: int = 0
) -> Iterator[tuple[list[str], set[str]]]:
    """Lists of `size` names, each with the plain texts that are to be said to it.

    A short list holds few of the texts, so there are many lists, each for its own few.
    """
    rng = random.Random(seed)
    names = [name for name in names if plain(name) not in unlisted]
    if size is None:
        yield names, set(texts)
        return
    listed, missing = sorted(set(texts) - unlisted), sorted(unlisted)
    rng.shuffle(listed)
    rng.shuffle(missing)
    count = -(-len(listed) // max(size // 4, 1))
    for number in range(count):
        own = listed[number::count]
        drawn = rng.sample(names, min(size, len(names)))
        others = [name for name in drawn if plain(name) not in own]
        yield (own + others)[:size], {*own, *missing[number::count]}


def rejection_trials(
    recognizer_for: Callable[[list[str]], Recognizer],
    records: Sequence[Record],
    names: Sequence[str],
    condition: Condition,
    size: int | None = None,
) -> tuple[list[Trial], set[str]]:
    """With half of the texts off the list, which are returned too."""
    texts = [plain(record.text) for record in records]
    unlisted, trials = half_of(texts), []
    if not unlisted:
        raise GraphemeError("measuring confidence needs recordings of two texts or more")
    for listed, said in lists_without(unlisted, texts, names, size):
        chosen = [index for index, text in enumerate(texts) if text in said]
        trials += run_trials(recognizer_for(listed), records, condition, chosen)
    return trials, unlisted


def _outcomes(trials: Sequence[Trial]) -> tuple[Floats, Flags]:
    confidence = np.array([trial.recognition.confidence for trial in trials])
    return confidence, np.array([trial.is_within(1) for trial in trials])


def error_rates(trials: Sequence[Trial]) -> tuple[Floats, Floats, Floats]:
    """Thresholds, and the shares that each rejects falsely and accepts falsely."""
    confidence, right = _outcomes(trials)
    thresholds = np.append(np.unique(confidence), 1.001)

    def share_below(values: Floats) -> Floats:
        return np.searchsorted(np.sort(values), thresholds) / max(len(values), 1)

    false_accepts = (1 - share_below(confidence[~right])) * (~right).any()
    return thresholds, share_below(confidence[right]), false_accepts


def reliability(trials: Sequence[Trial]) -> tuple[Floats, Floats, NDArray[np.int64]]:
    """For each bin of confidence that is not empty: its mean, the share right, and the count."""
    confidence, right = _outcomes(trials)
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    counts = np.bincount(bins)
    means = (np.bincount(bins, x)[counts > 0] / counts[counts > 0] for x in (confidence, right))
    return next(means), next(means), counts[counts > 0]


@dataclass(frozen=True)
class Rejection:
    """In per cent. A right first name is a positive, and anything else a negative."""

    equal_error_rate: float
    calibration_error: float
    right_accepted: float
    unlisted_accepted: float

    @classmethod
    def of(cls, trials: Sequence[Trial], unlisted_texts: set[str]) -> "Rejection":
        def accepted(chosen: list[Trial]) -> float:
            return sum(trial.recognition.accepted for trial in chosen) / max(len(chosen), 1)

        _, false_rejects, false_accepts = error_rates(trials)
        equal = np.abs(false_rejects - false_accepts).argmin()
        confidence, right, counts = reliability(trials)
        shares = (
            (false_rejects[equal] + false_accepts[equal]) / 2,
            np.abs(confidence - right) @ counts / len(trials),
            accepted([trial for trial in trials if trial.is_within(1)]),
            accepted([trial for trial in trials if plain(trial.record.text) in unlisted_texts]),
        )
        return cls(*(round(100 * float(value), 1) for value in shares))
