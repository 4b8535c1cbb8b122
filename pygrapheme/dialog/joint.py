"""The joint decision on its own: the program chooses the turns."""

from numpy.typing import ArrayLike

from pygrapheme.costs import NAT
from pygrapheme.dialog.directory import Directory, Row, Source, as_directory
from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike
from pygrapheme.lexicon.name_list import TOWNS
from pygrapheme.methods import Method
from pygrapheme.methods.spelling import Spelling
from pygrapheme.model import ModelLike, as_model
from pygrapheme.native import check, ffi, lib
from pygrapheme.recognizer import one_utterance
from pygrapheme.stream import Stream, checked_count


def checked_mask_size(size: int) -> int:
    if not 0 <= size <= lib.GR_MAX_MASK_SIZE:
        raise GraphemeError(f"mask_size must be 0 to {lib.GR_MAX_MASK_SIZE}")
    return size


class JointDecision:
    """Adds up turns about one row of a directory. It serves one thread."""

    def __init__(
        self,
        directory: Directory | Source = TOWNS,
        model: ModelLike = None,
        *,
        mask_size: int = lib.GR_DEFAULT_MASK_SIZE,
    ) -> None:
        self.model = as_model(model)
        self.directory = as_directory(directory, self.model)
        self._stream = Stream(self.model, [], ffi.NULL, Method())
        memory = self._stream.memory("joint", lib.gr_joint_size(checked_mask_size(mask_size)))
        handle = ffi.new("gr_joint **")
        status = lib.gr_joint_init(handle, memory, len(memory), self.directory.handle, mask_size)
        check(status, self.directory.source)
        self._handle = handle[0]

    def add(
        self,
        field: str,
        audio: PathLike | ArrayLike,
        rate: int | None = None,
        spelled: bool = False,
    ) -> bool:
        """Hears one more turn. Returns False, and counts nothing, if nothing was said."""
        method = Spelling() if spelled else Method()
        number = self.directory.field_number(field)
        pcm = one_utterance(audio, rate, method.longest_seconds)
        recognizer = self._stream.handle
        status = lib.gr_joint_listen(self._handle, recognizer, number, ffi.NULL)
        check(status, self.directory.source)
        method.select(self._stream)
        lib.gr_start(recognizer, ffi.NULL)
        lib.gr_feed(recognizer, ffi.from_buffer("int16_t[]", pcm), len(pcm), ffi.NULL)
        lib.gr_finish(recognizer)
        status = lib.gr_joint_add(self._handle, recognizer)
        if status == lib.GR_ERROR_MEMORY:
            raise GraphemeError(f"a joint decision takes {lib.GR_MAX_TURNS} turns at most")
        return bool(status == lib.GR_OK)

    def refuse(self, row: Row | int) -> None:
        """The row does not come back, and the next turn listens for all of its field."""
        number = row.row if isinstance(row, Row) else row
        self.directory.cells_of(number)
        if lib.gr_joint_refuse(self._handle, number) != lib.GR_OK:
            raise GraphemeError(f"a joint decision takes {lib.GR_MAX_REFUSALS} refusals at most")

    def best(self, n: int = 10) -> list[Row]:
        """The best rows among those that a turn has named."""
        found = ffi.new("gr_result[]", checked_count(n))
        count = lib.gr_joint_results(self._handle, found, n)
        return [self.directory.row_of(found[index]) for index in range(count)]

    def narrowing(self) -> dict[str, float]:
        """For each field, by how many nats it would narrow the search to know it."""
        fields = enumerate(self.directory.fields)
        return {heading: lib.gr_joint_narrowing(self._handle, n) / NAT for n, heading in fields}

    def reset(self) -> None:
        lib.gr_joint_reset(self._handle)
