"""Names in phrases, commands, addresses, and names anywhere.

python -m benchmarks.phrases [SPLIT [PART...]]
"""

import random
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from benchmarks.carriers import as_towns, in_carrier, spliced
from benchmarks.task import CORPUS, Task, load_task
from firmware_sim import material
from pygrapheme import Name, NameList, Recognition, Recognizer
from pygrapheme.audio import RATE, Pcm, read_audio
from pygrapheme.evaluation.accuracy import plain
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.lexicon.reader import read_table
from pygrapheme.manifest import read_manifest
from pygrapheme.methods.anywhere import Anywhere
from pygrapheme.methods.phrases import Phrases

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


def report(
    title: str,
    recognizer: Recognizer,
    clips: Sequence[Pcm],
    rank: Callable[[int, Recognition], Sequence[bool]],
) -> None:
    """`rank` says which of a clip's results are right."""
    row = f"  {title:44}{len(clips):5}"
    for condition in conditions().values():
        heard = [condition.apply(pcm, seed) for seed, pcm in enumerate(clips)]
        before = time.process_time()
        found = [recognizer.recognize(pcm, RATE, n=5) for pcm in heard]
        cpu = 1000 * (time.process_time() - before) * RATE / sum(map(len, heard))
        ranks = [rank(index, recognition) for index, recognition in enumerate(found)]
        first = [any(right[:1]) for right in ranks]
        accepted = sum(right and one.accepted for right, one in zip(first, found, strict=True))
        shares = (
            sum(first) / len(clips),
            sum(map(any, ranks)) / len(clips),
            accepted / max(sum(first), 1),
        )
        row += "".join(f"{100 * share:7.1f}" for share in shares) + f"{cpu:6.1f} |"
    print(row, flush=True)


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


def car(task: Task) -> Recognizer:
    return Recognizer(method=Phrases(slots=dict.fromkeys(CARRIERS.values(), NameList(task.names))))


def slots(task: Task) -> None:
    carriers = in_turn(task, list(CARRIERS))
    report("The name alone", Recognizer(task.names), task.clips, named(task))
    rank = named(task, [CARRIERS[carrier] for carrier in carriers])
    report("In a phrase", car(task), carried(task, carriers), rank)


def anywhere(task: Task) -> None:
    recognizer = Recognizer(task.names, method=Anywhere())
    report("Anywhere", recognizer, carried(task, in_turn(task, CHATTER)), named(task))
    report("Anywhere, with nothing else said", recognizer, task.clips, named(task))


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
        report(title, recognizer, clips, named(task, ["town"] * len(clips)))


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
    report("Commands, beside the default towns", recognizer, [pcm for _, pcm in said], rank)


def street_table() -> tuple[list[str], list[str]]:
    if CORPUS.is_dir():
        table = read_table(CORPUS / "lists" / "de-streets.tsv.gz")
        return list(table.texts), list(table.groups)
    streets = material.streets(100_000)
    return streets, random.Random(0).choices(material.towns().texts[:2000], k=len(streets))


def addresses(task: Task) -> None:
    """Each recording takes the place of a random pair's street, or of its town in all its pairs.
    A third of the addresses have two recordings."""
    rng, (streets, towns) = random.Random(0), street_table()
    renamed, trials = dict[str, str](), []
    for index, (text, pcm) in enumerate(zip(task.texts, task.clips, strict=True)):
        row, other = rng.randrange(len(streets)), rng.randrange(len(task.clips))
        while towns[row] in renamed or (index % 3 and towns[row] in (t[0] for t in trials)):
            row = rng.randrange(len(streets))
        street: str | Pcm = streets[row]
        town: str | Pcm = towns[row]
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
        trials.append((towns[row], streets[row], number, spliced(parts, rng)))
    pairs = [Name(s, group=renamed.get(t, t)) for s, t in zip(streets, towns, strict=True)]
    recognizer = Recognizer(method=Phrases(slots={"street": pairs}))

    def subset(title: str, chosen: slice, with_number: bool = False) -> None:
        def rank(index: int, found: Recognition) -> list[bool]:
            town, street, number, _ = trials[chosen][index]
            heard = (
                found.slots["house_number"].results[0].name if "house_number" in found.slots else ""
            )
            pair = plain(street), plain(renamed.get(town, town))
            right = [(plain(r.name), plain(r.group or "")) == pair for r in found.results]
            return [one and (heard == number or not with_number) for one in right]

        report(title, recognizer, [trial[3] for trial in trials[chosen]], rank)

    subset(f"Addresses, {len(pairs):,} pairs", slice(None))
    subset("  street first", slice(0, None, 2))
    subset("  two recordings", slice(2, None, 3))
    subset("  with the house number right too", slice(None), True)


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
