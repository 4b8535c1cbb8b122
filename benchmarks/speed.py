"""CPU time beside PocketSphinx, on one thread, and the time of a cold command."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pocketsphinx
import soundfile

from benchmarks.task import Task, load_task
from pygrapheme import Recognizer
from pygrapheme.audio import RATE, Pcm

Decode = Callable[[Pcm], object]


def sphinx_decoders(word_count: int, folder: Path) -> dict[str, Decode]:
    """Its bundled English model with as many words as our list, as a unigram.

    The same words as a JSGF grammar take it five times as long.
    """
    entries = Path(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict")).read_text().splitlines()
    chosen = random.Random(0).sample([e for e in entries if e.split()[0].isalpha()], word_count)
    words = [entry.split()[0] for entry in chosen]
    (folder / "dict").write_text("\n".join(chosen) + "\n")
    unigrams = "".join(f"-4.0 {word}\n" for word in ["<s>", "</s>", *words])
    (folder / "lm").write_text(
        f"\\data\\\nngram 1={len(words) + 2}\n\n\\1-grams:\n{unigrams}\n\\end\\\n"
    )

    def decoder(**options: bool) -> Decode:
        files = {"lm": str(folder / "lm"), "dict": str(folder / "dict")}
        engine = pocketsphinx.Decoder(loglevel="FATAL", **files, **options)

        def decode(pcm: Pcm) -> object:
            engine.start_utt()
            engine.process_raw(pcm.tobytes(), full_utt=True)
            engine.end_utt()
            return engine.hyp()

        return decode

    return {
        "PocketSphinx": decoder(),
        "PocketSphinx, one pass": decoder(fwdflat=False, bestpath=False),
    }


def cpu_milliseconds(task: Task, decoders: dict[str, Decode]) -> dict[str, float]:
    """For each second of audio. They take turns, so that all meet the same load on the machine."""
    totals = dict.fromkeys(decoders, 0.0)
    for start in range(0, len(task.clips), 50):
        for name, decode in decoders.items():
            before = time.process_time()
            for pcm in task.clips[start : start + 50]:
                decode(pcm)
            totals[name] += time.process_time() - before
    return {name: 1000 * total / task.seconds for name, total in totals.items()}


def cold_seconds(pcm: Pcm, folder: Path) -> float:
    soundfile.write(folder / "a.wav", pcm, RATE)
    command: list[str | Path] = [
        Path(sys.executable).with_name("pygrapheme"),
        "recognize",
        folder / "a.wav",
    ]
    times = []
    for _ in range(11):
        before = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - before)
    return statistics.median(times)


def main() -> None:
    task = load_task("test")
    fast, plain = Recognizer(task.names), Recognizer(task.names, plain_kernels=True)
    with tempfile.TemporaryDirectory() as folder:
        decoders: dict[str, Decode] = {
            "pygrapheme": lambda pcm: fast.recognize(pcm, RATE),
            "pygrapheme, plain C": lambda pcm: plain.recognize(pcm, RATE),
            **sphinx_decoders(len(task.names), Path(folder)),
        }
        times = cpu_milliseconds(task, decoders)
        print(f"CPU per second of audio: {task.title}, {len(task.names):,} names")
        for name, milliseconds in times.items():
            print(f"  {name:24}{milliseconds:8.2f} ms{milliseconds / times['pygrapheme']:8.1f}x")
        print(
            f"Cold `pygrapheme recognize a.wav`: {cold_seconds(task.clips[0], Path(folder)):.2f} s"
        )


if __name__ == "__main__":
    main()
