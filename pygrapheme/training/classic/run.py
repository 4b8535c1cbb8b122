"""A corpus in, a model image of the paper's kind out. It takes minutes, on one core."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from pygrapheme.audio import Samples, speech_power
from pygrapheme.errors import GraphemeError
from pygrapheme.progress import tracked
from pygrapheme.training.alignment import STATES, Features
from pygrapheme.training.classic.export import MOST_STATES, Tuning, image_of
from pygrapheme.training.classic.features import band_powers, features_of
from pygrapheme.training.classic.hmms import GAUSSIANS, Utterance, fit, realign, tied_chain
from pygrapheme.training.clips import Clip, Clips
from pygrapheme.training.frontend import BANDS
from pygrapheme.training.noise import Random, noise_bank, read_folder
from pygrapheme.training.preparation import Corpus
from pygrapheme.training.recipe import Recipe, Source
from pygrapheme.training.tying import Tying

_MOST_SECONDS = 6 * 3600  # their features are held in memory
_MOST_CANDIDATES = 100_000
_NOISES = 48
_CLEAN_SHARE = 0.4
_LONGEST_PAUSE = 20  # spectra
_RIPPLE_DB = 2
_ROUNDS = 2


def _chosen(clips: Clips, rng: Random) -> Iterator[Clip]:
    """Sources get their shares of the time. Within one, speakers with little of it come first."""
    by_source: dict[Source, list[Clip]] = {}
    for clip in clips.sample(_MOST_CANDIDATES):
        if clip.words:
            by_source.setdefault(clip.source, []).append(clip)
    shares = [s.share or sum(c.seconds for c in own) / 3600 for s, own in by_source.items()]
    for own, share in zip(by_source.values(), shares, strict=True):
        spoken: Counter[str] = Counter()
        for clip in own:
            spoken[clip.record.speaker] += len(clip.pcm)
        own.sort(key=lambda clip: rng.exponential() * spoken[clip.record.speaker] ** 0.5)
        seconds = np.cumsum([clip.seconds for clip in own])
        yield from own[: seconds.searchsorted(_MOST_SECONDS * share / sum(shares)) + 1]


def _utterance(clip: Clip, tying: Tying, noise: Features, rng: Random) -> Utterance:
    """With pauses around it, in noise, and through some other microphone."""
    powers, chain = band_powers(clip.pcm), tied_chain(clip.words, tying)
    pauses = tuple(rng.integers(_LONGEST_PAUSE, size=2) * rng.integers(2))
    path = None
    if clip.alignment:
        known = clip.alignment.array.take(range(len(powers)), mode="clip")
        path = np.pad(known, pauses, constant_values=(0, len(chain) - 1))
    powers = np.pad(powers, (pauses, (0, 0)))
    snr = rng.uniform(40, 70) if rng.random() < _CLEAN_SHARE else rng.uniform(8, 40)
    excerpt = noise.take(rng.integers(len(noise)) + np.arange(len(powers)), axis=0, mode="wrap")
    powers += excerpt * (speech_power(clip.pcm.astype(np.float32)) / 10 ** (snr / 10))
    ripple = np.interp(range(BANDS), np.linspace(0, BANDS - 1, 6), rng.normal(0, _RIPPLE_DB, 6))
    powers *= 10 ** (ripple / 10)
    return Utterance(features_of(powers), chain, path)


def train_classic(corpus: Corpus, recipe: Recipe) -> tuple[bytes, Samples]:
    """The image, with no confidence yet, and the noises that it has heard."""
    if STATES * len(corpus.tying.graphemes) > MOST_STATES:
        raise GraphemeError(f"the classic scorer takes {MOST_STATES // STATES} units at most")
    rng = np.random.default_rng(recipe.seed)
    clips = list(_chosen(corpus.clips, rng))
    if not any(clip.alignment for clip in clips):
        raise GraphemeError("the classic scorer needs some recordings that are not synthetic")
    noises = noise_bank(rng, read_folder(recipe.noise), [clip.pcm for clip in clips], _NOISES)
    spectra = [band_powers(noise) for noise in noises]
    utterances = [
        _utterance(clip, corpus.tying, spectra[rng.integers(_NOISES)], rng)
        for clip in tracked(clips, "Features", len(clips))
    ]
    # The first HMMs come from the monographemes' alignment, and then align everything.
    realign(fit(utterances, corpus.tying, GAUSSIANS, rounds=0), utterances)
    hmms = fit(utterances, corpus.tying, GAUSSIANS, _ROUNDS)
    return image_of(hmms, corpus.tying, recipe.language, Tuning()), noises
