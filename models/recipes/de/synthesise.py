"""Make one synthetic corpus for the German model. A stopped run goes on where it was."""

import argparse
import csv
import itertools
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
from prompts import prompts
from voices import RATE, Audio, Espeak, Kokoro, Pico, change_voice

# Text, speaker, the recording that the clip follows in time (if any), and how to make the clip.
Job = tuple[str, str, str, Callable[[random.Random], Audio]]


def rows_of(manifest: Path) -> list[dict[str, str]]:
    with manifest.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def trimmed(audio: Audio) -> Audio:
    loud = np.flatnonzero(np.abs(audio) > 0.004 * np.abs(audio).max())
    return audio[max(loud[0] - 480, 0) : loud[-1] + 480]


def spoken_prompts(kind: str, corpus: Path, kokoro_voices: Path) -> Iterator[Job]:
    held_out = [row["text"] for name in ("dev", "test") for row in rows_of(corpus / f"{name}.tsv")]
    texts = prompts(sum(kind.encode()), held_out)
    engines: dict[str, Callable[[], Callable[[str, random.Random], Audio]]] = {
        "pico": Pico,
        "espeak": Espeak,
        "kokoro": partial(Kokoro, kokoro_voices),
    }
    speak = engines[kind]()

    def make(text: str, rng: random.Random) -> Audio:
        return trimmed(speak(text, rng))

    # Kokoro pads each call with silence, which takes as long to compute as speech.
    per_clip = 3 if kind == "kokoro" else 1
    while True:
        text = ", ".join(itertools.islice(texts, per_clip))
        yield text, kind, "", partial(make, text)


def altered_recordings(corpus: Path) -> Iterator[Job]:
    def make(path: Path, rng: random.Random) -> Audio:
        return change_voice(soundfile.read(path, dtype="float32")[0], rng)

    for row in itertools.cycle(rows_of(corpus / "train.tsv")):
        path = (corpus / row["path"]).resolve()
        yield row["text"], row["speaker"], str(path), partial(make, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["pico", "espeak", "kokoro", "altered"])
    parser.add_argument("clips", type=int)
    parser.add_argument("--corpus", type=Path, required=True, help="folder with train.tsv")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--kokoro-voices", type=Path, default=Path("build/kokoro/package/voices"))
    args = parser.parse_args()

    (args.out / args.kind).mkdir(parents=True, exist_ok=True)
    manifest = args.out / f"{args.kind}.tsv"
    if not manifest.exists():
        manifest.write_text("path\ttext\tspeaker\toriginal\n")
    if args.kind == "altered":
        jobs = altered_recordings(args.corpus)
    else:
        jobs = spoken_prompts(args.kind, args.corpus, args.kokoro_voices)
    todo = itertools.islice(enumerate(jobs), len(rows_of(manifest)), args.clips)
    with manifest.open("a", encoding="utf-8", buffering=1) as out:
        for number, (text, speaker, original, make) in todo:
            audio = make(random.Random(f"{args.kind} {number}"))
            path = f"{args.kind}/{number:06}.wav"
            soundfile.write(args.out / path, audio * 0.7 / np.abs(audio).max(), RATE)
            out.write(f"{path}\t{text}\t{speaker}\t{original}\n")


if __name__ == "__main__":
    main()
