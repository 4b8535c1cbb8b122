"""The clips and names that the benchmarks run on."""

import os
from dataclasses import dataclass
from pathlib import Path

from firmware_sim import material
from pygrapheme.audio import RATE, Pcm
from pygrapheme.lexicon.reader import read_table
from pygrapheme.manifest import read_manifest
from pygrapheme.recognizer import Recognizer
from pygrapheme.text import plain

CORPUS = Path(os.environ.get("CORPUS", "../shared/corpus"))


@dataclass(frozen=True)
class Task:
    title: str
    clips: list[Pcm]
    texts: list[str]
    names: list[str]

    @property
    def seconds(self) -> float:
        return sum(map(len, self.clips)) / RATE

    def accuracy(self, rankings: list[list[str]]) -> tuple[float, float]:
        """Top-1 and top-10, in per cent."""
        pairs = [(plain(t), [*map(plain, r)]) for t, r in zip(self.texts, rankings, strict=True)]
        top1, top10 = (sum(text in ranking[:top] for text, ranking in pairs) for top in (1, 10))
        return 100 * top1 / len(pairs), 100 * top10 / len(pairs)

    def rankings(self, recognizer: Recognizer) -> list[list[str]]:
        return [[r.name for r in recognizer.recognize(pcm, RATE).results] for pcm in self.clips]


def load_task(split: str) -> Task:
    if not CORPUS.is_dir():
        towns = list(material.towns().texts)
        texts = [town for town in towns[::50] if town.isalpha()]
        return Task("synthesised towns (no corpus)", [*map(material.speak, texts)], texts, towns)
    records = read_manifest(CORPUS / "de" / f"{split}.tsv")
    return Task(
        f"de/{split}.tsv",
        [record.audio() for record in records],
        [record.text for record in records],
        list(read_table(CORPUS / "de" / f"{split}-names.txt").texts),
    )
