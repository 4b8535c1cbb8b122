"""Names in phrases, commands, addresses, and names anywhere.

python -m benchmarks.phrases [SPLIT [PART...]]
"""

import random
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from benchmarks.carriers import as_towns, in_carrier, spliced
from benchmarks.task import CORPUS, Task, load_task
from firmware_sim import material
from pygrapheme import Anywhere, Name, NameList, Phrases, Recognition, Recognizer
from pygrapheme.audio import RATE, Pcm, read_audio
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lexicon.reader import read_table
from pygrapheme.manifest import read_manifest
from pygrapheme.model import as_model
from pygrapheme.text import plain

MOST_CLIPS = 500
CARRIERS = {
    "navigiere nach {}": "town",
    "fahre mich nach {} bitte": "town",
    "rufe {} an": "contact",
    "{} anrufen": "contact",
    "spiele {}": "station",
    "ich möchte {} hören": "station",
}
CHATTER = [
    "äh, nach {} bitte",
    "ich glaube, wir müssen nach {} oder so",
    "{}, hat sie gesagt",
    "also dann eben {}",
    "in Kürze erreichen wir {}, bitte alle aussteigen",
    "wie weit ist es noch bis {} von hier",
]
COMMANDS = {"ja": "yes", "nein": "no", "hilfe": "help"}


@cache
def conditions() -> dict[str, Condition]:
    """The recorded road is for the test split alone."""
    road = CORPUS / "noise" / "test" / "driving.opus"
    tuning = sys.argv[1:2] not in ([], ["test"]) or not road.exists()
    return {
        "clean": Condition(),
        "10 dB": Condition(material.road_noise() if tuning else read_audio(road)),
    }


def recognitions(
    recognizer: Recognizer, clips: Sequence[Pcm]
) -> list[tuple[list[Recognition], float]]:
    """In each condition, with the CPU ms for a second of audio."""
    runs = []
    for condition in conditions().values():
        heard = [condition.apply(pcm, seed) for seed, pcm in enumerate(clips)]
        before = time.process_time()
        found = [recognizer.recognize(pcm, RATE, n=5) for pcm in heard]
        runs.append((found, 1000 * (time.process_time() - before) * RATE / sum(map(len, heard))))
    return runs


def report(
    title: str,
    runs: list[tuple[list[Recognition], float]],
    rank: Callable[[int, Recognition], Sequence[bool]],
    chosen: slice = slice(None),
) -> None:
    """`rank` says which of a clip's results are right."""
    row = f"  {title:38}{len(runs[0][0][chosen]):5}"
    for found, cpu in runs:
        ranks = [(rank(index, one), one.accepted) for index, one in enumerate(found)][chosen]
        accepted = [accepted for right, accepted in ranks if any(right[:1])]
        among = sum(any(right) for right, _ in ranks)
        shares = (
            len(accepted) / len(ranks),
            among / len(ranks),
            sum(accepted) / (len(accepted) or 1),
        )
        row += "".join(f"{100 * share:7.1f}" for share in shares) + f"{cpu:6.1f} |"
    print(row, flush=True)


def report_accepted(title: str, recognizer: Recognizer, clips: Sequence[Pcm]) -> None:
    """Of clips that should be refused."""
    shares = (
        sum(one.accepted for one in found) / len(clips)
        for found, _ in recognitions(recognizer, clips)
    )
    print(f"  {title:38}{len(clips):5}" + "".join(f"{100 * s:21.1f}{'|':>8}" for s in shares))


def named(task: Task, slots: Sequence[str] = ()) -> Callable[[int, Recognition], list[bool]]:
    def rank(index: int, found: Recognition) -> list[bool]:
        results = found.slots.get(slots[index], Recognition([])).results if slots else found.results
        return [plain(result.name) == plain(task.texts[index]) for result in results]

    return rank


def carried(task: Task, carriers: Sequence[str]) -> list[Pcm]:
    rng = random.Random(0)
    return [in_carrier(c, pcm, rng) for c, pcm in zip(carriers, task.clips, strict=True)]


