"""Our version of the paper's Tables 1 and 2, and a plot of both."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks.task import CORPUS, Task, load_task
from firmware_sim import material
from firmware_sim.scenarios.typewriter import NGRAM_BYTES
from pygrapheme import Lattice, Model, NameList, NGram, Recognition, Recognizer, Typewriter
from pygrapheme.evaluation.accuracy import TOPS
from pygrapheme.evaluation.graphemes import NGramRow, ngram_table
from pygrapheme.frames import record, replay
from pygrapheme.manifest import read_manifest
from pygrapheme.methods import Method
from pygrapheme.plots import figure_in
from pygrapheme.text import plain
from pygrapheme.training.edit_costs import hear, learn, with_section
from pygrapheme.training.edit_matrix import KINDS

CAVEATS = """\
The data is not the paper's: other speakers, ordinary words where it had town names, and a network
where it had HMMs. So the figures show the same comparisons, and are not a replication. As in the
paper, the list's n-gram has seen every listed name, the spoken ones among them."""

Tops = list[float]


def running_text() -> list[str]:
    if CORPUS.is_dir():
        return [one.text for one in read_manifest(CORPUS / "de" / "train.tsv")]
    return material.contacts(5000)


def print_table_1(rows: list[NGramRow]) -> None:
    print("\nTable 1. Grapheme accuracy in % and (perplexity), by the n-gram's order and source")
    print(f"  {'order':>5}{'running text':>18}{'list':>18}")
    for order in sorted({row.order for row in rows}):
        cells = (f"{r.accuracy:.1f} ({r.perplexity:5.2f})" for r in rows if r.order == order)
        print(f"  {order or 'none':>5}" + "".join(f"{cell:>18}" for cell in cells))


def paper_models(model: Model) -> Iterator[tuple[str, Model]]:
    """With no matrix, and with each of the paper's, learnt on clean dev clips."""
    yield "unweighted", Model(with_section(model.image, "EDIT", None))
    dev = load_task("dev")
    clips = list(zip(dev.texts, dev.clips, strict=True))
    examples = list(hear(model, clips, NameList(dev.names, model), None))
    for kind in ("plain", "negative diagonal"):
        yield kind, Model(with_section(model.image, "EDIT", learn(model, examples, KINDS[kind])))


def table_2(task: Task, names: NameList, model: Model) -> dict[str, Tops]:
    tree = Recognizer(names, model).stream()
    recorded = [record(tree, pcm) for pcm in task.clips]

    def results(method: Method, chosen: Model = model) -> list[Recognition]:
        stream, found = Recognizer(names, chosen, method=method).stream(), []
        for frames in recorded:
            replay(stream, frames)
            found.append(stream.partial())
        return found

    def tops(found: list[Recognition]) -> Tops:
        pairs = zip(task.texts, found, strict=True)
        hits = [[plain(r.name) == plain(text) for r in one.results] for text, one in pairs]
        return [100 * sum(any(row[:top]) for row in hits) / len(hits) for top in TOPS]

    typewriter, layers = Typewriter(), results(Lattice())
    small = Typewriter(NGram.of_names(names, NGRAM_BYTES))
    mean_bytes = sum(len(one.lattice or b"") for one in layers) / len(layers)
    return {
        **{f"typewriter, {kind}": tops(results(typewriter, m)) for kind, m in paper_models(model)},
        "typewriter, the model's matrix": tops(results(typewriter)),
        f"the same, n-gram of {NGRAM_BYTES // 1000} kB": tops(results(small)),
        "the same, no n-gram": tops(results(Typewriter(False))),
        f"lattice, {mean_bytes:,.0f} bytes": tops(layers),
        "tree": tops(results(Method())),
    }


def plot(path: Path, title: str, rows: list[NGramRow], methods: dict[str, Tops]) -> None:
    with figure_in(path, 11, 4.8) as figure:
        figure.suptitle(title)
        figure.supxlabel(CAVEATS, fontsize="small")
        left, right = figure.subplots(1, 2)
        for source in ("list", "running text"):
            own = [row for row in rows if row.source == source]
            left.plot([r.order for r in own], [r.accuracy for r in own], "o-", label=source)
        left.axhline(rows[0].accuracy, color="grey", linestyle=":", label="no n-gram")
        left.set(xlabel="order of the n-gram", ylabel="grapheme accuracy, %")
        for index, (top, marker) in enumerate(zip(TOPS, "os^", strict=True)):
            shares = [tops[index] for tops in methods.values()]
            right.plot(shares, list(methods), marker, label=f"top-{top}")
        right.set(xlabel="right name found, %")
        right.invert_yaxis()
        for axes in (left, right):
            axes.grid(alpha=0.3)
            axes.legend()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model", default="de")
    parser.add_argument("--plot", type=Path, default=Path("build/typewriter.png"))
    args = parser.parse_args()
    task, model = load_task(args.split), Model(args.model)
    names = NameList(task.names, model)
    title = f"{task.title}: {len(task.clips):,} clips, {len(names):,} names"
    print(title, CAVEATS, sep="\n")
    rows = list(
        ngram_table(model, task.clips, task.texts, {"running text": running_text(), "list": names})
    )
    print_table_1(rows)
    methods = table_2(task, names, model)
    print("\nTable 2. The right name among the best, in %")
    print(f"  {'':34}" + "".join(f"{f'top-{top}':>8}" for top in TOPS))
    for method, tops in methods.items():
        print(f"  {method:34}" + "".join(f"{share:8.1f}" for share in tops))
    args.plot.parent.mkdir(parents=True, exist_ok=True)
    plot(args.plot, title, rows, methods)
    print(f"\nThe plot is in {args.plot}.")


if __name__ == "__main__":
    main()
