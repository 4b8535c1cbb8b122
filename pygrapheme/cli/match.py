import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from pygrapheme.cli import options
from pygrapheme.cli.output import complain, json_line, json_results, numbered_list, rows_of
from pygrapheme.cli.search import Search
from pygrapheme.errors import GraphemeError
from pygrapheme.image import map_file
from pygrapheme.lattice_image import LATTICE_MAGIC
from pygrapheme.mapper import Mapper
from pygrapheme.methods.lattice import decode_lattice
from pygrapheme.text import as_json, printable


def _is_lattice(text: str) -> bool:
    is_file = os.path.isfile(text)  # noqa: PTH113  # pathlib raises on a long text
    return text.endswith(".lattice") or (is_file and map_file(Path(text))[:4] == LATTICE_MAGIC)


def match(
    texts: Annotated[
        list[str],
        Argument(metavar="TEXT...", help="A name as it was typed or heard, or a lattice's file."),
    ],
    names: options.Names = None,
    column: options.Columns = None,
    model: options.ModelName = None,
    n: options.Count = 10,
    group: options.Group = None,
    group_penalty: options.GroupPenalty = None,
    plain: Annotated[
        bool, Option("--plain", help="Every edit of a text costs the same, however it sounds.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Find the names that are nearest to each text or saved lattice."""
    recognizer = Search(names, column, model).open()
    lists = recognizer.lists
    mapper = Mapper(lists, recognizer.model, plain=plain)
    stream = recognizer.stream(n=n, group=group, group_penalty=group_penalty)
    several, failed = len(lists) > 1, False

    def answer(text: str) -> str:
        if _is_lattice(text):
            found = decode_lattice(stream, text)
            return (
                json_line({"input": text}, found, several) if json else numbered_list(text, found)
            )
        results = mapper.match(text, n=n, group=group, group_penalty=group_penalty)
        if json:
            return as_json({"input": text, "results": json_results(results, several)})
        return "\n".join([f"{printable(text)}:", *rows_of(results)])

    for text in texts:
        try:
            print(answer(text))
        except GraphemeError as error:
            failed = True
            complain(error)
            if json:
                print(as_json({"input": text, "error": str(error), "results": []}))
    raise Exit(int(failed))
