"""How much of a chain of graphemes, or of words, is right."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from pygrapheme.audio import RATE, Pcm
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.lm import NGram, from_names, from_text
from pygrapheme.lm.sources import grapheme_sentences
from pygrapheme.methods.loop import GraphemeLoop
from pygrapheme.model import Model
from pygrapheme.parallel import in_parallel
from pygrapheme.recognizer import Recognizer


def edit_distance(said: Sequence[Hashable], heard: Sequence[Hashable]) -> int:
    row = list(range(len(heard) + 1))
    for wanted in said:
        above, row = row, [row[0] + 1]
        for at, found in enumerate(heard):
            row.append(min(above[at] + (found != wanted), above[at + 1] + 1, row[-1] + 1))
    return row[-1]


def error_rate(said: Sequence[Sequence[Hashable]], heard: Iterable[Sequence[Hashable]]) -> float:
    """Substitutions, deletions and insertions for each 100 tokens that were said."""
    errors = sum(edit_distance(*pair) for pair in zip(said, heard, strict=True))
    return 100 * errors / max(sum(map(len, said)), 1)


def grapheme_accuracy(model: Model, texts: Sequence[str], chains: Iterable[str]) -> float:
    """100 less the error rate. Spaces do not count."""
    speller = Speller(model.image)
    longest_first = sorted(speller.graphemes, key=len, reverse=True)
    split = re.compile("|".join(map(re.escape, longest_first))).findall
    said = [split(speller.written(labels)) for labels in grapheme_sentences(texts, model)]
    return 100 - error_rate(said, map(split, chains))


@dataclass(frozen=True)
class NGramRow:
    source: str
    order: int
    """0 for the source "none", where all labels are equally likely."""
    accuracy: float
    perplexity: float
    bytes: int


def ngram_table(
    model: Model,
    clips: Sequence[Pcm],
    texts: Sequence[str],
    sources: Mapping[str, Sequence[str] | NameList],
    orders: Sequence[int] = range(2, 11),
) -> Iterator[NGramRow]:
    """The typewriter with no n-gram, and with an unpruned one of each order from each source."""
    sentences = list(grapheme_sentences(texts, model))

    def accuracy(ngram: NGram | None) -> float:
        recognizer = Recognizer(model=model, method=GraphemeLoop(ngram))
        chains = in_parallel(lambda pcm: recognizer.recognize(pcm, RATE).heard, clips)
        return grapheme_accuracy(model, texts, chains)

    yield NGramRow("none", 0, accuracy(None), len(Speller(model.image).graphemes) + 2, 0)
    for (name, source), order in product(sources.items(), orders):
        if isinstance(source, NameList):
            ngram = NGram(from_names(source, order))
        else:
            ngram = NGram(from_text(source, model, order))
        yield NGramRow(name, order, accuracy(ngram), ngram.perplexity(sentences), len(ngram.image))
