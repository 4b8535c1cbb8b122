"""Progress and notes for long work. They go to stderr."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pygrapheme.text import printable

T = TypeVar("T")

_LOG_SECONDS = 60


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
        if time.monotonic() - last > _LOG_SECONDS:
            last = time.monotonic()
            note(f"{what}: {done:,} of {total:,}")
        yield item


@contextmanager
def timed(what: str) -> Iterator[None]:
    """For work that cannot count its steps: the seconds so far, once there are any."""
    on_terminal, started, done = sys.stderr.isatty(), time.monotonic(), threading.Event()

    def show() -> None:
        while not done.wait(1 if on_terminal else _LOG_SECONDS):
            line = f"{what}: {time.monotonic() - started:.0f} s"
            print(line, end="\r" if on_terminal else "\n", file=sys.stderr, flush=True)
        if on_terminal and time.monotonic() - started > 1:
            print("\x1b[K", end="", file=sys.stderr, flush=True)

    clock = threading.Thread(target=show, daemon=True)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()
