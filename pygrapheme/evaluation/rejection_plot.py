"""The error curves and the calibration curve of a set of trials."""

from collections.abc import Sequence
from pathlib import Path

from pygrapheme.evaluation.accuracy import Trial
from pygrapheme.evaluation.rejection import error_rates, reliability
from pygrapheme.plots import figure_in


def plot_rejection(trials: Sequence[Trial], path: Path) -> None:
    with figure_in(path, 10, 4.5) as figure:
        errors, calibration = figure.subplots(1, 2)
        thresholds, false_rejects, false_accepts = error_rates(trials)
        errors.plot(thresholds, 100 * false_rejects, label="right names rejected")
        errors.plot(thresholds, 100 * false_accepts, label="wrong names accepted")
        errors.axvline(0.5, color="grey", linestyle=":", label="default threshold")
        errors.set(title="Errors", xlabel="threshold", ylabel="%", ylim=(0, 50))
        errors.legend()
        confidence, right, counts = reliability(trials)
        calibration.plot([0, 1], [0, 1], color="grey", linestyle=":")
        calibration.plot(confidence, right)
        calibration.scatter(confidence, right, 10 + 500 * counts / counts.sum())
        calibration.set(title="Calibration", xlabel="confidence", ylabel="share right")
