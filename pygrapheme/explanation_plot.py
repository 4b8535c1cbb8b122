"""An explanation as a picture."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from pygrapheme.audio import RATE, Pcm
from pygrapheme.costs import NAT
from pygrapheme.explanation import Explanation
from pygrapheme.frames import FRAME_SECONDS, by_grapheme
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.plots import figure_in
from pygrapheme.text import printable

_RANGE_DB = 70
_LEAST_SHOWN = 0.1
_LONGEST_LABEL = 30


def _spectrogram(axes: Axes, pcm: Pcm, speech: tuple[float, float] | None) -> None:
    # The tiny offset keeps digital silence off the logarithm's pole.
    samples = np.pad(np.diff(pcm.astype(float)), (0, 512)) + 1e-3
    powers, _, _, image = axes.specgram(samples, NFFT=400, Fs=RATE, noverlap=320, cmap="Greys")
    loudest = 10 * np.log10(powers.max())
    image.set_clim(loudest - _RANGE_DB, loudest)
    axes.set_ylabel("Hz")
    for seconds, label in zip(speech or (), ("endpoints", None), strict=False):
        axes.axvline(seconds, color="tab:green", label=label)
    if speech:
        axes.legend(loc="upper right")


def _heard(axes: Axes, why: Explanation, speller: Speller) -> None:
    costs = by_grapheme(why.frames)[1][:, : len(speller.graphemes) + 1]
    probabilities = np.exp(-costs / NAT)
    for frame, label in np.argwhere(probabilities[:, 1:] > _LEAST_SHOWN):
        where = (frame + 0.5) * FRAME_SECONDS, probabilities[frame, label + 1]
        axes.text(*where, speller.graphemes[label], ha="center", va="center")
    axes.set(ylabel="heard, by probability", ylim=(0, 1.1))


def _paths(rows: Axes, losses: Axes, why: Explanation, speller: Speller) -> None:
    loop = by_grapheme(why.frames)[0][:, : len(speller.graphemes) + 1].min(axis=1).cumsum()
    times = (np.arange(len(loop)) + 0.5) * FRAME_SECONDS
    for row, (name, path) in enumerate(why.paths.items()):
        style = "--" if name == why.expected else "-"
        colour = losses.plot(times, (path.costs - loop) / NAT, style)[0].get_color()
        for label, start in zip(path.labels, path.starts, strict=True):
            rows.text(times[start], row, speller.written(bytes([label])), color=colour, ha="center")
    rows.set_yticks(range(len(why.paths)), [printable(n)[:_LONGEST_LABEL] for n in why.paths])
    rows.set_ylim(max(len(why.paths), 1) - 0.5, -0.8)
    losses.set(xlabel="seconds", ylabel="nats behind what was heard")


def plot_explanation(why: Explanation, pcm: Pcm, speller: Speller, title: str, path: Path) -> None:
    with figure_in(path, min(8 + 2 * len(pcm) / RATE, 30), 9) as figure:
        sound, heard, rows, losses = figure.subplots(4, sharex=True, height_ratios=[3, 2, 2, 3])
        _spectrogram(sound, pcm, why.speech)
        _heard(heard, why, speller)
        _paths(rows, losses, why, speller)
        losses.set_xlim(0, len(pcm) / RATE)
        figure.suptitle(title, wrap=True)
