"""A listed name inside other speech."""

from pygrapheme.methods import Method
from pygrapheme.native import check, lib
from pygrapheme.stream import Stream


class Anywhere(Method):
    """A loop of graphemes takes up whatever is said before and after the name."""

    max_tokens = lib.GR_PHRASE_TOKENS

    def select(self, stream: Stream) -> None:
        memory = stream.memory("anywhere", lib.gr_anywhere_size())
        check(lib.gr_use_anywhere(stream.handle, memory, len(memory)), "the search anywhere")
