"""The `pygrapheme` command. Each command imports what only it needs, to keep start-up short."""

import io
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

from pygrapheme.cli.output import complain
from pygrapheme.errors import GraphemeError
from pygrapheme.lexicon.name_list import LeftOutWarning

COMMANDS = [
    "recognize",
    "listen",
    "spell",
    "match",
    "check-reading",
    "dialog",
    "compile",
    "ngram",
    "explain",
    "evaluate",
    "train",
]
"""Each is a function of this name, in a module of this name."""


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"pygrapheme {version('pygrapheme')}")
        raise typer.Exit


def _pygrapheme(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Finds a spoken name in a large list, from its spelling alone."""


def _app(arguments: list[str]) -> typer.Typer:
    """With only the command that is asked for, since typer takes time over each."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_pygrapheme)
    for command in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        name = command.replace("-", "_")
        app.command(command)(getattr(import_module(f"{__name__}.{name}"), name))
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.simplefilter("always", LeftOutWarning)
    warnings.showwarning = lambda message, *_, **__: complain(message)
    try:
        _app(sys.argv[1:])()
    except GraphemeError as error:
        complain(error)
        sys.exit(1)
    except ModuleNotFoundError as error:
        complain(f"{error.name} is not installed; the README says which extra has it")
        sys.exit(1)
