"""The `pygrapheme` command. Each command imports what only it needs, to keep start-up short."""

import io
import sys
import warnings

import typer

from pygrapheme.cli.compile import compile_list
from pygrapheme.cli.evaluate import evaluate
from pygrapheme.cli.explain import explain
from pygrapheme.cli.listen import listen
from pygrapheme.cli.ngram import ngram
from pygrapheme.cli.output import complain
from pygrapheme.cli.recognize import recognize
from pygrapheme.cli.spell import spell
from pygrapheme.cli.train import train
from pygrapheme.errors import GraphemeError
from pygrapheme.lexicon.name_list import LeftOutWarning

app = typer.Typer(
    help="Finds a spoken name in a large list, from its spelling alone.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(recognize)
app.command()(listen)
app.command()(spell)
app.command()(ngram)
app.command("compile")(compile_list)
app.command()(explain)
app.command()(evaluate)
app.command()(train)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.simplefilter("always", LeftOutWarning)
    warnings.showwarning = lambda message, *_, **__: complain(message)
    try:
        app()
    except GraphemeError as error:
        complain(error)
        sys.exit(1)
    except ModuleNotFoundError as error:
        complain(f"{error.name} is not installed; the README says which extra has it")
        sys.exit(1)
