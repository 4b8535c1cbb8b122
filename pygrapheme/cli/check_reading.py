from dataclasses import asdict
from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Option

from pygrapheme.cli import options
from pygrapheme.recognizer import Recognizer
from pygrapheme.text import as_json, printable


def check_reading(
    audio: Annotated[Path, Argument(help="A recording of the text being read aloud.")],
    text: Annotated[str, Option(help="What should have been read.")],
    layers: Annotated[
        int, Option(min=1, max=2, help="2 goes through a lattice that favours the text.")
    ] = 1,
    threshold: Annotated[
        float | None, Option(help="The doubt, up to 1, from which a word counts as misread.")
    ] = None,
    model: options.ModelName = None,
    json: options.Json = False,
) -> None:
    """Mark each word of a text as read correctly, misread or skipped."""
    from pygrapheme.methods.reading import MarkedReading, Reading

    reading = Reading(text, threshold=threshold)
    method = reading if layers == 1 else reading.in_two_layers()
    found = cast(MarkedReading, Recognizer(model=model, method=method).recognize(audio))
    if json:
        words = [asdict(mark) | {"doubt": round(mark.doubt, 4)} for mark in found.marks]
        line = {"audio": str(audio), "words": words, "accepted": found.accepted}
        print(as_json(line | {"heard": found.heard}))
        return
    correct = sum(mark.verdict == "correct" for mark in found.marks)
    print(f"{printable(audio)}: {correct} of {len(found.marks)} words read correctly")
    width = max(len(mark.word) for mark in found.marks)
    for mark in found.marks:
        when = "" if mark.start is None else f"  at {mark.start:.2f} s"
        tries = f", {mark.tries} tries" if mark.tries > 1 else ""
        print(
            f"  {printable(mark.word):{width}}  {mark.verdict}  doubt {mark.doubt:.2f}{when}{tries}"
        )
