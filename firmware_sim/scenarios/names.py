"""Single names: among the towns, in a phonebook, and in lists of each size."""

import random
from collections.abc import Callable
from functools import cache

import numpy as np

from firmware_sim import material
from firmware_sim.emulator import event, phonebook, run, spoken
from firmware_sim.figures import (
    LEAD_MS,
    SNRS,
    STEP_BLOCKS,
    Figures,
    noisy_clips,
    per_second,
    sizes,
    worst_100_ms,
    worst_ending,
)
from firmware_sim.material import DISTINCT_STREETS, PAIRS
from pygrapheme import Model
from pygrapheme.audio import RATE
from pygrapheme.image import sections_of
from pygrapheme.lexicon.builder import build_image
from pygrapheme.lexicon.table import Table
from pygrapheme.parallel import in_parallel

TOWNS = ["Köln", "Frankfurt am Main", "Kassel", "Bad Tölz", "Mönchengladbach", "Steinbach"]
LIST_SIZES = (100, 10_000, 81_000, DISTINCT_STREETS, PAIRS)


def _flash_read_per_second() -> float:
    """Worked out, not measured: each table once for each use. The list's few bytes are left out."""
    sections = sections_of(Model().image)
    steps = 100 / STEP_BLOCKS
    return (
        len(sections["NETW"]) * steps
        + len(sections["UNIT"]) * 2 * steps
        + len(sections["FRNT"]) * 100
    )


@cache
def measure_target(target: str) -> Figures:
    clips = noisy_clips(TOWNS)
    # The button is released the moment the speech ends, when most is left to do.
    released = [pcm[: (LEAD_MS + ms) * RATE // 1000] for ms, pcm in clips[:: len(SNRS) + 1]]
    result = run(target, b"".join(spoken(pcm) for _, pcm in clips))
    pushed = run(target, b"".join(spoken(pcm, push_to_talk=True) for pcm in released))
    heard_ms = (10 * len(utterance.blocks) for utterance in result.utterances)
    delays = [end - LEAD_MS - ms for end, (ms, _) in zip(heard_ms, clips, strict=True)]
    stages = per_second(result, clips)
    return sizes(target, max(result, pushed, key=lambda r: r.stack_bytes)) | {
        "instructions_per_second": stages.pop("total"),
        **{f"  {stage}": count for stage, count in stages.items()},
        "worst_100_ms": worst_100_ms(result.utterances),
        "result_after_endpoint": worst_ending(result.utterances),
        "result_after_release": worst_ending(pushed.utterances),
        "endpoint_delay_ms": float(np.median(delays)),
        "flash_bytes_read_per_second": _flash_read_per_second(),
    }


def measure_phonebook() -> Figures:
    result = run("cortex-m4", phonebook(material.contacts(2000)))
    if not result.phonebook_bytes:
        raise RuntimeError("the phonebook was not finished")
    return {
        "instructions": sum(result.build_steps),
        "longest_step": max(result.build_steps),
        "list_bytes": result.phonebook_bytes,
        "stack_bytes": result.stack_bytes,
    }


def measure_list(size: int) -> Figures:
    """Past the number of distinct streets, the common ones repeat, each time in another town."""
    rng = random.Random(size)
    names, groups = material.streets(min(size, DISTINCT_STREETS)), []
    if size > len(names):
        names += [
            names[int(DISTINCT_STREETS ** rng.random()) - 1] for _ in range(size - len(names))
        ]
        groups = rng.choices(material.towns().texts, k=size)
    image, _ = build_image(Table("generated", names, groups=groups), Model())
    clips = noisy_clips(
        [name.replace("Dr.-", "Doktor ").replace("St.-", "Sankt ") for name in names[:6]]
    )
    result = run("cortex-m4", event("M", image) + b"".join(spoken(pcm) for _, pcm in clips))
    instructions = per_second(result, clips)["total"]
    return {
        "ram_bytes": sizes("cortex-m4", result)["ram_bytes"],
        "bytes_a_name": len(image) / size,
        "instructions_per_second": instructions,
        "times_the_towns": instructions / measure_target("cortex-m4")["instructions_per_second"],
    }


def measure() -> dict[str, Figures]:
    for text in TOWNS:  # the synthesiser serves one thread, so its clips are made first
        material.speak(text)

    def on_the_m4() -> dict[str, Figures]:
        return {
            "cortex-m4": measure_target("cortex-m4"),
            "phonebook": measure_phonebook(),
            **{f"list of {size}": measure_list(size) for size in LIST_SIZES},
        }

    jobs: list[Callable[[], dict[str, Figures]]] = [
        lambda: {"cortex-m55": measure_target("cortex-m55")},
        on_the_m4,
    ]
    return {
        key: part for done in in_parallel(lambda job: job(), jobs) for key, part in done.items()
    }
