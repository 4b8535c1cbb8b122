from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pygrapheme.cli import options
from pygrapheme.cli.recognize import recognize_files
from pygrapheme.cli.search import MethodName, Search
from pygrapheme.errors import GraphemeError
from pygrapheme.methods.letters import Letters
from pygrapheme.recognizer import Recognizer


def spell(
    audio: Annotated[list[str], Argument(help="Audio files, with one name spelled in each.")],
    names: Annotated[
        list[Path] | None,
        Option(metavar="LIST", help="A list file, or up to four. Default: any letters."),
    ] = None,
    column: options.Columns = None,
    model: options.ModelName = None,
    n: options.Count = 10,
    group: options.Group = None,
    group_penalty: options.GroupPenalty = None,
    json: options.Json = False,
) -> None:
    """Find the name that is spelled in each file, in full or its first letters."""
    if names:
        recognizer = Search(names, column, model, MethodName.SPELLING).open()
    elif column or group:
        raise GraphemeError("--column and --group need a list: give --names")
    else:
        recognizer = Recognizer(model=model, method=Letters())
    recognize_files(recognizer, audio, n, group, group_penalty, json)
