"""Files and arrays of any usual kind to the core's 16-bit PCM."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import ArrayLike, NDArray

from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike, file_error

RATE = 16_000
_LEAST_PEAK = 1 / 64
_LEAST_CANCELLED = 800  # samples; fewer may cancel out by chance
Pcm = NDArray[np.int16]
Samples = NDArray[np.floating[Any]]


@contextmanager
def open_audio(path: PathLike) -> Iterator[soundfile.SoundFile]:
    """Every error inside, the caller's too, comes out as one line that names the file."""
    try:
        with Path(path).open("rb") as file:
            if Path(path).is_file() and not Path(path).stat().st_size:
                raise GraphemeError("the file is empty")
            # libsndfile closes the descriptor when it fails, so it gets its own.
            with soundfile.SoundFile(os.dup(file.fileno())) as audio:
                yield audio
    except soundfile.LibsndfileError as error:
        cause = error.error_string.rstrip(".")
        raise GraphemeError(f"{path}: not a readable audio file ({cause})") from error
    except (OSError, GraphemeError) as error:
        raise file_error(path, error) from error


def read_audio(
    path: PathLike, longest_seconds: int = 3600, span: tuple[float, float] | None = None
) -> Pcm:
    with open_audio(path) as audio:
        most = min(audio.frames, longest_seconds * checked_rate(audio.samplerate) + 1)
        if span:
            start, end = (round(min(max(at * audio.samplerate, 0), audio.frames)) for at in span)
            most = min(most, max(end - audio.seek(start), 0))
        return whole_recording(audio.read(most, "float32"), audio.samplerate, longest_seconds)


def whole_recording(audio: ArrayLike, rate: int, longest_seconds: int) -> Pcm:
    samples = np.asarray(audio)
    is_ready = rate == RATE and samples.dtype == np.int16 and samples.ndim == 1
    samples = samples if is_ready else to_mono(samples)
    if not len(samples):
        raise GraphemeError("the audio has no samples")
    if len(samples) > longest_seconds * checked_rate(rate):
        raise GraphemeError(
            f"the audio is longer than {longest_seconds} s; `listen` splits it into utterances"
        )
    if is_ready:
        return np.asarray(samples, np.int16)
    if rate != RATE:
        import soxr

        samples = soxr.resample(samples, rate, RATE)
    return to_pcm(samples / _full_scale(samples, is_resampled=rate != RATE))


def checked_rate(rate: int) -> int:
    if not 4_000 <= rate <= 384_000:
        raise GraphemeError(f"a sample rate of {rate} Hz is outside 4,000 to 384,000")
    return rate


def _mixed(by_time: Samples) -> Samples:
    """If the channels cancel out, as with one wired the wrong way round, the loudest serves."""
    count = by_time.shape[1]
    mixed = by_time @ np.full(count, 1 / count, np.float32)
    energies = np.einsum("tc,tc->c", by_time, by_time)
    is_weak = 4 * count**2 * np.einsum("t,t", mixed, mixed) < energies.max()
    cancels = is_weak and len(mixed) >= _LEAST_CANCELLED
    return np.asarray(by_time[:, energies.argmax()] if cancels else mixed)


def _full_scale(samples: Samples, is_resampled: bool) -> float:
    """The level means nothing to the recogniser, but the audio has to fit 16 bits."""
    peak = float(np.abs(samples).max(initial=0))
    if 0 < peak < _LEAST_PEAK and (is_resampled or not _is_16_bit(samples)):
        return max(peak, 1e-30) / _LEAST_PEAK
    return max(peak, 1)


def _is_16_bit(samples: Samples) -> bool:
    return bool((to_pcm(samples) == samples * 32768).all())


def to_mono(audio: ArrayLike) -> Samples:
    """Scales integers by their type's range, and mixes the channels, which are the shorter axis."""
    array = np.asarray(audio)
    if array.ndim not in (1, 2) or array.dtype.kind not in "iuf":
        raise GraphemeError("audio must be an array of numbers, with one axis for channels at most")
    samples = array.astype(np.float32)
    if array.dtype.kind != "f":
        if array.dtype.itemsize == 8:
            raise GraphemeError("64-bit integers have no usual scale: convert to int16 or float")
        half_range = 2.0 ** (8 * array.dtype.itemsize - 1)
        samples = samples / np.float32(half_range) - np.float32(array.dtype.kind == "u")
    elif not np.isfinite(samples).all():
        raise GraphemeError("the audio has samples that are not finite numbers")
    if samples.ndim == 2 and samples.size:
        return _mixed(samples if samples.shape[1] <= max(samples.shape[0], 8) else samples.T)
    return samples.ravel()


def to_pcm(samples: Samples) -> Pcm:
    return np.rint(samples * 32768).clip(-32768, 32767).astype(np.int16)


def speech_power(samples: Samples) -> float:
    """The mean power of the 20 ms windows within 20 dB of the loudest."""
    powers = window_powers(samples, RATE // 50)
    return float(powers[powers >= powers.max() / 100].mean())


def window_powers(samples: Samples, size: int) -> Samples:
    count = max(len(samples) // size, 1)
    windows = samples[: count * size].reshape(count, -1)
    return np.asarray(np.einsum("ij,ij->i", windows, windows) / size)
