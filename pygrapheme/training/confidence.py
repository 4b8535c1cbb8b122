"""Fits the classifier that says whether the first name is right (csrc/decide/confidence.h)."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import LinearSVC

from pygrapheme.audio import Pcm, Samples, to_pcm
from pygrapheme.errors import GraphemeError
from pygrapheme.evaluation.accuracy import plain
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.image import MODEL_MAGIC, pack, sections_of
from pygrapheme.manifest import Record
from pygrapheme.model import Model
from pygrapheme.native import ffi, lib
from pygrapheme.progress import note, tracked
from pygrapheme.recognizer import Recognizer
from pygrapheme.training.export import Floats

_LEAST_CLIPS = 200
_FEATURES = 12
_LIST_SIZES = (1, 4, 20, 100, 1000, None)
_SNRS = (None, 10, None, 3)
_CENTRES = 64
_GAMMA = 0.04
_NOISE_ONLY_SHARE = 0.03

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class _Classifier:
    weights: Floats
    """Of the features, then of the centres' kernels."""
    bias: float
    centres: Floats

    def logits(self, standard: Floats) -> Floats:
        return np.asarray(_expanded(standard, self.centres) @ self.weights + self.bias)


def _expanded(standard: Floats, centres: Floats) -> Floats:
    return (
        np.hstack([standard, rbf_kernel(standard, centres, _GAMMA)]) if len(centres) else standard
    )


def _fit(standard: Floats, right: Flags, centre_count: int) -> _Classifier:
    """Fisher's discriminant or, with centres, an SVM; then Platt's scaling to a probability.

    The SVM's kernels sit on a few cluster centres, as all its support vectors would not fit.
    """
    centres: Floats = np.empty((0, _FEATURES))
    machine = LinearDiscriminantAnalysis()
    if centre_count:
        centres = KMeans(centre_count, random_state=0).fit(standard).cluster_centers_
        machine = LinearSVC(C=0.3)
    inputs = _expanded(standard, centres)
    platt = LogisticRegression().fit(
        machine.fit(inputs, right).decision_function(inputs)[:, None], right
    )
    slope = platt.coef_.item()
    return _Classifier(
        slope * machine.coef_[0], slope * machine.intercept_[0] + platt.intercept_[0], centres
    )


def _examples(
    model: Model, clips: Sequence[tuple[str, Pcm]], names: Sequence[str], noises: Samples
) -> Iterator[tuple[list[int], bool, int]]:
    """Features, whether the first name is right, and the clip. Half of what is said is unlisted."""
    rng, features = random.Random(0), ffi.new("int32_t[]", _FEATURES)
    clips = [(plain(text), pcm) for text, pcm in clips]
    texts = sorted({text for text, _ in clips})
    others = sorted(set(map(plain, names)) - set(texts)) or texts
    rounds = [(size, snr) for size in _LIST_SIZES for snr in _SNRS]
    for size, snr in tracked(rounds, "Confidence", len(rounds)):
        rng.shuffle(texts)
        # A short list holds few of the texts, so there are many lists, each for its own few.
        step = 2 * max(size // 4, 1) if size else len(texts)
        for start in range(0, len(texts), step):
            said = set(texts[start : start + step])
            listed = texts[start : start + step : 2]
            fillers = rng.sample(
                others, min((size or len(others)) - bool(size) * len(listed), len(others))
            )
            stream = Recognizer(
                listed + [name for name in fillers if name not in said], model
            ).stream()
            for index, (text, pcm) in enumerate(clips):
                if text not in said:
                    continue
                noise = to_pcm(noises[rng.randrange(len(noises))] / 16)
                is_speech = rng.random() > _NOISE_ONLY_SHARE
                heard = Condition(noise if snr else None, snr or 0).apply(pcm, index)
                stream.restart()
                stream.feed(heard if is_speech else noise[: len(heard)])
                first = stream.finish().results[0].name
                lib.bridge_features(stream.handle, features)
                yield list(features), is_speech and first == text, index


def _section(
    model: Model, clips: Sequence[tuple[str, Pcm]], names: Sequence[str], noises: Samples
) -> bytes:
    values, right, owners = map(np.array, zip(*_examples(model, clips, names, noises), strict=True))
    if min(right.sum(), (~right).sum()) < _LEAST_CLIPS:
        return b""
    means, scales = (
        np.rint(values.mean(axis=0)),
        np.rint(256**2 / np.maximum(values.std(axis=0), 8)),
    )
    standard = ((values - means) * scales / 256**2).clip(-8, 8)
    held = owners % 4 == 0
    losses = {}
    for count in (0, _CENTRES):
        logits = _fit(standard[~held], right[~held], count).logits(standard[held])
        losses[count] = log_loss(right[held], 1 / (1 + np.exp(-logits)))
    note(f"Confidence: log loss {losses[0]:.3f} linear, {losses[_CENTRES]:.3f} SVM")
    best = _fit(standard, right, min(losses, key=losses.__getitem__))
    centres = np.column_stack([best.centres, best.weights[_FEATURES:]])
    parts = [
        means,
        scales,
        256 * best.weights[:_FEATURES],
        [256 * best.bias, 4096 * _GAMMA, len(centres)],
    ]
    numbers = np.concatenate([*parts, 256 * centres.ravel()])
    return bytes(np.rint(numbers).clip(-(2**15), 2**15 - 1).astype("<i2"))


def with_confidence(
    image: bytes, dev: Sequence[Record], names: Sequence[str], noises: Samples
) -> bytes:
    """Adds a classifier, learnt on `dev`: speakers whom the network has not heard."""
    clips = []
    for record in dev:
        with suppress(GraphemeError):  # the dev evaluation counts such a clip as a miss
            clips.append((record.text, record.audio()))
    section = _section(Model(image), clips, names, noises) if len(clips) >= _LEAST_CLIPS else b""
    if not section:
        note(f"Confidence is not trained anew: that needs {_LEAST_CLIPS} recognisable dev clips")
        section = bytes((sections_of(Model().image) | sections_of(image))["CONF"])
    return pack(MODEL_MAGIC, {**sections_of(image), "CONF": section})