def in_turn(task: Task, choices: Sequence[str]) -> list[str]:
    return [choices[index % len(choices)] for index in range(len(task.clips))]


def car(names: list[str]) -> Recognizer:
    return Recognizer(method=Phrases(slots=dict.fromkeys(CARRIERS.values(), NameList(names))))


def unspoken(task: Task) -> list[str]:
    spoken = set(map(plain, task.texts))
    return [name for name in task.names if plain(name) not in spoken]


def slots(task: Task) -> None:
    carriers = in_turn(task, list(CARRIERS))
    clips, rank = carried(task, carriers), named(task, [CARRIERS[c] for c in carriers])
    report("The name alone", recognitions(Recognizer(task.names), task.clips), named(task))
    report_accepted("  not listed", Recognizer(unspoken(task)), task.clips)
    report("In a phrase", recognitions(car(task.names), clips), rank)
    report_accepted("  not listed", car(unspoken(task)), clips)


def anywhere(task: Task) -> None:
    """The lists hold words such as "nach" and "bitte", which the chatter does say. So its words
    leave the list, and their recordings the test; the last row keeps them."""
    clips, chatter = carried(task, in_turn(task, CHATTER)), set(plain(" ".join(CHATTER)).split())
    kept = [index for index, text in enumerate(task.texts) if plain(text) not in chatter]
    names = [name for name in task.names if plain(name) not in chatter]
    part = Task("", [task.clips[i] for i in kept], [task.texts[i] for i in kept], names)
    inside = [clips[i] for i in kept]
    report(
        "Alone, less the chatter's words", recognitions(Recognizer(names), part.clips), named(part)
    )
    report("Anywhere", recognitions(Recognizer(names, method=Anywhere()), inside), named(part))
    report_accepted("  not listed", Recognizer(unspoken(part), method=Anywhere()), inside)
    runs = recognitions(Recognizer(task.names, method=Anywhere()), clips)
    report("  with the chatter's words listed", runs, named(task))


def states(task: Task) -> None:
    table = read_table(CORPUS / "lists" / "de-cities.tsv") if CORPUS.is_dir() else material.towns()
    rows = zip(table.texts, table.weights, table.groups, strict=True)
    towns = as_towns(task, [Name(text, None, weight, group) for text, weight, group in rows])
    state_of, rng = {plain(town.text): town.group for town in towns}, random.Random(0)
    right = [state_of[plain(text)] for text in task.texts]
    wrong = [rng.choice(sorted(set(table.groups) - {state})) for state in right]
    recognizer = Recognizer(method=Phrases(slots={"town": towns}))
    for title, endings in (
        ("Towns with populations", [""] * len(right)),
        ("  in the right state", [f"in {state}" for state in right]),
        ("  in a wrong state", [f"in {state}" for state in wrong]),
    ):
        clips = carried(task, ["navigiere nach {} " + ending for ending in endings])
        report(title, recognitions(recognizer, clips), named(task, ["town"] * len(clips)))


