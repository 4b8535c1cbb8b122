"""Fits a classifier of features, and writes it as a section (csrc/decide/classifier.h)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import LinearSVC

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_KERNEL_WIDTH = 0.5  # gamma times the number of features


@dataclass(frozen=True)
class Classifier:
    """Fisher's discriminant or, with centres, an SVM; then Platt's scaling to a probability.

    The SVM's kernels sit on a few cluster centres, as all its support vectors would not fit.
    """

    means: Floats
    scales: Floats
    centres: Floats
    weights: Floats
    """Of the features, then of the centres' kernels."""
    bias: float

    @classmethod
    def fit(
        cls, features: Floats, right: Flags, centre_count: int, only: Sequence[int] | None = None
    ) -> "Classifier":
        """`only` names the features to use."""
        scales = np.rint(256**2 / np.maximum(features.std(axis=0), 8))
        scales *= np.isin(np.arange(len(scales)), range(len(scales)) if only is None else only)
        bare = cls(np.rint(features.mean(axis=0)), scales, features[:0], scales, 0)
        machine = LinearDiscriminantAnalysis()
        if centre_count:
            centres = KMeans(centre_count, random_state=0).fit(bare._inputs(features))
            bare = cls(bare.means, scales, centres.cluster_centers_, scales, 0)
            machine = LinearSVC(C=0.3)
        inputs = bare._inputs(features)
        margins = machine.fit(inputs, right).decision_function(inputs)
        platt = LogisticRegression().fit(margins[:, None], right)
        slope = platt.coef_.item()
        bias = slope * machine.intercept_[0] + platt.intercept_[0]
        return cls(bare.means, scales, bare.centres, slope * machine.coef_[0], bias)

    @property
    def _gamma(self) -> float:
        return _KERNEL_WIDTH / int(np.count_nonzero(self.scales))

    def _inputs(self, features: Floats) -> Floats:
        standard = ((features - self.means) * self.scales / 256**2).clip(-8, 8)
        if not len(self.centres):
            return np.asarray(standard)
        return np.hstack([standard, rbf_kernel(standard, self.centres, self._gamma)])

    def probabilities(self, features: Floats) -> Floats:
        return np.asarray(expit(self._inputs(features) @ self.weights + self.bias))

    def loss(self, features: Floats, right: Flags) -> float:
        return float(log_loss(right, self.probabilities(features)))

    def section(self) -> bytes:
        count = len(self.means)
        parts: list[ArrayLike] = [
            [count],
            self.means,
            self.scales,
            256 * self.weights[:count],
            [256 * self.bias, 4096 * self._gamma, len(self.centres)],
            256 * np.column_stack([self.centres, self.weights[count:]]).ravel(),
        ]
        return bytes(np.rint(np.concatenate(parts)).clip(-(2**15), 2**15 - 1).astype("<i2"))
