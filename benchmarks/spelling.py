"""How often a spelled name is wrong, among 35,000 that are all equally likely.

python -m benchmarks.spelling [--tuning]

German names are spliced from the real letters of de/letters.tsv, and English ones are AN4's. With
--tuning the letters are those of de/train.tsv, and the names those of AN4's held-out speakers.
"""

import gzip
import random
import re
import sys
import time
from collections.abc import Iterable, Sequence
from fnmatch import fnmatch

import numpy as np

from benchmarks.spliced import Voice, letters_of, splice, synthetic_voice, voices
from benchmarks.task import CORPUS
from firmware_sim import material
from pygrapheme.audio import RATE, Pcm, read_audio
from pygrapheme.evaluation.accuracy import Share
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.lexicon.reader import read_table
from pygrapheme.manifest import read_manifest
from pygrapheme.methods.spelling import Spelling
from pygrapheme.recognizer import Recognizer

LIST_SIZE = 35_000
NAMES_A_VOICE = 200
HALTING = (0.5, 1.5)

Clips = Sequence[tuple[str, Pcm]]


def last_names() -> list[str]:
    with gzip.open(CORPUS / "lists" / "de-last-names.tsv.gz", "rt", encoding="utf-8") as file:
        return [line.split("\t")[0].strip() for line in file][1:]


def sample_of(names: Iterable[str], count: int = LIST_SIZE) -> list[str]:
    """Names of letters alone, of which no two are spelled alike."""
    plain = (name for name in names if re.fullmatch(r"[A-Za-zÄÖÜäöüß \-]{2,}", name))
    distinct = sorted({spelling_of(name): name for name in plain}.values())
    return random.Random(0).sample(distinct, min(count, len(distinct)))


def spelling_of(name: str) -> str:
    """As someone spells it who has no names for umlauts, as the corpus's speakers have none."""
    return "".join(letters_of(name)).translate({228: "ae", 246: "oe", 252: "ue", 223: "ss"})


def spliced(
    names: list[str], voice: Voice, seed: int, count: int, **how: tuple[float, float]
) -> Clips:
    rng = np.random.default_rng(seed)
    return [
        (name, splice(name, voice, rng, **how)) for name in random.Random(seed).sample(names, count)
    ]


def an4(tuning: bool) -> Clips:
    records = read_manifest(CORPUS / "en" / ("train.tsv" if tuning else "an4-test.tsv"))
    return [
        (record.text.replace(" ", "").title(), record.audio())
        for record in records
        if re.fullmatch(r"\w( \w)+", record.text)
        and (not tuning or any(fnmatch(record.speaker, held) for held in ("fj*", "mm*")))
    ]


def english_names(clips: Clips) -> list[str]:
    cities = read_table(CORPUS / "lists" / "us-cities.tsv").texts
    others = sample_of(name for name in [*last_names(), *cities] if name.isascii())
    return list({spelling_of(name): name for name in [*others, *dict(clips)]}.values())


def report(title: str, recognizer: Recognizer, clips: Clips) -> None:
    started = time.process_time()
    rankings = [recognizer.recognize(pcm, RATE).results for _, pcm in clips]
    cpu = (time.process_time() - started) * RATE / sum(len(pcm) for _, pcm in clips)
    cells = []
    for top in (1, 3):
        missed = sum(
            spelling_of(name) not in [spelling_of(result.name) for result in results[:top]]
            for (name, _), results in zip(clips, rankings, strict=True)
        )
        share = Share.of(missed, len(clips))
        cells.append(f"{share.percent} ({share.low} to {share.high})")
    print(f"| {title} | {len(clips)} | {' | '.join(cells)} | {1000 * cpu:.1f} |", flush=True)


def german(tuning: bool) -> None:
    names = sample_of(last_names())
    speakers = voices(CORPUS / "de" / ("train.tsv" if tuning else "letters.tsv"))
    recognizer = Recognizer(names, method=Spelling())
    seeds = range(100 * tuning, 100 * tuning + len(speakers))
    clips = {
        speaker: spliced(names, voice, seed, NAMES_A_VOICE)
        for seed, (speaker, voice) in zip(seeds, speakers.items(), strict=True)
    }
    everyone = [clip for own in clips.values() for clip in own]
    report("German, spliced", recognizer, everyone)
    for speaker, own in clips.items():
        report(f"- {speaker}", recognizer, own)
    noise = material.road_noise() if tuning else read_audio(CORPUS / "noise/test/driving.opus")
    noisy = [
        (name, Condition(noise).apply(pcm, seed)) for seed, (name, pcm) in enumerate(everyone[::4])
    ]
    report("- in driving noise at 10 dB", recognizer, noisy)
    halting = [
        clip
        for seed, voice in zip(seeds, speakers.values(), strict=True)
        for clip in spliced(names, voice, seed, NAMES_A_VOICE // 4, pause=HALTING)
    ]
    report("- halting", recognizer, halting)


def main() -> None:
    tuning = "--tuning" in sys.argv
    print("| Spelled names | Clips | Wrong, % | Not among 3, % | ms of CPU a second |")
    print("|---|---|---|---|---|")
    if not CORPUS.is_dir():
        towns = sample_of(material.towns().texts)
        clips = spliced(towns, synthetic_voice(), 0, NAMES_A_VOICE)
        report("Synthesised towns (no corpus)", Recognizer(towns, method=Spelling()), clips)
        return
    german(tuning)
    clips = an4(tuning)
    report("English, AN4", Recognizer(english_names(clips), "en", method=Spelling()), clips)


if __name__ == "__main__":
    main()
