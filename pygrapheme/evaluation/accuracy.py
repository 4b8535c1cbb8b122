"""How often the spoken name comes first, or among the first ten."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pygrapheme.errors import GraphemeError
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.manifest import Record
from pygrapheme.parallel import in_parallel
from pygrapheme.progress import tracked
from pygrapheme.recognizer import Recognizer
from pygrapheme.results import Recognition
from pygrapheme.text import plain

TOPS = (1, 5, 10)


@dataclass(frozen=True)
class Trial:
    record: Record
    recognition: Recognition
    error: GraphemeError | None = None
    """An unreadable clip counts as a miss."""

    def is_within(self, top: int) -> bool:
        said = plain(self.record.text)
        return any(plain(result.name) == said for result in self.recognition.results[:top])


@dataclass(frozen=True)
class Share:
    """In per cent, with its 95% Wilson interval."""

    percent: float
    low: float
    high: float

    @classmethod
    def of(cls, hits: int, count: int) -> "Share":
        z = 1.96
        middle = (hits + z**2 / 2) / (count + z**2)
        spread = z * math.sqrt(hits * (count - hits) / count + z**2 / 4) / (count + z**2)
        shares = hits / count, middle - spread, middle + spread
        return cls(*(abs(round(100 * share, 1)) for share in shares))


@dataclass(frozen=True)
class Accuracy:
    clips: int
    top1: Share
    top5: Share
    top10: Share

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Accuracy":
        hits = (sum(trial.is_within(top) for trial in trials) for top in TOPS)
        return cls(len(trials), *(Share.of(count, len(trials)) for count in hits))


def run_trials(
    recognizer: Recognizer,
    records: Sequence[Record],
    condition: Condition,
    only: Sequence[int] | None = None,
) -> list[Trial]:
    """A record's place seeds its noise, so `only` takes places."""

    def run(index: int) -> Trial:
        try:
            pcm = condition.apply(records[index].audio(), index)
        except GraphemeError as error:
            return Trial(records[index], Recognition([]), error)
        endpointing = recognizer.endpointing() if condition.endpointer else None
        stream = recognizer.stream(condition.rate, endpointing)
        stream.feed(pcm)
        return Trial(records[index], stream.finish())

    places = range(len(records)) if only is None else only
    return list(tracked(in_parallel(run, places), "Evaluating", len(places)))


def by_speaker(trials: Iterable[Trial]) -> dict[str, Accuracy]:
    groups = defaultdict(list)
    for trial in trials:
        groups[trial.record.speaker].append(trial)
    largest_first = sorted(groups, key=lambda speaker: -len(groups[speaker]))
    return {speaker: Accuracy.of(groups[speaker]) for speaker in largest_first if speaker}


def unseen(trials: Iterable[Trial], training: Iterable[Record]) -> list[Trial]:
    """The trials whose text is no part of any training text."""
    seen = "\n".join(f" {plain(record.text)} " for record in training)
    return [trial for trial in trials if f" {plain(trial.record.text)} " not in seen]
