"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from pygrapheme.errors import GraphemeError
from pygrapheme.native import lib

Names = Annotated[
    list[Path] | None,
    Option(
        "--names",
        metavar="LIST",
        help="A text, CSV, TSV or vCard file, or a compiled list; up to four. Default: towns.",
    ),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="ROLE=HEADING",
        help="The heading of the name, id, weight, group or spoken column, if it is unusual.",
    ),
]
ModelName = Annotated[
    str | None,
    Option(
        "--model",
        metavar="MODEL",
        help="A model image, or a shipped one: de (the default), en, de-classic.",
    ),
]
Count = Annotated[int, Option("-n", min=1, max=lib.GR_MAX_RESULTS, help="How many names to give.")]
Json = Annotated[bool, Option("--json", help="Print JSON lines.")]
Group = Annotated[str | None, Option(help="Only names of this group, such as a state.")]
GroupPenalty = Annotated[
    int | None,
    Option(min=0, max=lib.GR_MAX_PENALTY, help="Allow other groups too, at this cost in nats."),
]


def pairs(values: list[str] | None, usage: str) -> dict[str, str]:
    """From repeated KEY=VALUE options."""
    for value in values or ():
        if "=" not in value:
            raise GraphemeError(f"{usage}, not {value!r}")
    return dict(value.split("=", 1) for value in values or ())


def headings(columns: list[str] | None) -> dict[str, str]:
    return pairs(columns, "--column takes ROLE=HEADING, such as name=Sender")
