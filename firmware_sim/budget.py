"""Measures the firmware under QEMU, writes build/budget.json, and fails past limits.toml."""

import json
import random
import subprocess
import sys
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from firmware_sim import material
from firmware_sim.emulator import BUILD, STAGES, Run, event, phonebook, run, spoken
from pygrapheme import Model
from pygrapheme.audio import RATE, Pcm
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.image import sections_of
from pygrapheme.lexicon.builder import build_image
from pygrapheme.lexicon.table import Table
from pygrapheme.parallel import in_parallel

Figures = dict[str, float]

TOWNS = ["Köln", "Frankfurt am Main", "Kassel", "Bad Tölz", "Mönchengladbach", "Steinbach"]
SNRS = (30, 10, 0)
LIST_SIZES = (100, 10_000, 81_000, 395_486, 1_008_388)
DISTINCT_STREETS = 395_486
_LEAD_MS = 500  # of noise before each name
_SEARCH_LAG_MS = 300
_STEP_BLOCKS = 6


def _clips(texts: list[str], endpointer: bool = True) -> list[tuple[int, Pcm]]:
    """Each text in each noise, with the length of its speech in ms."""
    return [
        (
            len(pcm) * 1000 // RATE,
            Condition(material.road_noise(), snr, RATE, endpointer).apply(pcm, 0),
        )
        for pcm in map(material.speak, texts)
        for snr in SNRS
    ]


def _per_second(result: Run, clips: list[tuple[int, Pcm]]) -> Figures:
    """Over whole steps, while the search works on speech."""
    first = (_LEAD_MS + _SEARCH_LAG_MS) // 10
    blocks = []
    for utterance, (speech_ms, _) in zip(result.utterances, clips, strict=True):
        during = utterance.blocks[:-1][first : first + speech_ms // 10]
        blocks += during[: len(during) // _STEP_BLOCKS * _STEP_BLOCKS]
    return dict(zip(STAGES, 100 * np.mean(blocks, axis=0), strict=True))


def _sizes(target: str, result: Run) -> Figures:
    listing = subprocess.check_output(["size", "-A", BUILD / f"{target}.elf"], text=True)
    rows = (line.split() for line in listing.splitlines() if line.startswith("."))
    sizes = {name: int(size) for name, size, _ in rows}
    data = sizes.get(".data", 0)
    return {
        "ram_bytes": data + sizes[".bss"] + result.stack_bytes,
        "flash_bytes": data + sizes[".vectors"] + sizes[".text"],
    }


def _flash_read_per_second() -> float:
    """Worked out, not measured: each table once for each use. The list's few bytes are left out."""
    sections = sections_of(Model().image)
    steps = 100 / _STEP_BLOCKS
    return (
        len(sections["NETW"]) * steps
        + len(sections["UNIT"]) * 2 * steps
        + len(sections["FRNT"]) * 100
    )


@cache
def measure_target(target: str) -> Figures:
    clips = _clips(TOWNS)
    # The button is released the moment the speech ends, when most is left to do.
    released = [pcm[: (_LEAD_MS + ms) * RATE // 1000] for ms, pcm in clips[:: len(SNRS) + 1]]
    result = run(target, b"".join(spoken(pcm) for _, pcm in clips))
    pushed = run(target, b"".join(spoken(pcm, push_to_talk=True) for pcm in released))
    totals = [np.array(utterance.blocks)[:, 0] for utterance in result.utterances]
    delays = [10 * len(t) - _LEAD_MS - ms for t, (ms, _) in zip(totals, clips, strict=True)]
    stages = _per_second(result, clips)
    return _sizes(target, max(result, pushed, key=lambda r: r.stack_bytes)) | {
        "instructions_per_second": stages.pop("total"),
        **{f"  {stage}": count for stage, count in stages.items()},
        "worst_100_ms": max(np.convolve(blocks[:-1], np.ones(10)).max() for blocks in totals),
        "result_after_endpoint": max(blocks[-1] for blocks in totals),
        "result_after_release": max(utterance.blocks[-1][0] for utterance in pushed.utterances),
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
    clips = _clips(
        [name.replace("Dr.-", "Doktor ").replace("St.-", "Sankt ") for name in names[:6]]
    )
    result = run("cortex-m4", event("M", image) + b"".join(spoken(pcm) for _, pcm in clips))
    instructions = _per_second(result, clips)["total"]
    return {
        "ram_bytes": _sizes("cortex-m4", result)["ram_bytes"],
        "bytes_a_name": len(image) / size,
        "instructions_per_second": instructions,
        "times_the_towns": instructions / measure_target("cortex-m4")["instructions_per_second"],
    }


def main() -> None:
    limits = tomllib.loads(Path(__file__).with_name("limits.toml").read_text("utf-8"))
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
    report = {
        key: part for done in in_parallel(lambda job: job(), jobs) for key, part in done.items()
    }
    passed = []
    print("Emulated instruction counts, not cycles on hardware; synthetic speech and noise.")
    for name, figures in report.items():
        print(f"\n{name}")
        for key, value in figures.items():
            limit = limits["lists" if name.startswith("list") else name].get(key)
            remark = "" if limit is None else f"limit {limit:,}"
            if key.startswith(" "):
                remark = f"{value / figures['instructions_per_second']:.0%}"
            if limit is not None and value > limit:
                passed.append(f"{name} {key}")
            figures[key] = round(float(value), 2) if value < 100 else round(value)
            print(f"  {key:30}{figures[key]:>14,}  {remark}")
    tidy = {name: {k.strip(): v for k, v in figures.items()} for name, figures in report.items()}
    (BUILD.parent / "budget.json").write_text(json.dumps(tidy, indent=2) + "\n")
    if passed:
        sys.exit(f"Over the limit: {', '.join(passed)}")


if __name__ == "__main__":
    main()
