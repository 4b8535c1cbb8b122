"""Draws clips, changes their voice, room and noise, and passes them through the C front end."""

import os
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, count
from typing import NamedTuple

import numpy as np
import scipy.fft
import torch
from numpy.typing import NDArray
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from pygrapheme.audio import RATE, Samples, speech_power, to_pcm, window_powers
from pygrapheme.image import MODEL_MAGIC, pack
from pygrapheme.parallel import core_count
from pygrapheme.training.clips import Clip, array_on_disk
from pygrapheme.training.frontend import (
    BANDS,
    HOP,
    PATCH_SPECTRA,
    SPECTRA_PER_FRAME,
    WINDOW,
    frontend_section,
    patches_of,
)
from pygrapheme.training.network import TEACHER_SIZE
from pygrapheme.training.noise import (
    CHANNEL_SAMPLES,
    NOISE_SAMPLES,
    Random,
    channel_bank,
    noise_bank,
    read_folder,
)
from pygrapheme.training.preparation import Corpus
from pygrapheme.training.recipe import Recipe, Source
from pygrapheme.training.teacher import TEACHER_HOP

BATCHES_PER_DRAW = 25
_BANK_SIZE = 600
_MOST_WORKERS = 32
_FFT_ROWS = 16
_SPEAKER_SLOTS = 2**20
_CHANNEL_DELAY = 128
_NOISE_ONLY_SHARE = 0.02
_CHANNEL_SHARE = 0.85


class Batch(NamedTuple):
    patches: torch.Tensor
    units: torch.Tensor
    """The targets of the first len(unit_counts) clips, one after the other."""
    unit_counts: torch.Tensor
    speech: torch.Tensor
    teacher: torch.Tensor
    taught: torch.Tensor
    """The frames that have a teacher's target."""


@dataclass(frozen=True, slots=True)
class _Example:
    clip: Clip
    start: int
    end: int
    units: list[int] | None
    frontend: int
    frames: int


def _random_frontend(rng: Random) -> tuple[int, bytes]:
    hop = int(HOP * np.clip(np.exp(rng.normal(-0.02, 0.13)), 0.7, 1.25))
    knots = [0, 400, 1000, 2000, 3500, 6000, 8000]
    factors = np.exp(rng.normal(0, 0.055) + rng.normal(0, 0.025, len(knots)))
    factors[-1] = min(factors[-1], 1.03)
    section = frontend_section(hop, lambda hz: hz * np.interp(hz, knots, factors))
    return hop, pack(MODEL_MAGIC, {"FRNT": section})


def _fft_size(least: int) -> int:
    """One of few sizes, whose plans stay cached."""
    step = 1 << (least.bit_length() - 3)
    return step * next(factor for factor in (5, 6, 8) if step * factor >= least)


