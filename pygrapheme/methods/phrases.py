"""Whole phrases: a grammar, whose slots are lists."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike
from pygrapheme.grammar.grammar import CAR, Grammar
from pygrapheme.grammar.slots import TIES, SlotNames, Tie, bound_lists
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.methods import Method
from pygrapheme.model import ModelLike, as_model
from pygrapheme.native import check, ffi, lib, text_of
from pygrapheme.results import Recognition, Result
from pygrapheme.stream import Stream, result_of, verdict_of

UNKNOWN = "<unknown>"


@dataclass(frozen=True)
class Binding:
    lists: Mapping[str, NameList]
    """Of the slots that are bound."""
    by_number: Sequence[NameList]
    slots: Any
    """The array for gr_use_phrases."""


class Phrases(Method):
    """Listens for the phrases of a JSGF grammar; docs/phrases.md has the details."""

    needs_names = False
    max_tokens = lib.GR_PHRASE_TOKENS
    endpointing = ffi.new("gr_endpointing *", [Method.endpointing.wait_ms, 800, 15_000])

    def __init__(
        self,
        grammar: PathLike | Grammar = CAR,
        slots: Mapping[str, SlotNames] | None = None,
        model: ModelLike = None,
        *,
        ties: Mapping[str, Tie] | None = None,
        unknown: Mapping[str, int] | None = None,
    ) -> None:
        """`slots` gives names, a list file or a NameList for each slot. A recogniser's own lists
        fill the first slots that are left.

        `ties` says which slot's names are another slot's groups. `unknown` lets any words fill a
        slot, at a penalty in nats.
        """
        self._model = as_model(model)
        self.grammar = grammar if isinstance(grammar, Grammar) else Grammar(grammar, self._model)
        self._unknown, ties = dict(unknown or {}), dict(ties or {})
        self._check_slots([*(slots or ()), *self._unknown, *ties, *(t.slot for t in ties.values())])
        self._ties = {**TIES, **ties}
        self._given = {
            slot: names if isinstance(names, NameList) else NameList(names, self._model)
            for slot, names in (slots or {}).items()
        }
        self._bindings: dict[tuple[NameList, ...], Binding] = {}

    def _check_slots(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.grammar.slots:
                known = ", ".join(self.grammar.slots) or "none"
                raise GraphemeError(f"{self.grammar.source} has no slot {name!r}; it has {known}")

    def binding(self, lists: Sequence[NameList] = ()) -> Binding:
        """For a recogniser with these lists of its own."""
        if (key := tuple(lists)) not in self._bindings:
            # If two threads get here, the first one's stays: the core may be reading it.
            self._bindings.setdefault(key, self._bind(lists))
        return self._bindings[key]

    def _bind(self, own: Sequence[NameList]) -> Binding:
        names, source = self.grammar.slots, self.grammar.source
        free = [slot for slot in names if slot not in self._given]
        if len(own) > len(free):
            raise GraphemeError(f"{source} has no slot left for {own[len(free)].source}")
        given = {**self._given, **dict(zip(free, own, strict=False))}
        lists = bound_lists(names, given, self._ties, self._model)
        if not self.grammar.allows_a_phrase({*lists, *self._unknown}):
            missing = ", ".join(f"<{slot}>" for slot in names if slot not in lists)
            raise GraphemeError(f"{source}: every phrase needs a list for one of {missing}")
        slots = ffi.new("gr_slot[]", len(names) + 1)
        for name, slot in zip(names, slots, strict=False):
            slot.unknown_penalty = self._unknown.get(name, 0) % 2**32
            if name in lists:
                slot.list = lists[name].handle[0]
                if (tie := self._ties.get(name)) and tie.slot in lists and slot.list.group_count:
                    slot.group_slot = names.index(tie.slot)
                    slot.group_penalty = lib.GR_ONLY if tie.penalty is None else tie.penalty % 2**32
        by_number = [lists.get(name, self.grammar.words) for name in names]
        return Binding(
            lists, by_number + [self.grammar.words] * (lib.GR_NO_SLOT + 1 - len(names)), slots
        )

    def select(self, stream: Stream) -> None:
        memory = stream.memory("phrases", lib.gr_phrases_size())
        slots = self.binding(stream.lists).slots
        status = lib.gr_use_phrases(stream.handle, memory, len(memory), self.grammar.handle, slots)
        check(status, f"{self.grammar.source}, its lists and their penalties (0 to 50)")

    def own_lists(self) -> Sequence[NameList]:
        return list(self.binding().lists.values())

    def lists_of(self, stream: Stream) -> Sequence[NameList]:
        return self.binding(stream.lists).by_number

    def _slot(self, stream: Stream, index: int, names: NameList) -> Recognition:
        found, decision = ffi.new("gr_result[]", stream.n), ffi.new("gr_decision *")
        count = lib.gr_slot_results(stream.handle, index, found, stream.n, decision)
        return Recognition(
            [result_of(found[i], names) for i in range(count)], *verdict_of(decision)
        )

    def completed(self, stream: Stream, recognition: Recognition) -> Recognition:
        phrase, part = lib.gr_phrase_of(stream.handle), ffi.new("gr_phrase_part *")
        if not phrase.part_count:
            return recognition
        words, tags, slots = [], [], dict[str, Recognition]()
        for index in range(phrase.part_count):
            lib.gr_phrase_part_at(stream.handle, index, part)
            tags += text_of(part.tags).splitlines()
            if part.slot == lib.GR_NO_SLOT:
                words.append(self.grammar.words.name_at(part.word))
                continue
            name = self.grammar.slots[part.slot]
            earlier = sum(key.partition("#")[0] == name for key in slots)
            filled = self._slot(stream, index, self.lists_of(stream)[part.slot])
            slots[f"{name}#{earlier + 1}" if earlier else name] = filled
            words.append(filled.results[0].name if filled.results else UNKNOWN)
        tags += text_of(phrase.last_tags).splitlines()
        text, intent, results = " ".join(words), text_of(phrase.intent), recognition.results
        if phrase.main_part == phrase.part_count:
            results = [Result(text, intent, results[0].probability, cost=results[0].cost)]
        return replace(
            recognition, results=results, text=text, intent=intent, tags=tuple(tags), slots=slots
        )
