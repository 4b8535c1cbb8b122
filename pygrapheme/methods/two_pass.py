"""Phrases in two passes: few names first, and then a short list from the lattice."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, get_args

from pygrapheme.errors import GraphemeError
from pygrapheme.grammar.grammar import Grammar
from pygrapheme.grammar.slots import towns_for
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.methods import Method
from pygrapheme.methods.phrases import Phrases
from pygrapheme.model import Model, ModelLike, as_model
from pygrapheme.native import check, ffi, lib
from pygrapheme.results import Recognition, Result
from pygrapheme.stream import Stream, result_of

Prior = Literal["zerogram", "unigram", "unigram+state"]
PRIORS: tuple[Prior, ...] = get_args(Prior)

_DEFAULT = lib.gr_default_two_pass()
_LONGEST_MS = 120_000
_NAME_ALONE = "#JSGF V1.0; grammar name; public <name_alone> = <name>;"


def known_names(names: NameList, largest: int = lib.GR_LARGEST_NAMES) -> Any:
    """The handles of the first pass's spoken forms, as a C array."""
    scratch, count = ffi.new("gr_result[]", largest), ffi.new("uint32_t *")
    lib.gr_choose_known(names.handle, largest, scratch, ffi.NULL, count)
    handles = ffi.new("uint32_t[]", count[0])
    check(lib.gr_choose_known(names.handle, largest, scratch, handles, count), names.source)
    return handles


def _default_phrases(model: Model) -> Phrases:
    """The car grammar, if the model writes as its towns do; otherwise a name alone."""
    if towns_for(model):
        return Phrases(model=model)
    return Phrases(Grammar("a name alone", model, text=_NAME_ALONE), model=model)


class TwoPass(Method):
    """Listens for `phrases`, by default the car grammar's; docs/phrases.md has the details."""

    needs_names = False
    endpointing = Phrases.endpointing

    def __init__(
        self,
        phrases: Phrases | None = None,
        model: ModelLike = None,
        *,
        slot: str | None = None,
        largest: int = lib.GR_LARGEST_NAMES,
        unknown_penalty: int = _DEFAULT.unknown_penalty,
        short_list: int = _DEFAULT.short_list,
        prior: Prior = PRIORS[_DEFAULT.prior],
    ) -> None:
        """Of `slot`, by default the one with the longest list, the first pass knows the `largest`
        names and the very short ones; anything else costs `unknown_penalty` nats.

        The second pass knows the `short_list` names that fit best under the `prior`.
        """
        most = lib.GR_MAX_MAPPED
        if not (0 <= largest <= most and 1 <= short_list <= most):
            raise GraphemeError(f"largest must be 0 to {most}, and short_list 1 to {most}")
        if not 1 <= unknown_penalty <= lib.GR_MAX_PENALTY:
            raise GraphemeError(f"the penalty for unknown words must be 1 to {lib.GR_MAX_PENALTY}")
        if prior not in PRIORS:
            raise GraphemeError(f"the prior must be one of {', '.join(PRIORS)}, not {prior!r}")
        self.phrases = phrases or _default_phrases(as_model(model))
        self._slot, self._largest = slot, largest
        self._fields = {
            "unknown_penalty": unknown_penalty,
            "short_list": short_list,
            "prior": PRIORS.index(prior),
            "longest_ms": _LONGEST_MS,
        }
        self._known: dict[NameList, Any] = {}

    def _settings(self, own: Sequence[NameList]) -> Any:
        grammar, lists = self.phrases.grammar, self.phrases.binding(own).lists
        bound = [slot for slot in grammar.slots if slot in lists]
        sizes = {slot: 0 if slot == "house_number" else len(lists[slot]) for slot in bound}
        slot = self._slot or max(bound, key=sizes.__getitem__, default=None)
        if slot not in bound:
            wanted = f"a list for the slot <{slot}>" if slot else "a slot with a list"
            raise GraphemeError(f"{grammar.source}: two passes need {wanted}")
        if (names := lists[slot]) not in self._known:
            self._known.setdefault(names, known_names(names, self._largest))
        settings = ffi.new("gr_two_pass_settings *", _DEFAULT)
        settings.slot = grammar.slots.index(slot)
        settings.known, settings.known_count = self._known[names], len(self._known[names])
        for field, value in self._fields.items():
            setattr(settings, field, value)
        return settings

    def select(self, stream: Stream) -> None:
        settings, grammar = self._settings(stream.lists), self.phrases.grammar
        memory = stream.memory("two-pass", lib.gr_two_pass_size(stream.handle, settings))
        slots = self.phrases.binding(stream.lists).slots
        status = lib.gr_use_two_pass(
            stream.handle, memory, len(memory), grammar.handle, slots, settings
        )
        check(status, f"{grammar.source}, its lists and their penalties (0 to 50)")

    def own_lists(self) -> Sequence[NameList]:
        return self.phrases.own_lists()

    def lists_of(self, stream: Stream) -> Sequence[NameList]:
        return self.phrases.lists_of(stream)

    def completed(self, stream: Stream, recognition: Recognition) -> Recognition:
        return self.phrases.completed(stream, recognition)

    def short_list(self, stream: Stream) -> Iterator[Result]:
        """Of the stream's utterance, once it has ended; the best first."""
        found = ffi.new("gr_result[]", self._fields["short_list"])
        count = lib.gr_short_list(stream.handle, found, len(found))
        lists = self.lists_of(stream)
        return (result_of(found[i], lists[found[i].list]) for i in range(count))
