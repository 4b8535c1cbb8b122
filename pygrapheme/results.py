"""What a recogniser returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Advice = Literal["ask again", "show list", "accept"]


@dataclass(frozen=True, slots=True)
class Result:
    name: str
    """As the list wrote it."""
    id: int | str
    """The list's own id; without one, its row, counted from 0."""
    probability: float
    """Given that a listed name was said."""
    group: str | None = None
    list_index: int = 0
    """Which of the recogniser's lists it is from."""
    cost: int = 0
    """The core's score, which is the same on every processor. Lower is better."""


@dataclass(frozen=True, slots=True)
class Recognition:
    results: list[Result]
    """The best first. There are results even for a cough, so look at `accepted`."""
    confidence: float = 0.0
    """That the first name is right, if half of all that is said is listed."""
    accepted: bool = False
    advice: Advice = "ask again"
    start: float | None = None
    end: float | None = None
    """Of the speech, in seconds, if the endpointer found it."""
    heard: str = ""
    """The graphemes that were heard, whatever the list holds."""
    text: str | None = None
    """The words of a phrase or a word sequence, or the letters that were spelled."""
    intent: str | None = None
    tags: tuple[str, ...] = ()
    """Those of the grammar that a phrase passed, in order."""
    slots: Mapping[str, "Recognition"] = field(default_factory=dict)
    """The best names for each slot of a phrase that was filled."""
    lattice: bytes | None = field(default=None, repr=False)
    """The lattice method's first layer, as an image that can be saved."""
