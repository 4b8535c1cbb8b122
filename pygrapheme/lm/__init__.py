"""N-gram models over graphemes, letters or words (docs/typewriter.md)."""

from pygrapheme.lm.arpa_files import read_arpa
from pygrapheme.lm.estimate import Estimate
from pygrapheme.lm.ngram import NGram
from pygrapheme.lm.smoothing import estimate
from pygrapheme.lm.sources import from_names, from_text, from_words

__all__ = ["Estimate", "NGram", "estimate", "from_names", "from_text", "from_words", "read_arpa"]
