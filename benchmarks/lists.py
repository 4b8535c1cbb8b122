"""Size, compile time, speed and accuracy by the length of the list; and what priors do."""

import gzip
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from benchmarks.task import CORPUS, Task, load_task
from firmware_sim import material
from pygrapheme import Name, NameList, Recognizer
from pygrapheme.lexicon.reader import read_table
from pygrapheme.lexicon.table import Table
from pygrapheme.text import plain

_WIDE = {"max_tokens": 20_000, "beam": 30}
_SMALL = 100


def sources() -> Iterator[Table]:
    """A street weighs as much as the number of towns that have one."""
    if not CORPUS.is_dir():
        for size in (10_000, 81_000, 395_486):
            yield Table("generated streets", material.streets(size))
        return
    towns = read_table(CORPUS / "lists" / "de-cities.tsv")
    yield Table("municipalities", towns.texts[:10_000], weights=towns.weights[:10_000])
    yield Table("places", read_table(CORPUS / "lists" / "de-places.tsv.gz").texts)
    pairs = read_table(CORPUS / "lists" / "de-streets.tsv.gz")
    streets = Counter(pairs.texts)
    yield Table("streets", list(streets), weights=list(streets.values()))
    yield Table("street and town pairs", pairs.texts, groups=pairs.groups)


def compile_file(table: Table, folder: Path) -> tuple[Path, float, float]:
    """By the command, from a gzipped table. Returns the image, seconds, and the peak in MB."""
    weights = [f"{weight:.0f}" for weight in table.weights if weight is not None]
    rows = map("\t".join, zip_longest(table.texts, weights, table.groups, fillvalue=""))
    source = folder / "names.tsv.gz"
    source.write_bytes(gzip.compress("\n".join(["name\tweight\tgroup", *rows]).encode(), 1))
    # A small process stands between, or the child would inherit this process's own peak.
    script = "import resource as r, subprocess as s, sys; s.check_call(sys.argv[1:]);"
    script += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    command = [
        sys.executable,
        "-c",
        script,
        sys.executable,
        "-m",
        "pygrapheme",
        "compile",
        str(source),
    ]
    before = time.perf_counter()
    peak = subprocess.run(command, check=True, capture_output=True).stdout
    return folder / "names.lex", time.perf_counter() - before, int(peak) / 1024


def row_for(task: Task, table: Table, folder: Path) -> str:
    """Size and time are for the list as it is; for accuracy, the texts join it, all equal."""
    title, names = table.source, list(table.texts)
    image, seconds, megabytes = compile_file(table, folder)
    size = image.stat().st_size / len(names)
    listed = set(map(plain, names))
    full = NameList(names + sorted({text for text in task.texts if plain(text) not in listed}))
    before = time.process_time()
    top1, top10 = task.accuracy(task.rankings(Recognizer(full)))
    cpu = 1000 * (time.process_time() - before) / task.seconds
    wide1, wide10 = task.accuracy(task.rankings(Recognizer(full, **_WIDE)))  # type: ignore[arg-type]
    return (
        f"  {len(names):>9,} {title:22}{size:7.1f}{seconds:8.1f}{megabytes:6.0f}{cpu:8.2f}"
        f"{top1:8.1f}{top10:7.1f}{wide1:8.1f}{wide10:7.1f}"
    )


def small_lists(task: Task) -> str:
    rng, rankings = random.Random(0), []
    for pcm, text in zip(task.clips, task.texts, strict=True):
        names = [text, *rng.sample(task.names, _SMALL - 1)]
        rankings += Task("", [pcm], [text], names).rankings(Recognizer(names))
    return "  {:>9} {:51}{:8.1f}{:7.1f}".format(
        _SMALL, "drawn anew for each clip", *task.accuracy(rankings)
    )


def priors(task: Task) -> None:
    """The spoken texts stand in for towns of a given size, among the default towns."""
    towns, texts = material.towns(), sorted(set(task.texts))
    spoken = set(map(plain, texts))
    others = [
        Name(t, weight=w)
        for t, w in zip(towns.texts, towns.weights, strict=True)
        if plain(t) not in spoken
    ]
    print("Top-1 and top-10 if what is said has this population")
    for population in (None, 100, 5000, 100_000):
        names = [*others, *(Name(text, weight=population) for text in texts)]
        recognizer = Recognizer(names if population else [name.text for name in names])
        title = f"{population:,}" if population else "no priors"
        print("  {:>9}{:8.1f}{:7.1f}".format(title, *task.accuracy(task.rankings(recognizer))))


def main() -> None:
    task = load_task("test")
    print(f"By list: {task.title}. Wide: {_WIDE}")
    print(f"{'':34}B/name compile    MB  CPU ms   top-1 top-10  wide-1 wide-10")
    print(small_lists(task))
    with tempfile.TemporaryDirectory() as folder:
        for table in sources():
            print(row_for(task, table, Path(folder)), flush=True)
    priors(task)


if __name__ == "__main__":
    main()
