"""Spelled names, spliced from recordings of single letters."""

import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import mode
from string import ascii_lowercase

import numpy as np

from firmware_sim import material
from pygrapheme.audio import RATE, Pcm
from pygrapheme.manifest import read_manifest

Voice = dict[str, list[Pcm]]
"""The takes of each letter."""

_STAND_INS = {"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"}
_WINDOW = RATE // 100
_SILENT_DB = 35


def trimmed(pcm: Pcm) -> Pcm:
    windows = pcm[: len(pcm) - len(pcm) % _WINDOW].reshape(-1, _WINDOW).astype(float)
    power = (windows**2).mean(axis=1)
    loud = np.flatnonzero(power > power.max() / 10 ** (_SILENT_DB / 10))
    return pcm[max(loud[0] - 2, 0) * _WINDOW : (loud[-1] + 3) * _WINDOW]


def voices(manifest: Path) -> dict[str, Voice]:
    """The speakers who say all of A to Z."""
    found: dict[str, Voice] = defaultdict(lambda: defaultdict(list))
    for record in read_manifest(manifest):
        if len(record.text) == 1:
            found[record.speaker][record.text.lower()].append(trimmed(record.audio()))
    return {who: dict(voice) for who, voice in found.items() if set(voice) >= set(ascii_lowercase)}


def alphabet_voice(manifest: Path, words: str) -> Voice:
    """The speaker who says most of these words, with each in place of its first letter."""
    records = [record for record in read_manifest(manifest) if record.text in words.split()]
    speaker = mode(record.speaker for record in records)
    own = {r.text[0].lower(): [trimmed(r.audio())] for r in records if r.speaker == speaker}
    return voices(manifest)[speaker] | own


@cache
def synthetic_voice() -> Voice:
    voice = {letter: [material.speak(f"{letter.upper()}.")] for letter in ascii_lowercase + "äöü"}
    return voice | {"ß": [material.speak("Eszett.")]}


def letters_of(name: str) -> list[str]:
    """Without accents, spaces, marks and digits."""
    bare = (c if c in _STAND_INS else unicodedata.normalize("NFD", c)[0] for c in name.lower())
    return [letter for letter in bare if letter in ascii_lowercase or letter in _STAND_INS]


def splice(
    name: str, voice: Voice, rng: np.random.Generator, pause: tuple[float, float] = (0.05, 0.4)
) -> Pcm:
    """`pause` is the least and the most seconds around each letter."""

    def silence() -> Pcm:
        return np.zeros(round(RATE * rng.uniform(*pause)), np.int16)

    pieces = [silence()]
    for written in letters_of(name):
        for letter in written if written in voice else _STAND_INS[written]:
            pieces += [voice[letter][rng.integers(len(voice[letter]))], silence()]
    return np.concatenate(pieces)
