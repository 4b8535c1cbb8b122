"""Joint decisions and whole dialogues, with simulated callers.

`--tune` takes dev words, training letters and training noise in place of the test material.
Other arguments name the parts to run: joint, destinations, directory, interruptions.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np
import parselmouth

from benchmarks.callers import NUMBERS, Caller
from benchmarks.spliced import Voice, letters_of, splice, synthetic_voice, voices
from benchmarks.task import CORPUS, Task, load_task
from firmware_sim import material
from firmware_sim.scenarios.directory import ROWS, invented_people
from models.recipes.voices import Espeak, Pico
from pygrapheme.audio import RATE, Pcm, read_audio, to_pcm
from pygrapheme.dialog import Dialog, Directory, JointDecision, Row
from pygrapheme.evaluation.accuracy import Share
from pygrapheme.lexicon.reader import read_table
from pygrapheme.manifest import read_manifest
from pygrapheme.text import plain

SNR = 10
CALLS = 400
_WORDS = ("ja", "nein", *NUMBERS)
_RAREST_LAST_NAME = 45  # for those with no frequency


@dataclass(frozen=True)
class Material:
    tuning: bool

    @cached_property
    def task(self) -> Task:
        return load_task("dev" if self.tuning else "test")

    @cached_property
    def directory(self) -> Directory:
        return Directory({"name": self.task.names})

    @cached_property
    def noise(self) -> Pcm:
        paths = sorted((CORPUS / "noise" / ("train" if self.tuning else "test")).glob("*.opus"))
        clips = [read_audio(path) / 1.0 for path in paths] or [material.road_noise() / 1.0]
        return to_pcm(np.concatenate([clip / clip.std() / 30 for clip in clips]))

    @cached_property
    def spellers(self) -> list[Voice]:
        if not CORPUS.is_dir():
            return [synthetic_voice()]
        return [*voices(CORPUS / "de" / ("train.tsv" if self.tuning else "letters.tsv")).values()]

    @cached_property
    def commands(self) -> Mapping[str, list[Pcm]]:
        """Recordings; for tuning, synthesised takes too, since the model has learnt the others."""
        takes: dict[str, list[Pcm]] = defaultdict(list)
        splits = ("train",) if self.tuning else ("test", "letters")
        for name in splits if CORPUS.is_dir() else ():
            for record in read_manifest(CORPUS / "de" / f"{name}.tsv"):
                if record.text.lower() in _WORDS and len(takes[record.text.lower()]) < 8:
                    takes[record.text.lower()].append(record.audio())
        for word in _WORDS if self.tuning or not takes else ():
            takes[word] += [synthesised(seed, word) for seed in range(12)]
        return takes

    def rng(self, number: int) -> np.random.Generator:
        return np.random.default_rng([number, self.tuning])

    def drivers(self, snr: float) -> Iterator[Caller]:
        """One for each recorded word."""
        for number, (text, clip) in enumerate(zip(self.task.texts, self.task.clips, strict=True)):
            rng = self.rng(number)
            say = partial(any_take, {text: [clip], **self.commands}, rng)
            cells, letters = {"name": text}, self.spellers[number % len(self.spellers)]
            yield Caller(cells, partial(has_cells, cells), say, letters, self.noise, snr, rng)

    def callers(self, directory: Directory) -> Iterator[Caller]:
        """With synthesised voices, for rows drawn evenly."""
        for number in range(CALLS):
            rng = self.rng(number)
            cells = directory.cells_of(int(rng.integers(len(directory))))
            say = cache(partial(synthesised, int(rng.integers(2**31))))
            letters = self.spellers[number % len(self.spellers)]
            yield Caller(cells, partial(has_cells, cells), say, letters, self.noise, SNR, rng)


@cache
def _synthesisers() -> tuple[Pico, Espeak]:
    return Pico(), Espeak()


def synthesised(seed: int, text: str) -> Pcm:
    parselmouth.praat.run("random_initializeWithSeedUnsafelyButPredictably (1)")
    return to_pcm(_synthesisers()[seed % 2](text, random.Random(seed)))


def any_take(takes: Mapping[str, list[Pcm]], rng: np.random.Generator, text: str) -> Pcm:
    return takes[text][rng.integers(len(takes[text]))]


def has_cells(cells: Mapping[str, str], row: Row) -> bool:
    return all(plain(row.cells[heading]) == plain(cell) for heading, cell in cells.items())


def share(flags: Sequence[bool]) -> str:
    found = Share.of(sum(flags), len(flags))
    return f"{found.percent}% ({found.low} to {found.high})"


def people(given: Material) -> Mapping[str, Sequence[str]]:
    """Last names, first names and the streets of one city, each drawn on its own."""
    if not CORPUS.is_dir():
        return invented_people()
    rng, lists = given.rng(ROWS), CORPUS / "lists"

    def drawn(name: str, rarest: int) -> list[str]:
        table = read_table(lists / name)
        rows = [
            (text, max(weight or 0, rarest))
            for text, weight in zip(table.texts, table.weights, strict=True)
            if text.replace("-", "").isalpha() and letters_of(text)
        ]
        weights = np.array([weight for _, weight in rows])
        return [rows[i][0] for i in rng.choice(len(weights), ROWS, p=weights / weights.sum())]

    city = "Münster" if given.tuning else "Aachen"
    pairs = read_table(lists / "de-streets.tsv.gz")
    streets = [
        street for street, town in zip(pairs.texts, pairs.groups, strict=True) if town == city
    ]
    return {
        "Nachname": drawn("de-last-names.tsv.gz", _RAREST_LAST_NAME),
        "Vorname": drawn("de-first-names.tsv", 1),
        "Straße": [streets[i] for i in rng.integers(len(streets), size=ROWS)],
    }


def joint(given: Material) -> None:
    decision = JointDecision(given.directory)
    for snr in (SNR, 0):
        errors: dict[str, int] = defaultdict(int)
        for driver in given.drivers(snr):
            text = driver.cells["name"]
            spoken, again = driver.heard(driver.say(text)), driver.heard(driver.say(text))
            spelled = driver.heard(splice(text, driver.letters, driver.rng))
            trials = {
                "spoken": [spoken],
                "spelled": [spelled],
                "spoken + spelled": [spoken, spelled],
                "spoken twice": [spoken, again],
            }
            for title, turns in trials.items():
                decision.reset()
                for pcm in turns:
                    decision.add("name", pcm, RATE, spelled=pcm is spelled)
                errors[title] += not any(map(driver.wants, decision.best(1)))
        gain = 1 - errors["spoken + spelled"] / max(min(errors["spoken"], errors["spelled"]), 1)
        counts = ", ".join(f"{title} {count}" for title, count in errors.items())
        print(f"Errors in {len(given.task.clips)} at {snr} dB: {counts}; {gain:.0%} fewer jointly")


def report(title: str, dialog: Dialog, callers: Iterator[Caller]) -> None:
    outcomes = [caller.call(dialog) for caller in callers]
    print(
        f"{title}, {len(outcomes)} dialogues at {SNR} dB:\n"
        f"  right {share([o.is_right for o in outcomes])},"
        f" wrong entry {sum(o.is_wrong for o in outcomes)};"
        f" right within four turns {share([o.is_right and o.questions <= 4 for o in outcomes])}\n"
        f"  turns before the confirmation {np.mean([o.questions for o in outcomes]):.2f},"
        f" answers in all {np.mean([o.answers for o in outcomes]):.2f}"
    )


def destinations(given: Material) -> None:
    report(f"Destinations, {given.task.title}", Dialog(given.directory), given.drivers(SNR))
    towns = Directory()
    report("The default towns, synthesised drivers", Dialog(towns), given.callers(towns))


def directory(given: Material) -> None:
    columns = people(given)
    counts = ", ".join(f"{len(set(cells)):,} {heading}" for heading, cells in columns.items())
    compiled = Directory(columns)
    title = f"{ROWS:,} rows ({counts}; {len(compiled.image):,} bytes), synthesised callers"
    report(title, Dialog(compiled), given.callers(compiled))


def interruptions(given: Material) -> None:
    """Each word is listed three times, so that there is always a list to read out."""
    texts = [text for text in given.task.texts[:150] for _ in NUMBERS]
    dialog = Dialog({"name": [*texts, *sorted(set(given.task.names) - set(texts))]})
    for echo_db, noise in ((-30, None), (-20, None), (-20, given.noise), (-15, given.noise)):
        ends: Counter[str] = Counter()
        for number, driver in zip(range(150), given.drivers(SNR), strict=False):
            driver, item = replace(driver, noise=noise), number % 3
            dialog.start()
            if len(dialog.answer(driver.heard(driver.say(driver.cells["name"])), RATE).rows) == 3:
                last = driver.interrupt(
                    dialog, item, NUMBERS[item] if number % 2 else "ja", echo_db
                )
                if last and last.chosen:
                    ends["right" if last.current == item else "wrong"] += 1
                else:
                    ends["asked again" if last else "stopped early"] += 1
        where = "in quiet" if noise is None else f"at {SNR} dB"
        counts = ", ".join(f"{count} {end}" for end, count in ends.most_common())
        print(f"{ends.total()} interruptions {where}, playback at {echo_db} dB: {counts}")


PARTS: list[Callable[[Material], None]] = [joint, destinations, directory, interruptions]

if __name__ == "__main__":
    chosen, wanted = Material("--tune" in sys.argv), set(sys.argv[1:]) - {"--tune"}
    print("Spelled names are spliced from single letters. Intervals are 95%.")
    for part in PARTS:
        if not wanted or part.__name__ in wanted:
            part(chosen)
