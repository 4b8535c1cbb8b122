"""Figures from a run of the firmware."""

import subprocess

import numpy as np

from firmware_sim import material
from firmware_sim.emulator import STAGES, Run, Utterance, firmware
from pygrapheme.audio import RATE, Pcm
from pygrapheme.evaluation.conditions import Condition

Figures = dict[str, float]

SNRS = (30, 10, 0)
LEAD_MS = 500  # of noise before each name
_SEARCH_LAG_MS = 300
STEP_BLOCKS = 6


def noisy_clips(texts: list[str], endpointer: bool = True) -> list[tuple[int, Pcm]]:
    """Each text in each noise, with the length of its speech in ms."""
    return [
        (
            len(pcm) * 1000 // RATE,
            Condition(material.road_noise(), snr, RATE, endpointer).apply(pcm, 0),
        )
        for pcm in map(material.speak, texts)
        for snr in SNRS
    ]


def per_second(result: Run, clips: list[tuple[int, Pcm]]) -> Figures:
    """Over whole steps, while the search works on speech."""
    first = (LEAD_MS + _SEARCH_LAG_MS) // 10
    blocks = []
    for utterance, (speech_ms, _) in zip(result.utterances, clips, strict=True):
        during = utterance.blocks[:-1][first : first + speech_ms // 10]
        blocks += during[: len(during) // STEP_BLOCKS * STEP_BLOCKS]
    return dict(zip(STAGES, 100 * np.mean(blocks, axis=0), strict=True))


def worst_100_ms(utterances: list[Utterance]) -> float:
    """While the audio lasts."""
    totals = (np.array(utterance.blocks)[:-1, 0] for utterance in utterances)
    return float(max(np.convolve(blocks, np.ones(10)).max() for blocks in totals))


def worst_ending(utterances: list[Utterance]) -> float:
    """From the endpoint, or the button's release, to the result."""
    return max(utterance.blocks[-1][0] for utterance in utterances)


def sizes(target: str, result: Run, program: str = "names") -> Figures:
    listing = subprocess.check_output(["size", "-A", firmware(target, program)], text=True)
    rows = (line.split() for line in listing.splitlines() if line.startswith("."))
    sizes = {name: int(size) for name, size, _ in rows}
    data = sizes.get(".data", 0)
    return {
        "ram_bytes": data + sizes[".bss"] + result.stack_bytes,
        "flash_bytes": data + sizes[".vectors"] + sizes[".text"],
    }
