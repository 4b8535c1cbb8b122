"""The short list's coverage, and rare names after two passes.

python -m benchmarks.two_pass [SPLIT]
"""

import random
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from benchmarks.carriers import as_towns, in_carrier
from benchmarks.phrases import MOST_CLIPS, conditions
from benchmarks.task import CORPUS, Task, load_task
from firmware_sim import material
from pygrapheme import Name, NameList, Recognizer
from pygrapheme.audio import RATE, Pcm
from pygrapheme.lexicon.reader import read_table
from pygrapheme.methods.phrases import Phrases
from pygrapheme.methods.two_pass import PRIORS, TwoPass, known_names
from pygrapheme.text import plain

NAMES = 17_000
SIZES = (500, 3000)
CARRIERS = ["navigiere nach {}", "fahre mich nach {}", "ich möchte nach {}", "{}"]


@dataclass(frozen=True)
class Trials:
    title: str
    clips: list[Pcm]
    texts: list[str]
    has_state: bool


def town_list(task: Task) -> list[Name]:
    """The municipalities, the spoken texts, and other places up to NAMES distinct names."""
    if CORPUS.is_dir():
        table = read_table(CORPUS / "lists" / "de-cities.tsv")
        places = list(read_table(CORPUS / "lists" / "de-places.tsv.gz").texts)
    else:
        table, places = material.towns(), material.streets(NAMES)
    rows = zip(table.texts, table.weights, table.groups, strict=True)
    towns = [Name(text, None, weight, group) for text, weight, group in rows]
    taken = {plain(text) for text in (*table.texts, *task.texts)}
    others = list({plain(place): place for place in places if plain(place) not in taken}.values())
    added = random.Random(0).sample(others, NAMES - len(taken))
    return as_towns(replace(task, texts=task.texts + added), towns)


def rare_trials(task: Task, towns: Sequence[Name], names: NameList) -> Iterator[Trials]:
    """Of the words that the first pass does not know."""
    known = {plain(names.name_at(handle)) for handle in known_names(names)}
    rare = [(plain(t), pcm) for t, pcm in zip(task.texts, task.clips, strict=True)]
    rare = [(text, pcm) for text, pcm in rare if text not in known]
    rare = rare[:: 1 + len(rare) // MOST_CLIPS]
    state_of, rng = {plain(town.text): town.group or "" for town in towns}, random.Random(0)
    right = [state_of[text] for text, _ in rare]
    wrong = [rng.choice(sorted(set(state_of.values()) - {state})) for state in right]
    for title, states in (("no state", None), ("right state", right), ("wrong state", wrong)):
        clips = [
            in_carrier(
                CARRIERS[i % len(CARRIERS)] + (f" in {states[i]}" if states else ""), pcm, rng
            )
            for i, (_, pcm) in enumerate(rare)
        ]
        for name, condition in list(conditions().items())[: 1 if states else None]:
            heard = [condition.apply(pcm, seed) for seed, pcm in enumerate(clips)]
            yield Trials(f"{title}, {name}", heard, [text for text, _ in rare], bool(states))


def coverage(method: TwoPass, trials: Trials) -> float:
    """In per cent."""
    stream, covered = Recognizer(method=method).stream(), 0
    for pcm, text in zip(trials.clips, trials.texts, strict=True):
        stream.restart()
        stream.feed(pcm)
        stream.finish()
        covered += any(plain(result.name) == text for result in method.short_list(stream))
    return 100 * covered / len(trials.clips)


def finally_right(recognizer: Recognizer, trials: Trials) -> list[float]:
    """Per cent first, per cent of those accepted, and CPU ms for a second."""
    before = time.process_time()
    found = [recognizer.recognize(pcm, RATE, n=1) for pcm in trials.clips]
    cpu = 1000 * (time.process_time() - before) * RATE / sum(map(len, trials.clips))
    accepted = [
        one.accepted
        for one, text in zip(found, trials.texts, strict=True)
        if "town" in one.slots and [plain(result.name) for result in one.results] == [text]
    ]
    return [100 * len(accepted) / len(found), 100 * sum(accepted) / max(len(accepted), 1), cpu]


def main() -> None:
    task = load_task(sys.argv[1] if sys.argv[1:] else "test")
    towns = town_list(task)
    names = NameList(towns)
    phrases = Phrases(slots={"town": names})
    recognizers = Recognizer(method=phrases), Recognizer(method=TwoPass(phrases))
    print(f"{task.title}, spliced; {NAMES:,} distinct names in {len(names):,} entries.")
    print(f"Clips | coverage in % at N = {SIZES} with {' | '.join(PRIORS)}")
    print("| one pass | two: first in %, % of the right ones accepted, CPU ms for a second")
    for trials in rare_trials(task, towns, names):
        priors = PRIORS[-1:] if trials.has_state else PRIORS
        cells = [
            [coverage(TwoPass(phrases, short_list=n, prior=prior), trials) for n in SIZES]
            for prior in priors
        ]
        cells += [finally_right(recognizer, trials) for recognizer in recognizers]
        row = "".join(" |" + "".join(f"{figure:6.1f}" for figure in cell) for cell in cells)
        print(f"  {trials.title:20}{len(trials.clips):4}{row:>82}", flush=True)


if __name__ == "__main__":
    main()