def commands(task: Task) -> None:
    """All real recordings of what the grammar has: its commands, and the numbers below 100."""
    numbers = NameList([str(number) for number in range(100)]).spoken_forms()
    wanted = {form: ("choose", (number,)) for number, form in numbers}
    meanings = wanted | {word: (intent, ()) for word, intent in COMMANDS.items()}
    if CORPUS.is_dir():
        splits = ("test", "letters") if "test" in task.title else ("train", "dev")
        records = (r for split in splits for r in read_manifest(CORPUS / "de" / f"{split}.tsv"))
        said = [(plain(r.text), r.audio()) for r in records if plain(r.text) in meanings]
    else:
        said = [(word, material.speak(word)) for word in meanings]
    said = said[:: 1 + len(said) // MOST_CLIPS]

    def rank(index: int, found: Recognition) -> list[bool]:
        return [(found.intent, found.tags) == meanings[said[index][0]]]

    names = dict.fromkeys(("contact", "station"), NameList(task.names))
    recognizer = Recognizer(method=Phrases(slots=names))
    report("Commands", recognitions(recognizer, [pcm for _, pcm in said]), rank)
    others = [
        pcm for pcm, text in zip(task.clips, task.texts, strict=True) if plain(text) not in meanings
    ]
    no_towns = Phrases(slots={"town": ["Mönchengladbach"]})
    report_accepted("  other words, with one town listed", Recognizer(method=no_towns), others)


class Address(NamedTuple):
    town: str
    street: str
    number: str
    pcm: Pcm


def street_table() -> tuple[list[str], list[str]]:
    if CORPUS.is_dir():
        table = read_table(CORPUS / "lists" / "de-streets.tsv.gz")
        return list(table.texts), list(table.groups)
    streets = material.streets(100_000)
    return streets, random.Random(0).choices(material.towns().texts[:2000], k=len(streets))


def readable(name: str) -> str:
    """The synthesiser would spell "a.d." and name the slash."""
    speller = Speller(as_model(None).image)
    return speller.written(speller.forms(name)[0]) if "." in name or "/" in name else name


def address_trials(task: Task) -> tuple[NameList, list[Address]]:
    """Each recording takes the place of a random pair's street, or of its town in all its pairs.
    A third of the addresses have two recordings."""
    rng, (streets, towns) = random.Random(0), street_table()
    renamed, trials = dict[str, str](), list[Address]()
    for index, (text, pcm) in enumerate(zip(task.texts, task.clips, strict=True)):
        row, other = rng.randrange(len(streets)), rng.randrange(len(task.clips))
        while towns[row] in renamed or (index % 3 and towns[row] in (t.town for t in trials)):
            row = rng.randrange(len(streets))
        street: str | Pcm = readable(streets[row])
        town: str | Pcm = readable(towns[row])
        if index % 3:
            renamed[towns[row]], town = text, pcm
        if index % 3 != 1:
            spoken = index if index % 3 == 0 else other
            streets.append(task.texts[spoken])
            towns.append(towns[row])
            row, street = len(streets) - 1, task.clips[spoken]
        number = rng.choice(["", str(int(200 ** rng.random()))])
        parts = (
            [town, street, number] if index % 2 else [street, number, rng.choice(["", "in"]), town]
        )
        trials.append(Address(towns[row], streets[row], number, spliced(parts, rng)))
    pairs = [Name(s, group=renamed.get(t, t)) for s, t in zip(streets, towns, strict=True)]
    return NameList(pairs), [t._replace(town=renamed.get(t.town, t.town)) for t in trials]


def addresses(task: Task) -> None:
    pairs, trials = address_trials(task)
    recognizer = Recognizer(method=Phrases(slots={"street": pairs}))
    runs = recognitions(recognizer, [trial.pcm for trial in trials])

    def rank(index: int, found: Recognition) -> list[bool]:
        pair = plain(trials[index].street), plain(trials[index].town)
        return [(plain(r.name), plain(r.group or "")) == pair for r in found.results]

    def with_number(index: int, found: Recognition) -> list[bool]:
        number = found.slots.get("house_number")
        heard = number.results[0].name if number else ""
        return rank(index, found) if heard == trials[index].number else []

    report(f"Addresses, {len(pairs):,} pairs", runs, rank)
    report("  street first", runs, rank, slice(0, None, 2))
    report("  town first", runs, rank, slice(1, None, 2))
    report("  two recordings", runs, rank, slice(2, None, 3))
    report("  with the house number right too", runs, with_number)


def main() -> None:
    task = load_task(sys.argv[1] if sys.argv[1:] else "test")
    step = 1 + len(task.clips) // MOST_CLIPS
    task = replace(task, clips=task.clips[::step], texts=task.texts[::step])
    print(f"{task.title}, spliced. For each of {', '.join(conditions())}:")
    print("first and among five in %, % of the right ones accepted, CPU ms for a second")
    for part in (slots, states, commands, anywhere, addresses):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(task)


if __name__ == "__main__":
    main()
