from typing import Annotated

from typer import Argument, Exit

from pygrapheme.cli import options
from pygrapheme.cli.output import complain, json_line, numbered_list
from pygrapheme.errors import GraphemeError
from pygrapheme.parallel import in_parallel
from pygrapheme.results import Recognition


def recognize(
    audio: Annotated[list[str], Argument(help="WAV, FLAC, Ogg or MP3 files, one name in each.")],
    names: options.Names = None,
    column: options.Columns = None,
    model: options.ModelName = None,
    n: options.Count = 10,
    group: options.Group = None,
    group_penalty: options.GroupPenalty = None,
    json: options.Json = False,
) -> None:
    """Find the name that is said in each file."""
    recognizer = options.open_recognizer(names, column, model)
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
        elif json:
            print(json_line({"audio": path}, outcome, len(recognizer.lists) > 1))
        else:
            print(numbered_list(path, outcome))
    raise Exit(int(failed))
