"""A bank of noises and channels for augmentation: recorded, synthesised and both."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import scipy.fft
import scipy.signal
import soxr

from pygrapheme.audio import RATE, Pcm, Samples, read_audio
from pygrapheme.errors import GraphemeError

Random = np.random.Generator

NOISE_SAMPLES = 2**17
CHANNEL_SAMPLES = 4096


def read_folder(folder: Path | None) -> list[Samples]:
    if folder is None:
        return []
    kinds = (".wav", ".flac", ".ogg", ".opus", ".mp3")
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() in kinds)
    if not files:
        raise GraphemeError(f"{folder}: no audio files")
    return [read_audio(file).astype(np.float32) for file in files]


def _unit(samples: Samples) -> Samples:
    return np.asarray(samples / (samples.std() + 1e-9), np.float32)


def _wander(rng: Random, points: int, size: int = NOISE_SAMPLES) -> Samples:
    """A smooth random curve that ends where it began."""
    return _unit(scipy.signal.resample(rng.normal(size=points), size))


def _equaliser(
    rng: Random, size: int, ripple_db: float, tilt_db: float, corner_hz: float
) -> Samples:
    """Gains for each bin: a ripple, and a tilt for each octave above the corner."""
    octaves = np.log2(np.maximum(scipy.fft.rfftfreq(size, 1 / RATE), 20) / 20)
    knots = np.sort(np.concatenate([rng.uniform(0, 9, 5), rng.uniform(5, 9, 5)]))
    decibels = np.interp(octaves, knots, rng.normal(0, ripple_db, len(knots)))
    decibels += tilt_db * np.maximum(octaves - np.log2(corner_hz / 20), 0)
    return np.asarray(10 ** (decibels / 20), np.float32)


def _coloured(rng: Random, samples: Samples, tilt_db: float) -> Samples:
    gains = _equaliser(rng, len(samples), 4, tilt_db, rng.uniform(40, 400))
    return _unit(scipy.fft.irfft(scipy.fft.rfft(samples) * gains, len(samples)))


def _harmonics(rng: Random, hertz: Samples, count: int) -> Samples:
    phase = 2 * np.pi * np.cumsum(hertz.astype(np.float64)) / RATE
    turn = (phase % (2 * np.pi)).astype(np.float32)
    return _unit(
        np.sum([rng.random() ** 2 / k * np.sin(k * turn) for k in range(1, count)], axis=0)
    )


def _excerpt(rng: Random, samples: Samples, size: int) -> Samples:
    return np.take(samples, rng.integers(len(samples)) + np.arange(size), mode="wrap")


def _road(rng: Random) -> Samples:
    rumble = _coloured(rng, rng.normal(size=NOISE_SAMPLES).astype(np.float32), rng.uniform(-11, 0))
    rumble *= np.exp(rng.uniform(0, 0.4) * _wander(rng, int(rng.integers(4, 60))))
    hertz = rng.choice([30, 60, 400]) * rng.uniform(0.6, 2) * np.exp(0.1 * _wander(rng, 4))
    return rumble + _harmonics(rng, hertz, 9) * float(rng.random() ** 4)


def _music(rng: Random) -> Samples:
    voices = []
    for _ in range(3):
        beat = 2 ** int(rng.integers(11, 15))
        notes = 110 * 2 ** (rng.integers(-8, 36, NOISE_SAMPLES // beat) / 12)
        decay = np.resize(np.exp(-np.linspace(0, rng.uniform(0, 5), beat)), NOISE_SAMPLES)
        voices.append(_harmonics(rng, np.repeat(notes, beat), 7) * decay)
    return np.asarray(np.sum(voices, axis=0))


def _clatter(rng: Random) -> Samples:
    """Clicks and knocks, as of an indicator, a bump or a button, over a faint hiss."""
    envelope = np.full(NOISE_SAMPLES, 0.02, np.float32)
    for start in rng.integers(0, NOISE_SAMPLES - 2000, rng.integers(3, 20)):
        envelope[start : start + 2000] += rng.random() * np.exp(
            -np.arange(2000) / rng.uniform(15, 400)
        )
    return _coloured(rng, envelope * rng.normal(size=NOISE_SAMPLES), rng.uniform(-8, 1))


def noise_bank(
    rng: Random, recordings: list[Samples], speech: Sequence[Pcm], count: int
) -> Samples:
    """Noises of unit power."""

    def recorded() -> Samples:
        if not recordings:
            return _road(rng)
        speed = 2 ** rng.uniform(-1, 0.5)
        piece = _excerpt(rng, recordings[rng.integers(len(recordings))], 2 * NOISE_SAMPLES)
        changed = soxr.resample(piece, speed * RATE, RATE, "LQ")[:NOISE_SAMPLES]
        return _coloured(rng, changed, min(rng.uniform(-8, 2), 0))

    def babble() -> Samples:
        talkers = (speech[i].astype(np.float32) for i in rng.integers(len(speech), size=7))
        voices = [_unit(_excerpt(rng, talker, NOISE_SAMPLES)) for talker in talkers]
        return _coloured(rng, np.sum(voices, axis=0), rng.uniform(-4, 0))

    def over_road(other: Samples) -> Samples:
        return _unit(other) * float(rng.uniform(0.1, 0.8)) + _unit(_road(rng))

    kinds = [
        (0.36, recorded),
        (0.30, lambda: _road(rng)),
        (0.12, lambda: over_road(recorded())),
        (0.07, lambda: over_road(babble())),
        (0.06, lambda: over_road(_music(rng))),
        (0.05, lambda: over_road(_clatter(rng))),
        (0.04, lambda: _clatter(rng)),
    ]
    chosen = rng.choice(len(kinds), count, p=[share for share, _ in kinds])
    return np.array([_unit(kinds[kind][1]()) for kind in chosen])


def channel_bank(rng: Random, impulses: list[Samples], count: int) -> Samples:
    """Impulse responses of a room or cabin, a microphone, and sometimes a telephone line."""
    hertz = scipy.fft.rfftfreq(CHANNEL_SAMPLES, 1 / RATE)
    channels = []
    for _ in range(count):
        response = np.zeros(CHANNEL_SAMPLES, np.float32)
        if rng.random() < 0.45:
            echo = rng.normal(size=CHANNEL_SAMPLES).astype(np.float32)
            if impulses and rng.random() < 0.7:
                echo = impulses[rng.integers(len(impulses))]
                echo = echo[np.abs(echo).argmax() :][:CHANNEL_SAMPLES]
            echo = echo * np.exp(-np.arange(len(echo)) / rng.uniform(100, 1500))
            response[: len(echo)] = echo / np.linalg.norm(echo) * rng.uniform(0.2, 1.5)
        response[0] += 1
        gains = _equaliser(rng, CHANNEL_SAMPLES, rng.uniform(0, 5), rng.normal(0, 1.2), 300)
        gains /= np.hypot(1, (rng.choice([20, 60, 120, 300]) / np.maximum(hertz, 1)) ** 2)
        cutoff = rng.choice([3500, 3800, 5200, 7200, 9000], p=[0.05, 0.09, 0.03, 0.08, 0.75])
        gains *= np.clip((cutoff - hertz) / 300 + 0.5, 0, 1)
        kernel = np.roll(scipy.fft.irfft(gains), 128)[:256] * np.hanning(257)[:256]
        response = scipy.signal.fftconvolve(response, kernel)[:CHANNEL_SAMPLES]
        channels.append(response / np.linalg.norm(response))
    return np.array(channels, np.float32)
