"""Reads JSGF into a network of words and slots, which still has empty edges."""

import math
import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from pygrapheme.errors import GraphemeError
from pygrapheme.text import composed

MOST_CHARACTERS = 500_000
MOST_NESTING = 60
MOST_STATES = 100_000

_SYNTAX = r"""
start: HEADER? name? (imported | rule)*
name: "grammar" WORD ";"
imported: "import" RULE ";"
rule: [PUBLIC] RULE "=" choice ";"
choice: sequence ("|" sequence)*
sequence: [WEIGHT] item+
item: (WORD | QUOTED | RULE | "(" choice ")" | optional) (REPEAT | TAG)*
optional: "[" choice "]"

HEADER: /#\s*JSGF[^;\n]*;?/i
PUBLIC: "public"
RULE: /<[^<>;\n]*>/
WORD: /[^\s;=|*+<>()\[\]{}"\/]+/
QUOTED: /"(\\.|[^"\\\n])*"/
TAG: /\{(\\.|[^}\\])*\}/s
WEIGHT: /\/[^\/*\n;|<>]+\//
REPEAT: "*" | "+"
%ignore /\s+/
%ignore /\/\/[^\n]*/
%ignore /\/\*.*?\*\//s
"""


class Symbol(NamedTuple):
    text: str
    is_slot: bool


class Step(NamedTuple):
    to: int
    symbol: Symbol | None = None
    tag: str = ""
    nats: float = 0.0


@dataclass
class Network:
    """State 0 is the start."""

    source: str
    steps: list[list[Step]] = field(default_factory=lambda: [[]])
    intents: dict[int, str] = field(default_factory=dict)
    """Of the states where a phrase ends."""
    lines: dict[Symbol, int] = field(default_factory=dict)
    """Where each word and slot is first used."""


@cache
def _parser() -> Lark:
    return Lark(_SYNTAX, parser="lalr", propagate_positions=True)


def _complaint(error: UnexpectedInput, text: str) -> str:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return "the grammar ends inside a rule; is a ; or a closing bracket missing?"
    found = text[error.pos_in_stream :].split(maxsplit=1)[0][:30]
    hints = {
        "=": "; is the ; of the rule before it missing?",
        ";": "; is a word or a closing bracket missing?",
        "/": '; close the comment or weight, or quote the word, as in "AC/DC"',
        **dict.fromkeys('"{<', "; is it closed?"),
    }
    return f"unexpected {found!r}{hints.get(found[0], '')}"


def _inner(token: str) -> str:
    """Without its brackets or quotes, and their escapes."""
    return " ".join(re.sub(r"\\(.)", r"\1", token[1:-1]).split())


def _is(node: Any, kind: str) -> bool:
    return bool((node.type if isinstance(node, Token) else node.data) == kind)


