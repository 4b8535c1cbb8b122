"""The ARPA text format of back-off models, in and out."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike, read_text
from pygrapheme.lm.estimate import END, START, Estimate
from pygrapheme.native import lib
from pygrapheme.text import composed

_NEVER = -99
_UNKNOWN = {"<unk>", "<UNK>"}

_Entry = tuple[int, list[str], float, float]  # line, tokens, and both logarithms


def arpa_of(model: Estimate) -> str:
    names = [*model.vocabulary, END, START]
    if any(len(name.split()) != 1 for name in names) or len(set(names)) < len(names):
        raise GraphemeError("ARPA needs tokens that differ, and have no spaces")
    levels = list(model.levels())
    lines = ["\\data\\", *(f"ngram {n}={at.stop - at.start}" for n, at in enumerate(levels, 1))]
    with np.errstate(divide="ignore"):
        logs = np.maximum(np.log10([model.probabilities, model.backoffs]), _NEVER)
    texts = [""]
    for order, level in enumerate(levels, 1):
        lines += ["", f"\\{order}-grams:"]
        columns = model.prefixes[level], model.tokens[level], *logs[:, level]
        for prefix, token, own, backoff in zip(*(c.tolist() for c in columns), strict=True):
            texts.append(f"{texts[prefix]} {names[token]}" if prefix else names[token])
            tail = f"\t{backoff:.6f}" if order < model.order else ""
            lines.append(f"{own:.6f}\t{texts[-1]}{tail}")
    return "\n".join([*lines, "", "\\end\\", ""])


def _entry(number: int, line: str, order: int) -> _Entry:
    fields = line.split()
    try:
        own, backoff = float(fields[0]), float(fields[-1]) if len(fields) > order + 1 else 0.0
    except ValueError:
        own = backoff = math.nan
    if not (1 <= len(fields) - order <= 2 and own < 1e-3 and backoff <= -_NEVER):
        raise GraphemeError(
            f"{number}: expected the logarithm of a probability, {order} token(s),"
            " and perhaps that of a back-off"
        )
    return number, fields[1 : order + 1], own, backoff


def _sections(text: str) -> Iterator[list[_Entry]]:
    """The entries of each order. An error starts with the number of its line."""
    lines = enumerate(map(str.strip, re.split(r"\r\n|\r|\n", text)), 1)
    if not any(line == "\\data\\" for _, line in lines):
        raise GraphemeError("1: neither an n-gram image nor an ARPA file: there is no \\data\\")
    announced: list[int] = []
    entries: list[_Entry] = []
    order = number = 0
    for number, line in lines:
        if line.startswith("\\"):
            if order and len(entries) != announced[order - 1]:
                count = announced[order - 1]
                raise GraphemeError(f"{number}: {len(entries)} {order}-grams, not {count}")
            if entries:
                yield entries
            order, entries = order + 1, []
            expected = f"\\{order}-grams:" if order <= len(announced) else "\\end\\"
            if line != expected:
                raise GraphemeError(f"{number}: expected {expected}")
            if order > len(announced):
                return
        elif line and order:
            entries.append(_entry(number, line, order))
        elif line:
            if not (
                match := re.fullmatch(rf"ngram\s+{len(announced) + 1}\s*=\s*(\d{{1,9}})", line)
            ):
                raise GraphemeError(f"{number}: expected ngram {len(announced) + 1}=COUNT")
            announced.append(int(match[1]))
            if len(announced) > lib.GR_MAX_NGRAM_ORDER or sum(announced) > lib.GR_MAX_NGRAM_SIZE:
                raise GraphemeError(
                    f"{number}: the limits are order {lib.GR_MAX_NGRAM_ORDER}"
                    f" and {lib.GR_MAX_NGRAM_SIZE:,} n-grams"
                )
    raise GraphemeError(f"{number}: the file stops before \\end\\")


def _extended(model: Estimate, entries: list[_Entry], numbers: dict[str, int]) -> Estimate:
    """With the n-grams of the next order."""

    def refuse(rows: Sequence[int], why: str) -> None:
        for line, names, _, _ in (entries[row] for row in rows[:1]):
            raise GraphemeError(f"{line}: {' '.join(names)[:80]!r} {why}")

    order = model.order + 1
    grams = np.array([[numbers.get(name, -1) for name in entry[1]] for entry in entries], np.int32)
    refuse(
        np.flatnonzero(grams.min(axis=1) < 0).tolist(),
        "has a token that is not in the alphabet or the 1-grams",
    )
    prefixes = np.zeros(len(entries), np.int32)
    for column in grams.T[:-1]:
        prefixes = model.follow(prefixes, column)[0]
    refuse(np.flatnonzero(model.orders[prefixes] != order - 1).tolist(), "lacks its context")
    rows = np.lexsort((grams[:, -1], prefixes))
    prefixes, tokens = prefixes[rows], grams[rows, -1]
    refuse(rows[1:][(np.diff(prefixes) == 0) & (np.diff(tokens) == 0)].tolist(), "is there twice")
    suffixes = model.follow(model.suffixes[prefixes], tokens)[0] if order > 1 else prefixes
    refuse(rows[(suffixes == 0) & (order > 1)].tolist(), "ends with a token that is no 1-gram")
    own, backoffs = 10.0 ** np.array([entry[2:] for entry in entries])[rows].T
    return Estimate(
        model.vocabulary,
        np.concatenate([model.orders, np.full(len(rows), order, np.int8)]),
        np.concatenate([model.prefixes, prefixes]),
        np.concatenate([model.tokens, tokens]),
        np.concatenate([model.suffixes, suffixes]),
        np.concatenate([model.probabilities, np.minimum(own, 1)]),
        np.concatenate([model.backoffs, backoffs]),
    )


def _is_usable(names: list[str]) -> bool:
    return _UNKNOWN.isdisjoint(names) and START not in names[1:] and END not in names[:-1]


def _parsed(text: str, vocabulary: Sequence[str] | None) -> Estimate:
    sections = [[entry for entry in entries if _is_usable(entry[1])] for entries in _sections(text)]
    unigrams = [entry[1][0] for entry in sections[0]] if sections else []
    if START not in unigrams or END not in unigrams:
        raise GraphemeError(f"1: the 1-grams must include {START} and {END}")
    if vocabulary is None:
        vocabulary = [name for name in unigrams if name not in (START, END)]
    if len(vocabulary) > lib.GR_MAX_NGRAM_TOKENS:
        raise GraphemeError(f"1: an n-gram has {lib.GR_MAX_NGRAM_TOKENS:,} tokens at most")
    numbers = {name: number for number, name in enumerate([*vocabulary, END, START])}
    root = np.zeros(1, np.int32)
    model = Estimate(vocabulary, np.zeros(1, np.int8), root, root, root, np.zeros(1), np.ones(1))
    for entries in filter(None, sections):
        model = _extended(model, entries, numbers)
    model.backoffs[model.orders == len(sections)] = 1
    return model


def read_arpa(path: PathLike, vocabulary: Sequence[str] | None = None) -> Estimate:
    """With a `vocabulary`, tokens get its numbers. N-grams with <unk> are left out."""
    text = composed(read_text(Path(path)))
    try:
        return _parsed(text, vocabulary)
    except GraphemeError as error:
        raise GraphemeError(f"{path}:{error}") from None
