"""Turns a language's [spelling] table into the SPEL section (csrc/spelling/phrasebook.h)."""

import re
import struct
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from pygrapheme.costs import NAT
from pygrapheme.lexicon.alphabet import END, SPACE

_NOTHING, _GAP, _HYPHEN, _DOUBLE, _WITHOUT, _FILLER = 0, 63, 64, 65, 66, 67
_MAX_STEPS, _MAX_FIRST_STEPS, _OWED_COUNT = 4095, 62, 128
_STEP_NAT, _LEAST_COST = 4, -1
_LONGEST_ABBREVIATION = 4
_TABLES = "names", "words", "stand_ins"
_WORDS = "double", "as_in", "with", "without", "hyphen", "gap", "unwritten"

Labels = Callable[[str], bytes]
Path = tuple[tuple[int, int], ...]
"""The label and the meaning of each step of a phrase."""


@dataclass(frozen=True)
class Costs:
    """In nats, beyond a letter's first name."""

    other_name: float = 2
    word: float = 0
    as_in: float = 4
    late_grapheme: float = -0.5
    """For each after the second. In noise, the network explains a long word as short letters."""
    double: float = 4
    gap: float = 5
    filler: float = 10
    stand_in: float = 2
    abbreviation: float = 4
    spoken: float = 10
    completion: float = 6


def spelling_sections(
    rules: dict[str, Any], labels: Labels, costs: Costs | None = None
) -> dict[str, bytes]:
    """`labels` turns text into graphemes, with "_" between words."""
    if "spelling" not in rules:
        return {}
    return {"SPEL": _Phrasebook(rules, labels, costs or Costs()).packed()}


def _readings(table: dict[str, Any], key: str) -> list[str]:
    if not isinstance(text := table.get(key, ""), str):
        raise ValueError(f"{key} must be text, with | between its readings")
    return [reading for reading in text.split("|") if reading.strip()]


def _letter_set(meanings: Iterator[int]) -> int:
    return sum({1 << (meaning % 32 if meaning <= _GAP else 0) for meaning in meanings})


class _Automaton:
    """Phrases share their beginnings and their ends, and costs are paid as early as possible."""

    def __init__(self, phrases: dict[Path, float], hints: dict[Path, float], late: float) -> None:
        self._late = late
        self._states: dict[tuple[int, ...], int] = {}
        self.steps = [0] * len({path[0] for path in phrases})
        self.first_steps = self._steps_of(phrases)
        self.steps[: len(self.first_steps)] = self.first_steps
        self.hint_state = self._state_of(hints or {((END, _NOTHING),): 0})

    def _steps_of(self, paths: dict[Path, float], depth: int = 0) -> tuple[int, ...]:
        rests: dict[tuple[int, int], dict[Path, float]] = defaultdict(dict)
        for path, cost in paths.items():
            rests[path[0]][path[1:]] = cost
        steps = []
        for (label, meaning), rest in sorted(rests.items()):
            least = min(rest.values())
            after = {path: cost - least for path, cost in rest.items() if path}
            if after:
                least += self._late if depth >= 2 and label != SPACE else 0
                steps.append(self._step(label, meaning, self._state_of(after, depth + 1), least))
            if () in rest:
                steps.append(self._step(label, meaning, 0, rest[()]))
        if len(steps) > _MAX_FIRST_STEPS:
            raise ValueError("too many phrases for spelling begin alike")
        return (*steps[:-1], steps[-1] | 1 << 31)

    @staticmethod
    def _step(label: int, meaning: int, state: int, cost: float) -> int:
        return label | meaning << 6 | state << 13 | round((cost - _LEAST_COST) * _STEP_NAT) << 25

    def _state_of(self, paths: dict[Path, float], depth: int = 0) -> int:
        steps = self._steps_of(paths, depth)
        if steps not in self._states:
            self._states[steps] = len(self.steps)
            self.steps += steps
        if len(self.steps) > _MAX_STEPS:
            raise ValueError(f"the phrases for spelling take over {_MAX_STEPS} steps")
        return self._states[steps]


