"""Names that are spelled."""

from typing import TYPE_CHECKING

from pygrapheme.errors import GraphemeError
from pygrapheme.methods import Method
from pygrapheme.native import check, lib

if TYPE_CHECKING:
    from pygrapheme.stream import Stream


def check_spelling(status: int) -> None:
    if status == lib.GR_ERROR_VERSION:
        raise GraphemeError(
            "this model cannot spell: its language file had no [spelling] table when it was made"
        )
    check(status, "the model's words for spelling")


class Spelling(Method):
    """Finds a listed name that is spelled, in full or its first letters only."""

    endpointing = lib.gr_spelling_endpointing()
    longest_seconds = 60
    max_tokens = 4000

    def select(self, stream: "Stream") -> None:
        memory = stream.memory("spelling", lib.gr_spelling_size())
        check_spelling(lib.gr_use_spelling(stream.handle, memory, len(memory), 0))
