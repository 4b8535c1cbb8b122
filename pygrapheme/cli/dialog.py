import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from pygrapheme.audio import RATE
from pygrapheme.cli import options
from pygrapheme.cli.compile import write_image
from pygrapheme.cli.output import complain
from pygrapheme.cli.sources import from_microphone, from_stdin
from pygrapheme.errors import GraphemeError
from pygrapheme.files import refuse_overwriting
from pygrapheme.lexicon.name_list import TOWNS
from pygrapheme.model import as_model
from pygrapheme.native import lib
from pygrapheme.progress import timed
from pygrapheme.text import as_json, printable

if TYPE_CHECKING:
    from pygrapheme.dialog import Dialog, Prompt


def _json_line(audio: Path | None, prompt: "Prompt") -> str:
    results = [
        {"name": str(row), **asdict(row), "probability": round(row.probability, 4)}
        for row in prompt.rows
    ]
    line = {
        "audio": audio and str(audio),
        "prompt": prompt.kind,
        "text": prompt.text,
        "field": prompt.field,
        "misses": prompt.misses,
        "results": results,
        "current": prompt.current if results else None,
        "chosen": results[prompt.current] if prompt.chosen else None,
    }
    return as_json(line)


def _screen(audio: Path | None, prompt: "Prompt") -> str:
    lines = [f"> {audio}"] if audio else []
    if prompt.kind == "confirm" and len(prompt.rows) > 1:
        rows = list(enumerate(prompt.rows, 1))[prompt.current :]
        lines += [f"{number:3}. {row}  {row.probability:.1%}" for number, row in rows]
    lines.append(f"{prompt.text}  id {prompt.chosen.id}" if prompt.chosen else prompt.text)
    return "\n".join(map(printable, lines))


def _prompts(
    talk: "Dialog", files: list[Path], is_piped: bool, rate: int
) -> Iterator[tuple[Path | None, "Prompt"]]:
    yield None, talk.prompt
    for path in files:
        if talk.prompt.is_final:
            complain(f"{path}: not heard, since the dialogue has ended")
        else:
            yield path, talk.answer(path)
    if not files:
        chunks = from_stdin(rate) if is_piped else from_microphone(rate, talk.report_dropped)
        yield from ((None, prompt) for prompt in talk.listen(chunks))


def dialog(
    audio: Annotated[
        list[Path] | None,
        Argument(
            help="The answers in order, or - for raw PCM. Default: a pipe, or the microphone."
        ),
    ] = None,
    names: Annotated[
        Path | None,
        Option(
            "--names",
            "--directory",
            metavar="TABLE",
            help="A table, a name list, or a compiled directory. Default: towns.",
        ),
    ] = None,
    field: Annotated[
        list[str] | None,
        Option(metavar="HEADING", help="A column to ask for. Default: names, streets and places."),
    ] = None,
    first: Annotated[
        str | None,
        Option(metavar="HEADING", help="The field to begin with. Default: what narrows most."),
    ] = None,
    column: options.Columns = None,
    model: options.ModelName = None,
    language: Annotated[
        str | None, Option(help="The code or path of a dialogue file. Default: as --model, or de.")
    ] = None,
    rate: Annotated[int, Option(help="Of the microphone or the raw PCM (mono, 16-bit LE).")] = RATE,
    mask_size: Annotated[
        int, Option(help="How many spoken forms a turn can favour.")
    ] = lib.GR_DEFAULT_MASK_SIZE,
    save: Annotated[
        Path | None, Option(help="Only write the compiled directory; C source if it ends in .c.")
    ] = None,
    save_commands: Annotated[
        Path | None, Option(help="Only write the list of command words, in the same way.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Find a destination or a directory entry by question and answer. Exits with 3 if none is."""
    from pygrapheme.dialog import Dialog, Directory
    from pygrapheme.dialog.wording import shipped_file

    for output in save, save_commands:
        refuse_overwriting(output, names, model, language, *(audio or ()))
    if save and save == save_commands:
        raise GraphemeError("--save and --save-commands need a file each")
    is_piped = audio == [Path("-")] or not (audio or sys.stdin.isatty())
    files = [] if is_piped else audio or []
    opened = as_model(model)
    with timed("Compiling"):
        directory = Directory(
            names or TOWNS, opened, fields=field, columns=options.headings(column)
        )
    talk = Dialog(
        directory,
        opened,
        language=language or (model if model and shipped_file(model) else "de"),
        first_field=first,
        rate=RATE if files else rate,
        push_to_talk=bool(files),
        mask_size=mask_size,
    )
    if save:
        write_image(directory.image, save, f"{len(directory):,} rows")
    if save_commands:
        write_image(talk.commands.image, save_commands, "the command words")
    if save or save_commands:
        return
    with suppress(KeyboardInterrupt):
        for path, prompt in _prompts(talk, files, is_piped, rate):
            print((_json_line if json else _screen)(path, prompt), flush=True)
    if not talk.prompt.chosen:
        raise Exit(3)
