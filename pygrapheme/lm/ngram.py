"""An opened n-gram image."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from pygrapheme.costs import NAT
from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike, write_atomically
from pygrapheme.image import Image, map_file
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.lm.arpa_files import read_arpa
from pygrapheme.lm.estimate import Estimate, joined
from pygrapheme.lm.layout import NGRAM_MAGIC
from pygrapheme.lm.sources import from_names, grapheme_vocabulary
from pygrapheme.model import ModelLike, as_model
from pygrapheme.native import check, ffi, lib, text_of

DEFAULT_BYTES = 4_000_000


class NGram:
    """A quantised n-gram. Any number of recognisers can share one."""

    def __init__(self, source: PathLike | bytes | Estimate, model: ModelLike = None) -> None:
        """`source` is an estimate, an image, or the path of an image or an ARPA file.

        With a `model`, the tokens of an ARPA file are its graphemes, and <sp> between words.
        """
        self.source = "the n-gram" if isinstance(source, bytes | Estimate) else str(source)
        if isinstance(source, bytes | Estimate):
            self.image: Image = source if isinstance(source, bytes) else source.image()
        else:
            self.image = map_file(Path(source))
            if self.image[:4] != NGRAM_MAGIC and Path(source).suffix != ".ngram":
                graphemes = grapheme_vocabulary(Speller(as_model(model).image)) if model else None
                self.image = read_arpa(source, graphemes).image()
        self._memory = ffi.from_buffer(self.image)
        self.handle = ffi.new("gr_ngram *")
        check(lib.gr_ngram_open(self.handle, self._memory, len(self.image)), self.source)

    @classmethod
    def of_names(
        cls, lists: NameList | Sequence[NameList], max_bytes: int = DEFAULT_BYTES
    ) -> "NGram":
        """The typewriter's default for these names."""
        return cls(from_names(lists, enough=max(max_bytes, DEFAULT_BYTES) // 8).pruned(max_bytes))

    @property
    def order(self) -> int:
        return int(self.handle.order)

    @cached_property
    def vocabulary(self) -> list[str]:
        tokens = range(self.handle.token_count)
        return [text_of(lib.bridge_ngram_token(self.handle, token)) for token in tokens]

    def perplexity(self, sentences: Iterable[Sequence[int]]) -> float:
        """As the core computes it: for each token, with the ends of the sentences."""
        tokens = joined(sentences, self.handle.token_count)
        if not len(tokens):
            raise GraphemeError("perplexity needs at least one sentence")
        costs = np.empty_like(tokens)
        given, wanted = (ffi.from_buffer("int32_t[]", array) for array in (tokens, costs))
        lib.bridge_ngram_costs(self.handle, given, len(tokens), wanted)
        return float(np.exp(costs.mean() / NAT)) if costs.min() >= 0 else np.inf

    def save(self, path: PathLike) -> None:
        write_atomically(Path(path), bytes(self.image))
