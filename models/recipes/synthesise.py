"""Makes one synthetic corpus, on all cores. A stopped run goes on where it was."""

import argparse
import itertools
import multiprocessing
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from models.recipes.prompting import read_prompts
from models.recipes.voices import RATE, Audio, Espeak, Kokoro, Pico, change_voice
from pygrapheme.audio import to_mono
from pygrapheme.manifest import Record, read_manifest

# The audio, and its text, speaker and the recording that it follows in time (if any).
Made = tuple[Audio, str, str, str]


def trimmed(audio: Audio, floor: float = 0.004) -> Audio:
    loud = np.flatnonzero(np.abs(audio) > floor * np.abs(audio).max())
    return audio[max(loud[0] - 480, 0) : loud[-1] + 480]


def samples_of(record: Record) -> Audio:
    return to_mono(record.audio()).astype(np.float32)


def spoken(job: "Job") -> Callable[[int, random.Random], Made]:
    prompts = read_prompts(job.source)
    random.Random(job.kind).shuffle(prompts)
    engines: dict[str, Callable[[], Callable[[str, random.Random], Audio]]] = {
        "pico": Pico,
        "espeak": Espeak,
        "kokoro": lambda: Kokoro(job.kokoro_voices),
    }
    speak = engines[job.kind]()
    # Kokoro pads each call with silence, which takes as long to compute as speech.
    count = 3 if job.kind == "kokoro" else 1

    def make(number: int, rng: random.Random) -> Made:
        chosen = [prompts[(number * count + n) % len(prompts)] for n in range(count)]
        text, said = map(", ".join, zip(*chosen, strict=True))
        return trimmed(speak(said, rng)), text, job.kind, ""

    return make


def altered(job: "Job") -> Callable[[int, random.Random], Made]:
    records = read_manifest(job.source)

    def make(number: int, rng: random.Random) -> Made:
        record = records[number % len(records)]
        return change_voice(samples_of(record), rng), record.text, record.speaker, str(record.path)

    return make


def spliced(job: "Job") -> Callable[[int, random.Random], Made]:
    """Strings of one speaker's single letters, in another voice."""
    letters = [record for record in read_manifest(job.source) if len(record.text) == 1]
    audio = {record: trimmed(samples_of(record), 0.03) for record in letters}

    def make(number: int, rng: random.Random) -> Made:
        speaker = letters[number % len(letters)].speaker
        chosen = rng.choices([r for r in letters if r.speaker == speaker], k=rng.randint(1, 4))
        gap = np.zeros(int(0.5 * RATE * rng.random() ** 2), np.float32)
        joined = np.concatenate([part for record in chosen for part in (audio[record], gap)])
        return change_voice(joined, rng), " ".join(r.text for r in chosen), speaker, ""

    return make


MAKERS = {"altered": altered, "spliced": spliced} | dict.fromkeys(
    ("pico", "espeak", "kokoro"), spoken
)


@dataclass(frozen=True)
class Job:
    kind: str
    source: Path
    clips: int
    manifest: Path
    kokoro_voices: Path


@cache
def _maker(job: Job) -> Callable[[int, random.Random], Made]:
    return MAKERS[job.kind](job)


def _row(task: tuple[Job, int]) -> str:
    job, number = task
    audio, *columns = _maker(job)(number, random.Random(f"{job.manifest.stem} {number}"))
    path = f"{job.manifest.stem}/{number:06}.wav"
    soundfile.write(job.manifest.parent / path, audio * 0.7 / np.abs(audio).max(), RATE)
    return "\t".join([path, *columns]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=MAKERS)
    parser.add_argument("source", type=Path, help="prompts, or a manifest of recordings")
    parser.add_argument("clips", type=int)
    parser.add_argument("manifest", type=Path, help="to write")
    parser.add_argument("--kokoro-voices", type=Path, default=Path("build/kokoro/package/voices"))
    parser.add_argument("--processes", type=int)
    settings = vars(parser.parse_args())
    processes = settings.pop("processes")
    job = Job(**settings)

    job.manifest.with_suffix("").mkdir(parents=True, exist_ok=True)
    if not job.manifest.exists():
        job.manifest.write_text("path\ttext\tspeaker\toriginal\n")
    numbers = range(len(read_manifest(job.manifest)), job.clips)
    with (
        multiprocessing.Pool(processes) as pool,
        job.manifest.open("a", encoding="utf-8", buffering=1) as out,
    ):
        for row in pool.imap(_row, zip(itertools.repeat(job), numbers), chunksize=4):
            out.write(row)


if __name__ == "__main__":
    main()
