from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from pygrapheme.cli import options
from pygrapheme.cli.output import complain, json_line, numbered_list
from pygrapheme.cli.search import MethodName, Search, with_search
from pygrapheme.errors import GraphemeError
from pygrapheme.files import write_atomically
from pygrapheme.parallel import in_parallel
from pygrapheme.recognizer import Recognizer
from pygrapheme.results import Recognition


@with_search
def recognize(
    audio: Annotated[list[str], Argument(help="WAV, FLAC, Ogg or MP3 files, one name in each.")],
    search: Search,
    n: options.Count = 10,
    group: options.Group = None,
    group_penalty: options.GroupPenalty = None,
    save_lattices: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="With --method lattice: save each file's lattice here."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Find the name or phrase that is said in each file."""
    if save_lattices:
        stem, count = Counter(Path(path).stem for path in set(audio)).most_common(1)[0]
        if search.method != MethodName.LATTICE:
            raise GraphemeError("--save-lattices needs --method lattice")
        if not save_lattices.is_dir():
            raise GraphemeError(f"{save_lattices}: no such folder")
        if count > 1:
            raise GraphemeError(f"{count} files would be saved as {stem}.lattice")
    recognize_files(search.open(), audio, n, group, group_penalty, json, save_lattices)


def recognize_files(
    recognizer: Recognizer,
    audio: list[str],
    n: int,
    group: str | None,
    group_penalty: int | None,
    json: bool,
    lattices: Path | None = None,
) -> None:
    recognizer.stream(group=group)  # a wrong group is one error, not one for each file

    def attempt(path: str) -> Recognition | GraphemeError:
        try:
            return recognizer.recognize(path, n=n, group=group, group_penalty=group_penalty)
        except GraphemeError as error:
            return error

    failed = False
    for path, outcome in zip(audio, in_parallel(attempt, audio), strict=True):
        if isinstance(outcome, GraphemeError):
            failed = True
            complain(outcome)
            if json:
                print(json_line({"audio": path, "error": str(outcome)}, Recognition([]), False))
            continue
        if lattices and outcome.lattice:
            write_atomically(lattices / f"{Path(path).stem}.lattice", outcome.lattice)
        if json:
            print(json_line({"audio": path}, outcome, len(recognizer.lists) > 1))
        else:
            print(numbered_list(path, outcome))
    raise Exit(int(failed))
