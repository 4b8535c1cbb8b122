"""Drawing prompts for the synthesisers, and the file that holds them."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from pygrapheme.files import read_text, write_atomically

Prompt = tuple[str, str]
"""The transcript, and what the synthesiser is given to read."""
Kinds = Sequence[tuple[float, Callable[[], str | Prompt]]]
"""Ways to make a prompt, each with its share."""


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def drawn(rng: random.Random, kinds: Kinds) -> Iterator[Prompt]:
    shares, makers = zip(*kinds, strict=True)
    while True:
        made = rng.choices(makers, shares)[0]()
        yield (made, made) if isinstance(made, str) else made


def write_prompts(path: Path, prompts: Iterator[Prompt], count: int) -> None:
    lines = (f"{text}\t{spoken}\n" for text, spoken in islice(prompts, count))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, "".join(lines).encode())


def read_prompts(path: Path) -> list[Prompt]:
    parts = (line.partition("\t") for line in read_text(path).splitlines())
    return [(text, spoken) for text, _, spoken in parts]
