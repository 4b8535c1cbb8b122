"""Names and what belongs to them, before they are compiled."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pygrapheme.errors import GraphemeError


@dataclass(frozen=True)
class Name:
    """An entry with more to it than its spelling."""

    text: str
    id: int | str | None = None
    weight: float | None = None
    """How often it is wanted, in any unit, such as a population."""
    group: str = ""
    spoken: str = ""
    """More ways to say it, parted by | or ;."""


@dataclass(frozen=True)
class Table:
    """By column, since lists have up to millions of rows. An absent column is empty."""

    source: str
    texts: Sequence[str]
    lines: Sequence[int] = ()
    ids: Sequence[str] = ()
    weights: Sequence[float | None] = ()
    groups: Sequence[str] = ()
    spoken: Sequence[str] = ()
    cells: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Every column of a file by its heading, if they were asked for."""

    def place_of(self, row: int) -> str:
        return f"{self.source}:{self.lines[row]}" if self.lines else f"{self.source}[{row}]"


def table_of(names: Iterable[str | Name]) -> Table:
    given = list(names)
    for row, name in enumerate(given):
        if not isinstance(name, str | Name):
            raise GraphemeError(f"names[{row}]: {name!r} is neither text nor a Name")
    if all(isinstance(name, str) for name in given):
        return Table("names", [str(name) for name in given])
    full = [Name(name) if isinstance(name, str) else name for name in given]
    return Table(
        "names",
        [name.text for name in full],
        ids=["" if name.id is None else str(name.id) for name in full],
        weights=[name.weight for name in full],
        groups=[name.group for name in full],
        spoken=[name.spoken for name in full],
    )
