"""Progress and notes for long work. They go to stderr."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from pygrapheme.text import printable

T = TypeVar("T")


def note(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def tracked(items: Iterable[T], what: str, total: int) -> Iterator[T]:
    """A bar on a terminal; in a log, a line each minute."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(items, what, total, console=Console(stderr=True), transient=True)
        return
    last = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - last > 60:
            last = time.monotonic()
            note(f"{what}: {done:,} of {total:,}")
        yield item
