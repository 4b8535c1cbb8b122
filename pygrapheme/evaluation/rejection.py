"""How well `confidence` and `accepted` tell right answers from wrong ones."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pygrapheme.evaluation.accuracy import Trial, plain
from pygrapheme.manifest import Record

_BINS = 10


def half_of_the_texts(records: Sequence[Record]) -> set[str]:
    texts = sorted({plain(record.text) for record in records})
    return set(random.Random(0).sample(texts, len(texts) // 2))


@dataclass(frozen=True)
class Rejection:
    """In per cent. A right first name is a positive, and anything else a negative."""

    equal_error_rate: float
    calibration_error: float
    right_accepted: float
    unlisted_accepted: float

    @classmethod
    def of(cls, trials: Sequence[Trial], unlisted_texts: set[str]) -> "Rejection":
        confidence = np.array([trial.recognition.confidence for trial in trials])
        accepted = np.array([trial.recognition.accepted for trial in trials])
        right = np.array([trial.is_within(1) for trial in trials])
        unlisted = np.array([plain(trial.record.text) in unlisted_texts for trial in trials])

        def share(flags: NDArray[np.bool_]) -> float:
            return float(flags.sum() / max(len(flags), 1))

        rates = [
            (share(confidence[right] < t), share(confidence[~right] >= t)) for t in {*confidence, 2}
        ]
        equal = sum(min(rates, key=lambda pair: (abs(pair[0] - pair[1]), pair))) / 2
        bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
        calibration = np.abs(np.bincount(bins, confidence - right)).sum() / len(trials)
        shares = equal, calibration, share(accepted[right]), share(accepted[unlisted])
        return cls(*(round(100 * float(value), 1) for value in shares))
