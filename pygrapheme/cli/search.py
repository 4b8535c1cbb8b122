"""The options that say what to listen for, which `recognize`, `listen` and `evaluate` share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import pygrapheme
from pygrapheme.cli import options
from pygrapheme.errors import GraphemeError
from pygrapheme.lexicon.name_list import TOWNS, NameList
from pygrapheme.methods import Method
from pygrapheme.model import Model, as_model
from pygrapheme.progress import timed
from pygrapheme.recognizer import Recognizer


class MethodName(StrEnum):
    TREE = "tree"
    TYPEWRITER = "typewriter"
    LATTICE = "lattice"
    TWO_PASS = "two-pass"
    SPELLING = "spelling"


@dataclass
class Search:
    names: options.Names = None
    column: options.Columns = None
    model: options.ModelName = None
    method: Annotated[MethodName, Option(help="How to search.")] = MethodName.TREE
    ngram: Annotated[
        Path | None, Option(help="The typewriter's n-gram. Default: one made from the names.")
    ] = None
    grammar: Annotated[
        str | None,
        Option(metavar="G.jsgf", help="Listen for this grammar's phrases; de-car is shipped."),
    ] = None
    slot: Annotated[
        list[str] | None, Option(metavar="NAME=LIST", help="The list for a slot of the grammar.")
    ] = None
    tie: Annotated[
        list[str] | None,
        Option(metavar="SLOT=OTHER[:NATS]", help="OTHER's names are the groups of SLOT's list."),
    ] = None
    anywhere: Annotated[bool, Option("--anywhere", help="Find the name inside other speech.")] = (
        False
    )
    words: Annotated[
        Path | None, Option(metavar="ARPA", help="Listen for any sequence of this n-gram's words.")
    ] = None

    def _check(self) -> None:
        given = {"--grammar": self.grammar, "--anywhere": self.anywhere, "--words": self.words}
        kinds = [option for option, value in given.items() if value]
        goes_with_any = self.method in (MethodName.TREE, MethodName.LATTICE)
        if not goes_with_any and (self.method, kinds) != (MethodName.TWO_PASS, ["--grammar"]):
            kinds.append(f"--method {self.method}")
        if self.words and self.names:
            kinds.append("--names")
        if len(kinds) > 1:
            raise GraphemeError(f"{kinds[0]} and {kinds[1]} do not go together")
        if (self.slot or self.tie) and not self.grammar:
            raise GraphemeError("--slot and --tie need a --grammar")
        if self.ngram and self.method != MethodName.TYPEWRITER:
            raise GraphemeError("--ngram needs --method typewriter")

    def _phrases(self, grammar: str, model: Model) -> "pygrapheme.Phrases":
        headings = options.headings(self.column)
        files = options.pairs(self.slot, "--slot takes NAME=LIST, such as contact=phone.vcf")
        ties, usage = {}, "--tie takes SLOT=OTHER or SLOT=OTHER:NATS, such as town=state:4"
        for slot, tie in options.pairs(self.tie, usage).items():
            other, _, nats = tie.partition(":")
            if nats and not nats.isdecimal():
                raise GraphemeError(f"{usage}, not {tie!r}")
            ties[slot] = pygrapheme.Tie(other, int(nats) if nats else None)
        lists = {slot: NameList(path, model, headings) for slot, path in files.items()}
        return pygrapheme.Phrases(grammar, lists, model, ties=ties)

    def _method(self, model: Model) -> Method:
        phrases = self._phrases(self.grammar, model) if self.grammar else None
        match self.method:
            case MethodName.TYPEWRITER:
                return pygrapheme.Typewriter(pygrapheme.NGram(self.ngram) if self.ngram else True)
            case MethodName.SPELLING:
                return pygrapheme.Spelling()
            case MethodName.TWO_PASS:
                return pygrapheme.TwoPass(phrases, model)
        method = phrases or (pygrapheme.Anywhere() if self.anywhere else Method())
        method = pygrapheme.Words(self.words, model) if self.words else method
        return pygrapheme.Lattice(method) if self.method == MethodName.LATTICE else method

    @timed("Compiling")
    def open(self, max_tokens: int | None = None, beam: int | None = None) -> Recognizer:
        self._check()
        model = as_model(self.model)
        method = self._method(model)
        paths = self.names or ([TOWNS] if self.method == MethodName.TYPEWRITER else [])
        lists = [NameList(path, model, options.headings(self.column)) for path in paths]
        return Recognizer(lists or None, model, method=method, max_tokens=max_tokens, beam=beam)


def with_search(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer the fields of Search in place of the command's parameter `search`."""
    fields, own = inspect.signature(Search).parameters, inspect.signature(command)

    @wraps(command)
    def run(**given: Any) -> None:
        search = Search(**{name: given.pop(name) for name in fields.keys() & given.keys()})
        command(search=search, **given)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, written in own.parameters.items()
        for parameter in (fields.values() if name == "search" else [written])
    ]
    run.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
