"""Writes models/de-letters.ngram, for spelling with no list, from the shipped towns."""

from pygrapheme.lexicon.reader import read_table
from pygrapheme.lm import NGram
from pygrapheme.methods.letters import letter_ngram
from pygrapheme.model import SHIPPED

if __name__ == "__main__":
    towns = read_table(SHIPPED / "de-towns.tsv").texts
    NGram(letter_ngram(towns).pruned(48_000)).save(SHIPPED / "de-letters.ngram")
