"""The mapper's ten best for the typewriter's chains, beside RapidFuzz's unweighted search."""

import argparse
import time
from collections.abc import Callable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.task import CORPUS, Task, load_task
from firmware_sim import material
from pygrapheme import Mapper, Model, NameList, NGram, Recognizer
from pygrapheme.audio import RATE
from pygrapheme.lexicon.reader import read_table
from pygrapheme.methods.loop import GraphemeLoop
from pygrapheme.native import lib
from pygrapheme.text import plain

_TURN = 10  # chains for one before the other has them, so that both meet the same load


def lists_for(task: Task) -> Iterator[list[str]]:
    """The task's own, and the streets with the texts among them."""
    yield task.names
    if CORPUS.is_dir():
        streets = sorted(set(read_table(CORPUS / "lists" / "de-streets.tsv.gz").texts))
    else:
        streets = material.streets(395_486)
    listed = set(map(plain, streets))
    yield streets + sorted({text for text in task.texts if plain(text) not in listed})


def compare(task: Task, names: list[str], model: Model) -> None:
    listed, choices = NameList(names, model), list(map(plain, names))
    loop = GraphemeLoop(NGram.of_names(listed))
    typewriter = Recognizer(None, model, method=loop, max_tokens=lib.GR_TYPEWRITER_TOKENS)
    chains = [typewriter.recognize(pcm, RATE).heard for pcm in task.clips]
    mapper = Mapper(listed, model)
    searches: dict[str, Callable[[str], list[str]]] = {
        "mapper": lambda chain: [result.name for result in mapper.match(chain)],
        "RapidFuzz": lambda chain: [
            name
            for name, *_ in process.extract(chain, choices, scorer=Levenshtein.distance, limit=10)
        ],
    }
    seconds = dict.fromkeys(searches, 0.0)
    rankings: dict[str, list[list[str]]] = {title: [] for title in searches}
    for first in range(0, len(chains), _TURN):
        for title, search in searches.items():
            before = time.process_time()
            rankings[title] += [search(c) if c else [] for c in chains[first : first + _TURN]]
            seconds[title] += time.process_time() - before
    for title in searches:
        top1, top10 = task.accuracy(rankings[title])
        print(
            f"  {len(names):>8,}  {title:10}{1000 * seconds[title] / len(chains):8.3f}"
            f"{seconds[title] / seconds['mapper']:8.1f}{top1:8.1f}{top10:8.1f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model", default="de")
    args = parser.parse_args()
    task = load_task(args.split)
    print(f"Mapping the chains of {task.title}; mean CPU time of a call from Python")
    print(f"  {'names':>8}  {'':10}{'ms':>8}{'times':>8}{'top-1':>8}{'top-10':>8}")
    for names in lists_for(task):
        compare(task, names, Model(args.model))


if __name__ == "__main__":
    main()
