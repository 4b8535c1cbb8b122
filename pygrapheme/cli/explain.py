from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pygrapheme.audio import read_audio
from pygrapheme.cli import options
from pygrapheme.cli.output import heading_of, numbered_list
from pygrapheme.cli.search import Search
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.methods import LONGEST_SECONDS
from pygrapheme.text import printable


def explain(
    audio: Annotated[Path, Argument(help="A recording of one name.")],
    output: Annotated[
        Path | None, Option("-o", "--output", help="The picture: PNG, SVG or PDF.")
    ] = None,
    expect: Annotated[str | None, Option(metavar="NAME", help="Show where this name lost.")] = None,
    names: options.Names = None,
    column: options.Columns = None,
    model: options.ModelName = None,
    n: options.Count = 3,
) -> None:
    """Show why a recording gave the names that it did."""
    from pygrapheme import explanation

    recognizer = Search(names, column, model).open()
    pcm = read_audio(audio, LONGEST_SECONDS)
    why = explanation.explain(recognizer, pcm, n, expect)
    lines = [f"Heard: {why.recognition.heard or 'nothing'}", printable(why.verdict or "")]
    shown = replace(why.recognition, results=why.recognition.results[:n], heard="")
    print(numbered_list(str(audio), shown))
    print("\n".join(lines).rstrip())
    if output:
        from pygrapheme.explanation_plot import plot_explanation

        title = "\n".join([heading_of(audio.name, why.recognition), *lines]).rstrip()
        plot_explanation(why, pcm, Speller(recognizer.model.image), title, output)
