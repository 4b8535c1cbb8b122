"""Synthetic speech, noise and lists, so that measuring and testing need no corpus."""

import random
from functools import cache
from pathlib import Path

import numpy as np
from py_nanotts import NanoTTS

from pygrapheme.audio import RATE, Pcm
from pygrapheme.lexicon.reader import read_table
from pygrapheme.lexicon.table import Table

PAIRS, DISTINCT_STREETS = 1_008_388, 395_486
"""Of streets and towns, as in a map of Germany."""

_PREFIXES = ["", "", "", "Am ", "Alte ", "Im ", "Dr.-", "An der ", "St.-", "Zur "]
_ENDINGS = ["straße", "straße", "weg", "er Straße", "er Weg", "platz", "gasse", "ring", "allee", ""]


@cache
def speak(text: str) -> Pcm:
    """In the Pico voice, without the silence around it."""
    pcm = np.frombuffer(NanoTTS().speak(text, "de-DE", speed=0.9, volume=0.5), np.int16)
    loud = np.flatnonzero(np.abs(pcm) > 60)
    return pcm[loud[0] : loud[-1] + 1]


@cache
def road_noise() -> Pcm:
    """Twenty seconds of rumble that falls by 6 dB an octave above 150 Hz."""
    hertz = np.fft.rfftfreq(20 * RATE, 1 / RATE)
    phases = np.exp(2j * np.pi * np.random.default_rng(0).random(len(hertz)))
    noise = np.fft.irfft(phases / np.hypot(1, hertz / 150))
    return np.asarray(1000 * noise / noise.std(), np.int16)


@cache
def towns() -> Table:
    return read_table(Path(__file__).parent.parent / "models" / "de-towns.tsv")


def _words() -> list[str]:
    return sorted({town for town in towns().texts if town.isalpha() and len(town) > 3})


def streets(count: int) -> list[str]:
    """Distinct invented street names, made of pieces of town names."""
    rng, words = random.Random(count), _words()
    names: dict[str, None] = {}
    while len(names) < count:
        stem = rng.choice(words)[: rng.randint(3, 6)] + rng.choice(words)[-rng.randint(1, 3) :]
        names[rng.choice(_PREFIXES) + stem + rng.choice(_ENDINGS)] = None
    return list(names)


def contacts(count: int) -> list[str]:
    """Invented people, all as "Last, First": that has two spoken forms, so it is the hard case."""
    rng, words = random.Random(count), _words()
    return [f"{rng.choice(words)[:6]}er, {rng.choice(words)[:5]}a" for _ in range(count)]
