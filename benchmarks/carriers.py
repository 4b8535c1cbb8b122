"""Phrases that are spliced from real recordings of words and synthesised carriers."""

import random
from collections.abc import Sequence

import numpy as np

from benchmarks.spliced import trimmed
from benchmarks.task import Task
from firmware_sim import material
from pygrapheme import Name
from pygrapheme.audio import RATE, Pcm, speech_power, to_pcm
from pygrapheme.text import plain

_LEVEL = 0.05
_EDGE_SECONDS = 0.2
_PAUSE_SECONDS = (0.0, 0.1)


def spliced(parts: Sequence[str | Pcm], rng: random.Random) -> Pcm:
    """Text is synthesised, and a recording loses the silence round it. All get one level."""
    edge = np.zeros(round(RATE * _EDGE_SECONDS))
    pieces = [edge]
    for part in parts:
        if len(part):
            pcm = material.speak(part) if isinstance(part, str) else trimmed(part)
            samples = pcm.astype(np.float32) / 32768
            pause = np.zeros(round(RATE * rng.uniform(*_PAUSE_SECONDS)))
            pieces += [samples * _LEVEL / np.sqrt(speech_power(samples)), pause]
    return to_pcm(np.concatenate([*pieces, edge]).astype(np.float32))


def in_carrier(carrier: str, word: Pcm, rng: random.Random) -> Pcm:
    """`carrier` has {} where the word goes."""
    before, after = carrier.split("{}")
    return spliced([before.strip(), word, after.strip()], rng)


def as_towns(task: Task, towns: Sequence[Name], seed: int = 0) -> list[Name]:
    """The towns, and each spoken text with the population and state of a random one."""
    rng, texts = random.Random(seed), {plain(text): text for text in task.texts}
    models = rng.choices(towns, k=len(texts))
    return [town for town in towns if plain(town.text) not in texts] + [
        Name(text, weight=model.weight, group=model.group)
        for text, model in zip(texts.values(), models, strict=True)
    ]
