"""The typewriter's grapheme loop alone."""

from typing import TYPE_CHECKING, Any

from pygrapheme.costs import NAT
from pygrapheme.errors import GraphemeError
from pygrapheme.lm.ngram import NGram
from pygrapheme.methods import Method
from pygrapheme.native import check, ffi, lib

if TYPE_CHECKING:
    from pygrapheme.stream import Stream


def weighting(default: Any, weight: float | None, insertion: float | None) -> Any:
    """A gr_loop_settings like `default`, with what is given in its place."""
    heaviest, dearest = lib.GR_MAX_NGRAM_WEIGHT_Q8 // 256, lib.GR_MAX_INSERTION // NAT
    if not (0 <= (weight or 0) <= heaviest and abs(insertion or 0) <= dearest):
        raise GraphemeError(
            f"the n-gram's weight must be 0 to {heaviest},"
            f" and the insertion cost -{dearest} to {dearest}"
        )
    settings = ffi.new("gr_loop_settings *", default)
    if weight is not None:
        settings.weight_q8 = round(256 * weight)
    if insertion is not None:
        settings.insertion = round(NAT * insertion)
    return settings


class GraphemeLoop(Method):
    """Writes down graphemes, as `heard`, and looks for no name."""

    needs_names = False
    max_tokens = 400

    def __init__(
        self,
        ngram: NGram | None = None,
        weight: float | None = None,
        insertion: float | None = None,
    ) -> None:
        """`weight` multiplies the n-gram's costs, and each label costs `insertion` nats more."""
        self.ngram = ngram
        default = lib.gr_default_loop(ngram.handle if ngram else ffi.NULL)
        self.settings = weighting(default, weight, insertion)

    def select(self, stream: "Stream") -> None:
        memory = stream.memory("loop", lib.gr_loop_size(stream.handle))
        status = lib.gr_use_loop(stream.handle, memory, len(memory), self.settings)
        check(status, self.ngram.source if self.ngram else "the grapheme loop")