def _speech_windows(samples: Samples) -> NDArray[np.bool_]:
    """Which 10 ms hold speech. The difference signal lifts weak fricatives."""
    powers = window_powers(samples, HOP) + 2 * window_powers(
        np.diff(samples, append=samples[-1]), HOP
    )
    floor = min(8 * np.partition(powers, len(powers) // 12)[len(powers) // 12], powers.max() / 150)
    return np.convolve(powers > max(powers.max() / 1500, floor), np.ones(5))[2:-2] > 0


class Batches:
    """Draw number n is the same in every run with the same seed and rank."""

    def __init__(self, corpus: Corpus, recipe: Recipe, rank: int = 0) -> None:
        self.corpus, self.recipe, self.rank = corpus, recipe, rank
        self.clips = corpus.clips.where(lambda clip: clip.words or clip.teacher)
        rng = np.random.default_rng([recipe.seed, rank])
        size = min(_BANK_SIZE, 10 + recipe.steps // 4)
        talkers = [clip.pcm for clip in self.clips.sample(size)]
        self.noises = noise_bank(rng, read_folder(recipe.noise), talkers, size)
        self.channels = channel_bank(rng, read_folder(recipe.impulses), 2 * size)
        self.frontends = [_random_frontend(rng) for _ in range(2 * size)]
        self.cumulative = array_on_disk(accumulate(self._weights()), np.float64, self.clips.folder)

    def _weights(self) -> Iterator[float]:
        """Sources get their shares. Within one, speakers with few clips are drawn more often."""
        spoken = np.zeros(_SPEAKER_SLOTS, np.int32)

        def slot(clip: Clip) -> int:
            return zlib.crc32(ascii([clip.source.manifest, clip.record.speaker]).encode()) % len(
                spoken
            )

        def boost(clip: Clip) -> float:
            return float(max(spoken.item(slot(clip)), 10) ** -0.25)

        for clip in self.clips:
            spoken[slot(clip)] += 1
        hours: dict[Source, float] = defaultdict(float)
        drawn: dict[Source, float] = defaultdict(float)
        for clip in self.clips:
            hours[clip.source] += clip.seconds / 3600
            drawn[clip.source] += boost(clip) * min(clip.seconds, 2.5)
        for clip in self.clips:
            share = hours[clip.source] if clip.source.share is None else clip.source.share
            yield share * boost(clip) / drawn[clip.source]

    def _example(self, rng: Random) -> _Example:
        clip = self.clips[int(self.cumulative.searchsorted(rng.random() * self.cumulative[-1]))]
        start, end, words = 0, len(clip.pcm), clip.words
        if not words:
            size = min(int(rng.uniform(1.5, 3.5) * RATE), end)
            start = int(rng.integers(end - size + 1))
            end = start + size
        elif rng.random() < _NOISE_ONLY_SHARE:
            end, words = 0, []
        elif clip.word_spans is not None and len(words) > 2 and rng.random() < clip.seconds / 5:
            # Words cut out of sentences are more like names, and cheaper to align.
            length = int(rng.integers(1, min(len(words), 7)))
            first = int(rng.integers(len(words) - length + 1))
            span = clip.word_spans[first, 0], clip.word_spans[first + length - 1, 1]
            if span[1] - span[0] > RATE // 4:
                start, end, words = span[0], min(span[1], end), words[first : first + length]
        units = self.corpus.tying.units_of(words) if clip.words else None
        frontend = int(rng.integers(len(self.frontends)))
        margin = rng.exponential(0.25 * RATE) if clip.words else 0
        samples = end - start + min(margin, 2 * RATE) + (0 if end else RATE)
        frames = int(samples / (SPECTRA_PER_FRAME * self.frontends[frontend][0])) + 1
        return _Example(clip, start, end, units, frontend, frames)

    def _add_noise(self, rng: Random, audio: Samples, power: float) -> None:
        if rng.random() < self.recipe.quiet_share:
            snr = rng.uniform(28, 70) if rng.random() < 0.8 else np.inf
        else:
            snr = rng.triangular(-5, 9, 35)
        noise, start = self.noises[rng.integers(len(self.noises))], int(rng.integers(NOISE_SAMPLES))
        gain, done = np.float32(np.sqrt(power * 10 ** (-snr / 10))), 0
        while done < len(audio):
            piece = noise[start:][: len(audio) - done]
            audio[done : done + len(piece)] += gain * piece
            start, done = 0, done + len(piece)

    def _add_channels(self, rng: Random, clips: list[Samples]) -> None:
        """Several transforms at once are three times as fast, since they fill the vector lanes."""
        chosen = sorted((clip for clip in clips if rng.random() < _CHANNEL_SHARE), key=len)
        for first in range(0, len(chosen), _FFT_ROWS):
            group = chosen[first : first + _FFT_ROWS]
            size = _fft_size(len(group[-1]) + CHANNEL_SAMPLES)
            rows = np.zeros((len(group), size), np.float32)
            for row, clip in zip(rows, group, strict=True):
                row[: len(clip)] = clip
            spectra = scipy.fft.rfft(rows)
            spectra *= scipy.fft.rfft(rng.choice(self.channels, len(group)), size)
            for row, clip in zip(scipy.fft.irfft(spectra, size), group, strict=True):
                clip[:] = row[_CHANNEL_DELAY:][: len(clip)]

    def _mask(self, rng: Random, patches: NDArray[np.int8]) -> None:
        by_band = patches.reshape(len(patches), BANDS, PATCH_SPECTRA)
        for _ in range(rng.integers(3)):
            low = rng.integers(BANDS - 1)
            bands = by_band[:, low : low + rng.integers(1, 6)]
            bands[:] = bands.mean()
        for _ in range(rng.poisson(len(patches) / 70)):
            start = rng.integers(len(patches))
            by_band[start : start + rng.integers(1, 4)] = by_band[rng.integers(len(patches))].mean()

    def _batch(self, rng: Random, examples: list[_Example]) -> Batch:
        """Noise fills every clip up to the same length, so nothing is padding."""
        examples = sorted(examples, key=lambda example: example.units is None)
        shape = len(examples), max(example.frames for example in examples)
        patches = np.empty((*shape, BANDS * PATCH_SPECTRA), np.int8)
        speech, taught = np.zeros(shape, np.float32), np.zeros(shape, bool)
        teacher = np.zeros((*shape, TEACHER_SIZE), np.float16)
        heard: list[Samples] = []
        for row, example in enumerate(examples):
            hop = self.frontends[example.frontend][0]
            step = SPECTRA_PER_FRAME * hop
            audio = np.zeros(shape[1] * step + WINDOW - hop, np.float32)
            spoken = example.clip.pcm[example.start : example.end].astype(np.float32)
            lead = int((len(audio) - len(spoken)) * rng.beta(0.8, 0.8))
            power = 1.0
            if len(spoken):
                spoken -= spoken.mean()
                audio[lead : lead + len(spoken)] = spoken
                power = speech_power(spoken)
                times = np.arange(shape[1]) * step + step // 2 - lead
                inside = (times >= 0) & (times < len(spoken))
                active = _speech_windows(spoken)
                speech[row, inside] = active.take(times[inside] // HOP, mode="clip")
                if (spans := example.clip.word_spans) is not None:  # a click is not speech
                    at = example.start + times
                    speech[row] *= (at > spans[0, 0] - RATE // 16) & (
                        at < spans[-1, 1] + RATE // 10
                    )
                if example.clip.teacher:
                    at = (example.start + times[inside] + TEACHER_HOP // 2) // TEACHER_HOP
                    taught_here = example.clip.teacher.array.reshape(-1, TEACHER_SIZE)
                    teacher[row, inside] = taught_here.take(at, axis=0, mode="clip")
                    taught[row] = inside
            self._add_noise(rng, audio, power)
            heard.append(audio)
        self._add_channels(rng, heard)
        for row, (example, clip) in enumerate(zip(examples, heard, strict=True)):
            clip *= 10 ** (rng.triangular(-42, -6, 5) / 20) / (float(np.abs(clip).max()) + 1e-3)
            patches[row] = patches_of(self.frontends[example.frontend][1], to_pcm(clip))
            self._mask(rng, patches[row])
        targets = [example.units for example in examples if example.units is not None]
        units = np.array([unit for target in targets for unit in target], np.int64)
        counts = np.array([len(target) for target in targets], np.int64)
        return Batch(*map(torch.from_numpy, (patches, units, counts, speech, teacher, taught)))

    def draw(self, number: int) -> Iterator[Batch]:
        """BATCHES_PER_DRAW batches, each of clips of about one length."""
        rng = np.random.default_rng([self.recipe.seed, self.rank, number])
        examples: list[_Example] = []
        total = 0
        while total < BATCHES_PER_DRAW * self.recipe.batch_frames or len(examples) < 100:
            examples.append(self._example(rng))
            total += examples[-1].frames
        examples.sort(key=lambda example: example.frames)
        ends = np.cumsum([example.frames for example in examples])
        groups = (ends - 1) * BATCHES_PER_DRAW // total
        for group in rng.permutation(BATCHES_PER_DRAW):
            chosen = [examples[index] for index in np.flatnonzero(groups == group)]
            yield self._batch(rng, chosen or examples[-1:])

    def starting_at(self, step: int) -> Iterator[Batch]:
        """Spare cores make the batches, in forked processes that share the corpus."""
        cores = max(core_count() // int(os.environ.get("LOCAL_WORLD_SIZE", "1")), 1)
        wanted = _MOST_WORKERS if torch.cuda.is_available() else (cores + 1) // 3
        workers = min(wanted, cores - 1, _MOST_WORKERS) if sys.platform == "linux" else 0
        torch.set_num_threads(min(torch.get_num_threads(), cores - workers))
        draws = _Draws(self, step // BATCHES_PER_DRAW)
        if workers < 1:
            return iter(draws)
        loader = DataLoader(
            draws, None, num_workers=workers, prefetch_factor=4, multiprocessing_context="fork"
        )
        return iter(loader)


class _Draws(IterableDataset[Batch]):
    def __init__(self, batches: Batches, first: int) -> None:
        self.batches, self.first = batches, first

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        offset, stride = (worker.id, worker.num_workers) if worker else (0, 1)
        for number in count(self.first + offset, stride):
            yield from self.batches.draw(number)
