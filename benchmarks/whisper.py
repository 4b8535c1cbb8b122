"""Whisper on the same clips and names: its transcript, then the nearest names by edit distance.

Transcripts are kept in build/whisper, so a stopped run goes on where it was.
"""

import argparse
import hashlib
import json
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

from benchmarks.task import Task, load_task
from pygrapheme import Model, Recognizer
from pygrapheme.audio import RATE, Pcm, to_mono
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.progress import tracked
from pygrapheme.text import plain
from pygrapheme.training.hardware import fast_dtype

CACHE = Path("build/whisper")
_BATCH = 8
_MOST_TOKENS = 20


def transcribe(size: str, clips: list[Pcm]) -> Iterator[tuple[str, float]]:
    """Each clip's text and CPU seconds. Decoding is greedy, and told that the speech is German."""
    name, dtype = f"openai/whisper-{size}", fast_dtype(torch.device("cpu"))
    processor = WhisperProcessor.from_pretrained(name)
    model = WhisperForConditionalGeneration.from_pretrained(name, dtype=dtype)
    starts = range(0, len(clips), _BATCH)
    for start in tracked(starts, name, len(starts)):
        before, batch = time.process_time(), [*map(to_mono, clips[start : start + _BATCH])]
        features = processor(batch, sampling_rate=RATE, return_tensors="pt").input_features
        tokens = model.generate(
            features.to(dtype), language="de", task="transcribe", max_new_tokens=_MOST_TOKENS
        )
        seconds = (time.process_time() - before) / len(batch)
        yield from ((t, seconds) for t in processor.batch_decode(tokens, skip_special_tokens=True))


def transcripts(size: str, task: Task) -> list[tuple[str, float]]:
    digest = hashlib.sha256(b"".join(pcm.tobytes() for pcm in task.clips)).hexdigest()[:12]
    path = CACHE / f"{size}-{digest}.jsonl"
    CACHE.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="ascii", buffering=1) as file:
        if todo := task.clips[len(path.read_bytes().splitlines()) :]:
            for row in transcribe(size, todo):
                file.write(json.dumps(row) + "\n")
    return [tuple(json.loads(line)) for line in path.read_bytes().splitlines()]


def nearest(task: Task, texts: list[str]) -> list[list[str]]:
    """The transcripts get our spelling rules too, so that "12" finds "zwölf"."""
    speller = Speller(Model().image)

    def said(text: str) -> str:
        return "".join(map(speller.written, speller.forms(plain(text))[:1])).replace(" ", "")

    names = [*map(said, task.names)]
    scorer = Levenshtein.normalized_similarity
    found = (process.extract(said(text), names, scorer=scorer, limit=10) for text in texts)
    return [[task.names[index] for *_, index in best] for best in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["tiny", "small"])
    sizes = parser.parse_args().sizes
    logging.set_verbosity_error()
    task = load_task("test")

    def report(name: str, rankings: list[list[str]], cpu_seconds: float) -> None:
        top1, top10 = task.accuracy(rankings)
        print(f"  {name:16}{top1:6.1f}{top10:8.1f}{1000 * cpu_seconds / task.seconds:10.1f}")

    print(f"Top-1 %, top-10 %, CPU ms per second of audio: {task.title}, {len(task.names):,} names")
    recognizer = Recognizer(task.names)
    before = time.process_time()
    report("pygrapheme", task.rankings(recognizer), time.process_time() - before)
    for size in sizes:
        texts, seconds = zip(*transcripts(size, task), strict=True)
        report(f"Whisper {size}", nearest(task, list(texts)), sum(seconds))


if __name__ == "__main__":
    main()
