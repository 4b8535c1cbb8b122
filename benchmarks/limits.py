"""CPU time and peak memory at a usual size, at ten times that, and past the limit.

The input is generated, and the speech synthesised. An argument keeps the rows that contain it.
"""

import multiprocessing
import random
import re
import sys
import time
import warnings
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import numpy as np

import pygrapheme as pg
from firmware_sim import material
from pygrapheme import lm
from pygrapheme.audio import RATE, Pcm
from pygrapheme.native import lib

Job = Callable[[], object]

_WORDS = "der kleine Hund läuft heute nach Hause und die Blume ist blau eins zwei drei".split()  # noqa: SIM905


def _text(count: int) -> list[str]:
    return random.Random(0).choices(_WORDS, k=count)


def _read_aloud(words: list[str]) -> Pcm:
    return np.concatenate([np.pad(material.speak(word), (0, RATE // 50)) for word in words])


def names(count: int) -> Job:
    texts = material.streets(count) if count <= lib.GR_MAX_NAMES else ["Ulm"] * count
    return lambda: pg.NameList(texts)


def name_bytes(size: int) -> Job:
    letters = "".join(town for town in material.towns().texts if re.fullmatch("[A-Za-z]+", town))
    texts = [letters[at : at + size].title() for at in range(0, 30_000, 3)]
    return lambda: pg.NameList(texts)


def directory_rows(count: int) -> Job:
    towns, streets = material.towns().texts, material.streets(count // 10)
    table = {"Ort": [*islice(cycle(towns), count)], "Straße": [*islice(cycle(streets), count)]}
    return lambda: pg.Dialog(table).answer(material.speak("Kassel"), RATE)


def phrases(count: int) -> Job:
    rng, words = random.Random(0), [town for town in material.towns().texts[:500] if town.isalpha()]
    rules = " | ".join(f"{' '.join(rng.sample(words, 3))} [bitte] <town>" for _ in range(count))
    return lambda: pg.Grammar(text=f"public <go> = {rules};")


def nesting(depth: int) -> Job:
    return lambda: pg.Grammar(text=f"public <go> = ja {'[bitte ' * depth}{']' * depth};")


def ngram_words(count: int) -> Job:
    lines = [" ".join(material.towns().texts[at % 9973 :][:10]) for at in range(count // 10)]
    return lambda: lm.from_text(lines).image()


def recording_seconds(seconds: int) -> Job:
    pcm, recognizer = np.resize(material.speak("Kassel"), seconds * RATE), pg.Recognizer()
    return lambda: recognizer.recognize(pcm, RATE)


def listening_minutes(minutes: int) -> Job:
    pcm, recognizer = np.resize(np.pad(material.speak("Kassel"), RATE), 3 * RATE), pg.Recognizer()
    return lambda: sum(1 for _ in recognizer.listen([pcm] * 20 * minutes))


def sequence_words(count: int) -> Job:
    pcm, method = _read_aloud(_text(count)), pg.Words(lm.from_words([" ".join(_text(100))]))
    return lambda: pg.Recognizer(method=method).recognize(pcm, RATE)


def reading_words(count: int) -> Job:
    pcm, text = _read_aloud(_text(count)), " ".join(_text(count))
    return lambda: pg.Recognizer(method=pg.Reading(text)).recognize(pcm, RATE)


SIZES: dict[Callable[[int], Job], tuple[int, ...]] = {
    names: (100_000, 1_000_000, lib.GR_MAX_NAMES + 1),
    name_bytes: (20, 200, 201),
    directory_rows: (131_000, 1_310_000),
    phrases: (200, 2000, 10_000),
    nesting: (5, 50, 5000),
    ngram_words: (100_000, 1_000_000),
    recording_seconds: (3, 30, 3600),
    listening_minutes: (6, 60),
    sequence_words: (100, 1000, 5000),
    reading_words: (100, 1000, 1001),
}


def _megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def _measure(prepare: Callable[[int], Job], size: int) -> str:
    """Memory is what the job adds to its input's."""
    warnings.simplefilter("ignore", pg.LeftOutWarning)
    job = prepare(size)
    Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
    before, started, refusal = _megabytes("VmRSS"), time.process_time(), ""
    try:
        job()
    except pg.GraphemeError as error:
        refusal = str(error)[:70]
    seconds, peak = time.process_time() - started, _megabytes("VmHWM") - before
    return f"{prepare.__name__:18}{size:12,}{seconds:8.2f} s{peak:7.0f} MB  {refusal}".rstrip()


def main() -> None:
    wanted = "".join(sys.argv[1:2])
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for prepare, sizes in SIZES.items():
            for size in sizes if wanted in prepare.__name__ else ():
                print(pool.apply(_measure, (prepare, size)), flush=True)


if __name__ == "__main__":
    main()
