"""The lists that slots get when the user gives them none."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike
from pygrapheme.image import sections_of
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lexicon.name_list import TOWNS, NameList
from pygrapheme.lexicon.table import Name
from pygrapheme.model import Model, ModelLike

SlotNames = PathLike | NameList | Iterable[str | Name]


@dataclass(frozen=True)
class Tie:
    """The names of `slot` are the groups of another slot's list."""

    slot: str
    penalty: int | None = None
    """In nats, for a name outside the group that was said. With None, it cannot come back."""


TIES = {"street": Tie("town"), "town": Tie("state", 4)}


def groups_as_list(names: NameList, model: ModelLike = None) -> NameList:
    """A list's groups, such as the towns of its streets. A larger group weighs more."""
    count = names.handle.group_count
    if not count:
        raise GraphemeError(f"{names.source}: the list has no groups")
    starts = np.frombuffer(sections_of(names.image).get("GMSK", b"")[4 : 4 * count + 8], "u1")
    sizes = np.diff(starts.view("<u4")).tolist() if len(starts) == 4 * count + 4 else [1] * count
    return NameList([Name(text, weight=sizes[i]) for i, text in enumerate(names.groups)], model)


def house_numbers(model: ModelLike = None) -> NameList:
    """1 to 999, and up to 199 with a to d as well. The low ones weigh more."""
    plain = [Name(f"{number}", weight=1 / number) for number in range(1, 1000)]
    lettered = [Name(f"{n}{letter}", weight=0.02 / n) for n in range(1, 200) for letter in "abcd"]
    return NameList(plain + lettered, model)


def towns_for(model: Model) -> NameList | None:
    """The shipped towns, if the model writes as they do."""
    towns = NameList(TOWNS)
    return towns if Speller(towns.image).graphemes == Speller(model.image).graphemes else None


def bound_lists(
    slots: Sequence[str], given: Mapping[str, NameList], ties: Mapping[str, Tie], model: Model
) -> dict[str, NameList]:
    lists = dict(given)

    def add_groups() -> None:
        for member, tie in ties.items():
            wanted = tie.slot in slots and tie.slot not in lists
            if wanted and member in lists and lists[member].handle.group_count:
                lists[tie.slot] = groups_as_list(lists[member], model)

    add_groups()
    if "town" in slots and "town" not in lists and (towns := towns_for(model)):
        lists["town"] = towns
    add_groups()
    if "house_number" in slots and "house_number" not in lists:
        lists["house_number"] = house_numbers(model)
    return lists
