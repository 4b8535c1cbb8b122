"""The car grammar, with the towns and with a million addresses, checked against the desktop."""

import random

import numpy as np

from firmware_sim import material
from firmware_sim.emulator import Run, Utterance, as_shown, event, run, spoken
from firmware_sim.figures import Figures, noisy_clips, per_second, sizes, worst_100_ms, worst_ending
from firmware_sim.material import DISTINCT_STREETS, PAIRS
from pygrapheme import Endpointing, Name, NameList, Phrases, Recognition, Recognizer
from pygrapheme.audio import RATE, Pcm

TOWNS_WITH_STREETS = 5000
PHRASES = [
    "navigiere nach Frankfurt am Main",
    "fahre mich nach Steinbach in Hessen",
    "rufe Anna Schmidt im Büro an",
    "spiele Deutschlandfunk",
    "Nummer zwei",
]
ADDRESSES = ["Köln, Aachener Straße zwölf", "Hauptstraße 112 in Kassel", "nach Bonn, Hauptstraße"]
_Q15 = 2**15


def binding_events(method: Phrases) -> bytes:
    binding, events = method.binding(), [event("G", bytes(method.grammar.image))]
    for number, name in enumerate(method.grammar.slots):
        if name in binding.lists:
            slot, image = binding.slots[number], bytes(binding.lists[name].image)
            tie = slot.group_slot << 8 | slot.group_penalty
            events += [event("N", number), event("M", image), event("T", tie)]
    return b"".join(events) + event("U")


def _shown(utterance: Utterance) -> list[object]:
    def fields(kind: str) -> list[str]:
        return [field for line in utterance.lines if line[0] == kind for field in line[1:]]

    slots = [*map(int, fields("slot")[1::2])]
    return [fields("intent"), fields("tags"), slots, utterance.names, utterance.confidence_q15]


def _expected(found: Recognition) -> list[object]:
    names = as_shown([result for slot in found.slots.values() for result in slot.results])
    slots = [round(slot.confidence * _Q15) for slot in found.slots.values()]
    intent = [found.intent] if found.intent else []
    return [intent, [*found.tags], slots, names, round(found.confidence * _Q15)]


def run_phrases(target: str, method: Phrases, clips: list[Pcm]) -> tuple[Run, list[Recognition]]:
    """Fails if the firmware differs from the desktop in any cost, probability or confidence."""
    result = run(target, binding_events(method) + b"".join(map(spoken, clips)), "phrases")
    recognizer, recognitions = Recognizer(method=method), []
    for pcm, utterance in zip(clips, result.utterances, strict=True):
        stream = recognizer.stream(RATE, Endpointing(), n=5)
        stream.feed(pcm)
        recognitions.append(stream.finish())
        if _shown(utterance) != _expected(recognitions[-1]):
            raise RuntimeError(f"{target} differs from the desktop: {utterance.lines}")
    return result, recognitions


def invented_addresses() -> list[Name]:
    """The common streets repeat, as in a real map: the commonest is in 3,000 towns."""
    rng, towns = random.Random(PAIRS), material.towns().texts[:TOWNS_WITH_STREETS]
    pairs = [("Hauptstraße", town) for town in towns[:3000]] + [("Aachener Straße", "Köln")]
    streets = material.streets(DISTINCT_STREETS)
    streets += [
        streets[int((DISTINCT_STREETS / 30) ** rng.random() * 30) - 30]
        for _ in range(PAIRS - len(pairs) - len(streets))
    ]
    pairs += [(street, towns[int(len(towns) * rng.random() ** 2)]) for street in streets]
    return [Name(street, group=town) for street, town in pairs]


def _figures(method: Phrases, texts: list[str]) -> Figures:
    clips = noisy_clips(texts)
    result, found = run_phrases("cortex-m4", method, [pcm for _, pcm in clips])
    figures = sizes("cortex-m4", result, "phrases")
    figures["flash_bytes"] += len(method.grammar.image)
    return figures | {
        "instructions_per_second": per_second(result, clips)["total"],
        "worst_100_ms": worst_100_ms(result.utterances),
        "result_after_endpoint": worst_ending(result.utterances),
        "accepted_percent": 100 * np.mean([one.accepted for one in found]),
    }


def measure() -> dict[str, Figures]:
    slots = {
        "contact": NameList([*material.contacts(2000), "Schmidt, Anna"]),
        "station": NameList(["Deutschlandfunk", "WDR 2", "Bayern 3", "Antenne Thüringen"]),
    }
    return {
        "phrase": _figures(Phrases(slots=slots), PHRASES),
        "address": _figures(Phrases(slots={**slots, "street": invented_addresses()}), ADDRESSES),
    }
