"""The ways from audio to results. Each selects and reads one method of the C core."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pygrapheme.lexicon.name_list import NameList
from pygrapheme.native import lib
from pygrapheme.results import Recognition

if TYPE_CHECKING:
    from pygrapheme.stream import Stream

LONGEST_SECONDS = 30


class Method:
    """The search of the lists' trees, and the base of all other methods.

    A method holds settings and images only, so that streams and threads can share it.
    """

    needs_names = True
    """Whether a recogniser that is given no names takes the German towns."""
    max_tokens: int | None = None
    """The default size of the search, if it is not the core's."""
    endpointing: Any = lib.gr_default_endpointing()
    longest_seconds = LONGEST_SECONDS
    """Of a recording with one utterance."""

    def select(self, stream: "Stream") -> None:
        """Calls the core's gr_use_ function, once the stream's lists and group are set."""

    def own_lists(self) -> Sequence[NameList]:
        """Those that a group is sought in, if the recogniser has none."""
        return ()

    def lists_of(self, stream: "Stream") -> Sequence[NameList]:
        """What the `list` of a gr_result counts."""
        return stream.lists

    def completed(self, stream: "Stream", recognition: Recognition) -> Recognition:
        """Adds what only this method knows."""
        return recognition
