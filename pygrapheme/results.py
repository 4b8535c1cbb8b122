"""What a recogniser returns."""

from dataclasses import dataclass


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
    """The best first."""
    start: float | None = None
    end: float | None = None
    """Of the speech, in seconds, if the endpointer found it."""
