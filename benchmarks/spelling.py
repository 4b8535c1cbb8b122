"""How often a spelled name is wrong, among 35,000 that are all equally likely.

python -m benchmarks.spelling [--tuning]

German names are spliced from the real letters of de/letters.tsv, and English ones are AN4's. With
--tuning the letters are those of de/train.tsv, and the names those of AN4's held-out speakers.
"""

import random
import re
import sys
import time
from collections.abc import Iterable, Sequence
from fnmatch import fnmatch
from itertools import chain
from typing import NamedTuple

import numpy as np

from benchmarks.spliced import Voice, alphabet_voice, letters_of, splice, synthetic_voice, voices
from benchmarks.task import CORPUS
from firmware_sim import material
from pygrapheme.audio import RATE, Pcm, read_audio
from pygrapheme.evaluation.accuracy import Share
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.evaluation.graphemes import error_rate
from pygrapheme.lexicon.reader import read_table
from pygrapheme.manifest import read_manifest
from pygrapheme.methods.letters import Letters
from pygrapheme.methods.spelling import Spelling
from pygrapheme.native import lib
from pygrapheme.recognizer import Recognizer

LIST_SIZE = 35_000
NAMES_A_VOICE = 200
FEWER = 50
FIRMWARE_TOKENS = lib.gr_default_config().max_tokens
HALTING = (0.5, 1.5)
ALPHABETS = {
    "Anton, Berta": """Anton Berta Cäsar Dora Emil Friedrich Gustav Heinrich Ida Julius Kaufmann
    Ludwig Martha Nordpol Otto Paula Quelle Richard Samuel Theodor Ulrich Viktor Wilhelm
    Xanthippe""",
    "NATO": """Alfa Bravo Charlie Delta Echo Foxtrot Golf Hotel India Juliett Kilo Lima Mike
    November Oscar Papa Quebec Romeo Sierra Tango Uniform Victor Whiskey X-Ray Yankee Zulu""",
}

Clips = Sequence[tuple[str, Pcm]]


class Outcome(NamedTuple):
    name: str
    found: list[str]
    cpu_seconds: float
    samples: int


def last_names() -> list[str]:
    return list(read_table(CORPUS / "lists" / "de-last-names.tsv.gz").texts)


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


def recognised(recognizer: Recognizer, clips: Clips) -> list[Outcome]:
    outcomes = []
    for name, pcm in clips:
        started = time.process_time()
        found = [spelling_of(result.name) for result in recognizer.recognize(pcm, RATE).results]
        outcomes.append(Outcome(spelling_of(name), found, time.process_time() - started, len(pcm)))
    return outcomes


def report(title: str, outcomes: Sequence[Outcome]) -> None:
    wrong, missing = (
        Share.of(sum(o.name not in o.found[:top] for o in outcomes), len(outcomes))
        for top in (1, 3)
    )
    letters = error_rate([o.name for o in outcomes], ["".join(o.found[:1]) for o in outcomes])
    cpu = 1000 * RATE * sum(o.cpu_seconds for o in outcomes) / sum(o.samples for o in outcomes)
    print(
        f"| {title} | {len(outcomes)} | {wrong.percent} ({wrong.low} to {wrong.high})"
        f" | {missing.percent} | {letters:.1f} | {cpu:.1f} |",
        flush=True,
    )


def german(tuning: bool) -> None:
    names, manifest = (
        sample_of(last_names()),
        CORPUS / "de" / ("train.tsv" if tuning else "letters.tsv"),
    )
    recognizer, speakers = Recognizer(names, method=Spelling()), voices(manifest)
    seeded = list(enumerate(speakers.values(), 100 * tuning))
    clips = [spliced(names, voice, seed, NAMES_A_VOICE) for seed, voice in seeded]
    outcomes = [recognised(recognizer, own) for own in clips]
    report("German letters, spliced", [*chain(*outcomes)])
    for speaker, own in zip(speakers, outcomes, strict=True):
        report(f"- {speaker}", own)
    some = [clip for own in clips for clip in own[:FEWER]]
    report(f"- {FEWER} names from each", [outcome for own in outcomes for outcome in own[:FEWER]])
    small = Recognizer(recognizer.lists, method=Spelling(), max_tokens=FIRMWARE_TOKENS)
    report("- these, with the firmware's tokens", recognised(small, some))
    noise = material.road_noise() if tuning else read_audio(CORPUS / "noise/test/driving.opus")
    noisy = [(name, Condition(noise).apply(pcm, seed)) for seed, (name, pcm) in enumerate(some)]
    report("- in driving noise at 10 dB", recognised(recognizer, noisy))
    halting = [
        clip for seed, voice in seeded for clip in spliced(names, voice, seed, FEWER, pause=HALTING)
    ]
    report("- with pauses of 0.5 to 1.5 s", recognised(recognizer, halting))
    report("- with no list", recognised(Recognizer(method=Letters()), some))
    for title, words in {} if tuning else ALPHABETS.items():
        voice = alphabet_voice(manifest, words)
        report(f"{title}, spliced", recognised(recognizer, spliced(names, voice, 0, FEWER)))


def main() -> None:
    tuning = "--tuning" in sys.argv
    print("| Spelled | Clips | Name wrong | Not among 3 | Letter errors | ms of CPU a second |")
    print("|---|---|---|---|---|---|")
    if not CORPUS.is_dir():
        towns = sample_of(material.towns().texts)
        clips = spliced(towns, synthetic_voice(), 0, NAMES_A_VOICE)
        report(
            "Synthesised towns (no corpus)", recognised(Recognizer(towns, method=Spelling()), clips)
        )
        return
    german(tuning)
    clips = an4(tuning)
    english = Recognizer(english_names(clips), "en", method=Spelling())
    report("English, AN4", recognised(english, clips))
    report("- with no list", recognised(Recognizer(model="en", method=Letters()), clips))


if __name__ == "__main__":
    main()