class _Phrasebook:
    def __init__(self, rules: dict[str, Any], labels: Labels, costs: Costs) -> None:
        self.rules, self.table, self.costs = rules, rules["spelling"], costs
        self._labels = labels
        self.graphemes = [*rules["letters"], *rules.get("multi_letter_graphemes", [])]

    def labels(self, text: str) -> bytes:
        if unknown := set(text) - {*self.rules["letters"], " "}:
            raise ValueError(f"{text!r} has {min(unknown)!r}, which is not among the letters")
        return self._labels("_".join(text.split()))

    def letters(self, text: str) -> bytes:
        return b"".join(map(self.labels, text))

    def path(self, text: str, meaning: int, edge: int) -> Path:
        """The meaning is on the second step: the first is shared by all that begin alike."""
        labels = [*self.labels(text), edge]
        return tuple((label, meaning if at == 1 else _NOTHING) for at, label in enumerate(labels))

    def ways_to_say(self, grapheme: str) -> Iterator[tuple[str, float]]:
        names = _readings(self.rules.get("letter_names", {}), grapheme)
        names += _readings(self.table.get("names", {}), grapheme)
        words = _readings(self.table.get("words", {}), grapheme)
        for word in words:
            yield word, self.costs.word
        for index, name in enumerate(names):
            cost = self.costs.other_name if index else 0
            yield name, cost
            for link in _readings(self.table, "as_in"):
                for word in words:
                    yield f"{name} {link} {word}", cost + self.costs.as_in

    def phrases(self) -> dict[Path, float]:
        if unknown := set(self.table) - {*_TABLES, *_WORDS}:
            raise ValueError(f"spelling has no key {min(unknown)!r}")
        for key in _TABLES:
            if unknown := set(self.table.get(key, {})) - set(self.graphemes):
                raise ValueError(f"spelling.{key} has {min(unknown)!r}, which is not a grapheme")
        found = [
            (cost, self.path(text, label, END))
            for label, grapheme in enumerate(self.graphemes, 1)
            for text, cost in self.ways_to_say(grapheme)
        ]
        if not found:
            raise ValueError("spelling needs letter_names")
        for key, meaning, edge, cost in (
            ("double", _DOUBLE, SPACE, self.costs.double),
            ("gap", _GAP, END, self.costs.gap),
            ("hyphen", _HYPHEN, END, self.costs.gap),
            ("unwritten", _FILLER, END, self.costs.filler),
        ):
            found += [(cost, self.path(text, meaning, edge)) for text in _readings(self.table, key)]
        return {path: cost for cost, path in sorted(found, reverse=True)}

    def hints(self) -> dict[Path, float]:
        return {
            self.path(text, meaning, SPACE): 0
            for key, meaning in (("with", _NOTHING), ("without", _WITHOUT))
            for text in _readings(self.table, key)
        }

    def abbreviated(self) -> Iterator[tuple[bytes, bytes]]:
        """The letters and the labels of each short word that the rules read in full."""
        table = self.rules.get("abbreviations", {})
        for short in table:
            parts = re.findall(r"[^. ]+", short)
            for words in map(str.split, _readings(table, short)):
                for part, word in zip(parts, words, strict=False):
                    fits = len(parts) == len(words) and len(part) <= _LONGEST_ABBREVIATION
                    if fits and part[0] == word[0] and part != word:
                        yield self.letters(part), self.labels(word)

    def writings(self) -> dict[tuple[bytes, bytes], float]:
        """The costs of letters for labels, the plain ones first."""
        found: dict[tuple[bytes, bytes], float] = {(bytes([_GAP]), bytes([SPACE])): 0}
        for label, grapheme in enumerate(self.graphemes, 1):
            found[self.letters(grapheme), bytes([label])] = 0
            found[bytes([label]), bytes([label])] = 0
            for text in _readings(self.table.get("stand_ins", {}), grapheme):
                found[self.letters(text), bytes([label])] = self.costs.stand_in
        return found | {pair: self.costs.abbreviation for pair in self.abbreviated() if pair[1][1:]}

    def packed(self) -> bytes:
        phrases, writings = self.phrases(), self.writings()
        automaton = _Automaton(phrases, self.hints(), self.costs.late_grapheme)
        first_meanings = [
            _letter_set(path[1][1] for path in phrases if path[0][0] == step & END)
            for step in automaton.first_steps
        ]
        chains, tails = {b"": 0}, bytearray(1)
        by_label: list[list[bytes]] = [[] for _ in range(END + 1)]
        for (letters, labels), cost in writings.items():
            for start in range(len(letters) - 1, 0, -1):
                chains.setdefault(letters[start:], len(chains))
            if len(chains) >= _OWED_COUNT:
                raise ValueError("too many abbreviations and stand-ins for spelling")
            if (tail := labels[1:] + b"\0") not in tails:
                tails += tail
            rest = _OWED_COUNT - 1 if letters[0] == _GAP else chains[letters[1:]]
            fields = letters[0], rest, round(cost * NAT), tails.index(tail)
            by_label[labels[0]].append(struct.pack("<BBHH", *fields))
        owed = b"".join(chain[:1].ljust(1, b"\0") + bytes([chains[chain[1:]]]) for chain in chains)
        header = struct.pack(
            f"<4H{_MAX_FIRST_STEPS}I{END + 1}I{END + 3}H{2 * _OWED_COUNT}s",
            len(automaton.steps),
            automaton.hint_state,
            round(self.costs.spoken * NAT),
            round(self.costs.completion * NAT),
            *first_meanings,
            *[0] * (_MAX_FIRST_STEPS - len(first_meanings)),
            *(_letter_set(writing[0] for writing in group) for group in by_label),
            *accumulate(map(len, by_label), initial=0),
            len(tails),
            owed,
        )
        steps = struct.pack(f"<{len(automaton.steps)}I", *automaton.steps)
        return header + steps + b"".join(map(b"".join, by_label)) + tails