class _Expander:
    """Each method joins `start` to `end`. None adds a step into `start` or out of `end`."""

    def __init__(self, statements: list[Any], source: str) -> None:
        self.network, self.prefix = Network(source), ""
        self.rules: dict[str, Any] = {}
        self.public: list[str] = []
        self.open_rules: dict[str, int] = {}  # with their starts
        self.depth = 0
        for statement in statements:
            if _is(statement, "name"):
                self.prefix = statement.children[0].rpartition(".")[2]
            elif _is(statement, "imported"):
                raise self.error(statement, "imports are not supported; copy the rules here")
            elif _is(statement, "rule"):
                self.define(*statement.children)

    def error(self, where: Any, message: str) -> GraphemeError:
        line = where.line if isinstance(where, Token) else where.meta.line
        return GraphemeError(f"{self.network.source}:{line}: {message}")

    def name_of(self, token: Token) -> str:
        qualifier, _, name = _inner(token).rpartition(".")
        if not name:
            raise self.error(token, f"{token} is not a rule's name")
        return name if qualifier.rpartition(".")[2] == self.prefix else _inner(token)

    def define(self, public: Token | None, token: Token, body: Any) -> None:
        name = self.name_of(token)
        if name in ("NULL", "VOID"):
            raise self.error(token, f"<{name}> is built in")
        if name in self.rules:
            first = self.rules[name].meta.line
            raise self.error(token, f"<{name}> is already defined, in line {first}")
        self.rules[name] = body
        self.public += [name] if public else []

    def state(self) -> int:
        self.network.steps.append([])
        return len(self.network.steps) - 1

    def join(self, start: int, step: Step) -> None:
        self.network.steps[start].append(step)

    def expand(self) -> Network:
        if not self.public:
            raise GraphemeError(f"{self.network.source}: no rule is public, so nothing can be said")
        for name in self.public:
            body = self.rules[name]
            while len(items := body.children[0].children[1:]) == len(body.children) == 1:
                if len(items[0].children) > 1 or not _is(items[0].children[0], "choice"):
                    break
                body = items[0].children[0]  # brackets round the whole rule
            start, ends = self.state(), dict[str, int]()
            self.join(0, Step(start))
            self.open_rules = {name: start}
            names_itself = len(self.public) > 1 or len(body.children) == 1
            for sequence, nats in self.weighed(body):
                intent = name if names_itself else self.intent_of(sequence) or name
                if intent not in ends:
                    ends[intent] = self.state()
                    self.network.intents[ends[intent]] = intent
                self.sequence(sequence, start, ends[intent], {name}, nats)
        return self.network

    def intent_of(self, sequence: Any) -> str:
        last = sequence.children[-1].children
        if _is(last[-1], "TAG"):
            return _inner(last[-1])
        is_reference = len(sequence.children) == 2 and len(last) == 1 and _is(last[0], "RULE")
        return name if is_reference and (name := self.name_of(last[0])) in self.rules else ""

    def weighed(self, choice: Any) -> list[tuple[Any, float]]:
        """The heaviest alternative costs nothing. A missing weight is 1."""
        weights = []
        for token in (sequence.children[0] for sequence in choice.children):
            try:
                weights.append(float(_inner(token).rstrip("fF")) if token else 1.0)
            except ValueError:
                weights.append(math.nan)
            if not 0 <= weights[-1] < math.inf:
                raise self.error(token, f"the weight {token[:30]} is not a number of 0 or more")
        heaviest = max(weights)
        pairs = zip(choice.children, weights, strict=True)
        return [(said, math.log(heaviest) - math.log(weight)) for said, weight in pairs if weight]

    def choice(self, choice: Any, start: int, end: int, ending: set[str]) -> None:
        """`ending` is the rules that end where this does: only they may come again."""
        self.depth += 1
        if self.depth > MOST_NESTING:
            raise self.error(choice, f"brackets and rules nest deeper than {MOST_NESTING}")
        for sequence, nats in self.weighed(choice):
            self.sequence(sequence, start, end, ending, nats)
        self.depth -= 1

    def sequence(self, sequence: Any, start: int, end: int, ending: set[str], nats: float) -> None:
        """The weight is paid last, so that alternatives which begin alike share that part."""
        items = sequence.children[1:]
        for item in items[:-1]:
            self.item(item, start, start := self.state(), set())
        if nats:
            self.join(weighed := self.state(), Step(end, nats=nats))
            end = weighed
        self.item(items[-1], start, end, ending)

    def item(self, item: Any, start: int, end: int, ending: set[str]) -> None:
        if len(self.network.steps) + len(item.children) > MOST_STATES:
            raise self.error(item, "the grammar grows too large here; make long lists slots")
        atom, *operators = item.children
        for operator in reversed(operators):
            first, last = self.state(), self.state()
            self.join(start, Step(first))
            self.join(last, Step(end, tag=_inner(operator) if _is(operator, "TAG") else ""))
            if _is(operator, "REPEAT"):
                self.join(last, Step(first))
            if operator == "*":
                self.join(start, Step(end))
            start, end, ending = first, last, set()
        if isinstance(atom, Tree):
            if _is(atom, "optional"):
                self.join(start, Step(end))
            self.choice(atom.children[0] if _is(atom, "optional") else atom, start, end, ending)
        elif _is(atom, "RULE"):
            self.reference(atom, start, end, ending)
        else:
            for word in (_inner(atom) if _is(atom, "QUOTED") else atom).split():
                self.say(Symbol(word, False), atom, start, start := self.state())
            self.join(start, Step(end))

    def say(self, symbol: Symbol, token: Any, start: int, end: int) -> None:
        self.network.lines.setdefault(symbol, token.line)
        self.join(start, Step(end, symbol))

    def reference(self, token: Token, start: int, end: int, ending: set[str]) -> None:
        name = self.name_of(token)
        if name == "NULL":
            self.join(start, Step(end))
        elif name in self.open_rules:
            if name not in ending:
                raise self.error(token, f"<{name}> may refer to itself only at its end; use * or +")
            self.join(start, Step(self.open_rules[name]))
        elif name in self.rules:
            self.open_rules[name] = self.state()
            self.join(start, Step(self.open_rules[name]))
            self.choice(self.rules[name], self.open_rules[name], end, ending | {name})
            del self.open_rules[name]
        elif name != "VOID":
            self.say(Symbol(name, True), token, start, end)


def read_jsgf(text: str, source: str) -> Network:
    if len(text) > MOST_CHARACTERS:
        raise GraphemeError(f"{source}: a grammar has {MOST_CHARACTERS:,} characters at most")
    text = re.sub(r"\r\n?", "\n", composed(text).removeprefix("\ufeff"))
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        raise GraphemeError(f"{source}:{error.line}: {_complaint(error, text)}") from None
    return _Expander(tree.children, source).expand()
