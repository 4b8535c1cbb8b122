"""Rare towns among 17,000 names in two passes, checked against the desktop."""

import random
from collections.abc import Sequence
from functools import cache

from firmware_sim import material
from firmware_sim.emulator import Run, as_shown, event, run, spoken
from firmware_sim.figures import Figures, noisy_clips, per_second, sizes
from pygrapheme import Endpointing, Name, NameList, Recognizer
from pygrapheme.audio import RATE, Pcm
from pygrapheme.grammar.grammar import Grammar
from pygrapheme.grammar.slots import groups_as_list
from pygrapheme.methods.phrases import Phrases
from pygrapheme.methods.two_pass import TwoPass

NAMES = 17_000
PHRASES = [
    "navigiere nach Kölleda",
    "fahre mich nach Oberammergau in Bayern",
    "ich möchte nach Bad Sooden-Allendorf bitte",
    "nach Usedom",
    "Zwingenberg in Hessen",
    "Hinterzarten",
]


@cache
def _images() -> tuple[NameList, NameList, Grammar]:
    """The default towns, and invented places with the population and state of a random one."""
    table = material.towns()
    rows = list(zip(table.weights, table.groups, strict=True))
    places = material.streets(NAMES - len(rows))
    rows += random.Random(0).choices(rows, k=len(places))
    pairs = zip([*table.texts, *places], rows, strict=True)
    towns = NameList([Name(text, None, weight, group) for text, (weight, group) in pairs])
    return towns, groups_as_list(towns), Grammar()


def run_two_passes(target: str, clips: Sequence[Pcm]) -> Run:
    """Fails if any name, cost, probability or confidence differs from the desktop's."""
    towns, states, grammar = _images()
    images = event("T", bytes(towns.image)) + event("U", bytes(states.image))
    events = images + event("W", bytes(grammar.image)) + b"".join(map(spoken, clips))
    result = run(target, events, "two_pass")
    slots = {"town": towns, "state": states}
    recognizer = Recognizer(method=TwoPass(Phrases(grammar, slots)))
    for pcm, shown in zip(clips, result.utterances, strict=True):
        stream = recognizer.stream(RATE, Endpointing())
        stream.feed(pcm)
        found = stream.finish()
        names = as_shown(found.results if found.slots else [])
        if (shown.names, shown.confidence_q15) != (names, round(found.confidence * 2**15)):
            raise RuntimeError(f"{target} differs from the desktop: {shown.names} for {names}")
    return result


def measure() -> dict[str, Figures]:
    """What follows the endpoint is charged to the seconds of speech, and none of it to pauses."""
    clips = noisy_clips(PHRASES)
    result = run_two_passes("cortex-m4", [pcm for _, pcm in clips])
    first_pass = per_second(result, clips)["total"]
    endings = [utterance.blocks[-1][0] for utterance in result.utterances]
    the_rest = 1000 * sum(endings) / sum(ms for ms, _ in clips)
    figures = sizes("cortex-m4", result, "two_pass")
    figures["flash_bytes"] += len(_images()[2].image)
    figures |= {
        "instructions_per_second": first_pass + the_rest,
        "  audio and first pass": first_pass,
        "  short list and second pass": the_rest,
        "result_after_endpoint": max(endings),
    }
    return {"two-pass": figures}
