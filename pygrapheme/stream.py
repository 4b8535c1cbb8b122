"""One utterance after another through one C recogniser."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pygrapheme.audio import RATE, Pcm, checked_rate, to_mono, to_pcm
from pygrapheme.errors import GraphemeError
from pygrapheme.lexicon.name_list import TOWNS, NameList
from pygrapheme.methods import Method
from pygrapheme.model import Model
from pygrapheme.native import check, ffi, lib
from pygrapheme.results import Advice, Recognition, Result

_ADVICE: tuple[Advice, ...] = get_args(Advice)
_LARGEST_FLOAT = 8  # beyond any overshoot: such chunks hold unscaled integers
_HEARD_BYTES = 1024
_WITH_SPEECH = (lib.GR_HEARING, lib.GR_FINISHED, lib.GR_CUT_OFF)
CORE_RATES = (8_000, 16_000, 48_000)
_DEFAULT_ENDPOINTING = lib.gr_default_endpointing()


@dataclass(frozen=True)
class Endpointing:
    """In seconds. 0 turns `wait` or `longest` off."""

    wait: float = _DEFAULT_ENDPOINTING.wait_ms / 1000
    silence: float = _DEFAULT_ENDPOINTING.silence_ms / 1000
    longest: float = _DEFAULT_ENDPOINTING.longest_ms / 1000


def checked_count(n: int, most: int = lib.GR_MAX_RESULTS) -> int:
    if not 1 <= n <= most:
        raise GraphemeError(f"the number of results must be 1 to {most}")
    return n


def result_of(found: Any, names: NameList) -> Result:
    """From a gr_result."""
    return Result(
        names.name_at(found.handle),
        names.id_text(found.row) or found.id,
        found.probability_q15 / 2**15,
        names.group_of(found.row) if names.handle.group_count else None,
        found.list,
        found.cost,
    )


def verdict_of(decision: Any) -> tuple[float, bool, Advice]:
    """From a gr_decision."""
    return decision.confidence_q15 / 2**15, decision.accepted, _ADVICE[decision.advice]


def prefer_group(
    prefer: Callable[[int, int, int], int],
    lists: Sequence[NameList],
    group: str | None,
    penalty: int | None,
) -> None:
    """Calls `prefer`, which is like gr_prefer_group, for each list that has the group."""
    if group is None:
        return
    numbers = {index: names.find_group(group) for index, names in enumerate(lists)}
    if all(number is None for number in numbers.values()):
        raise GraphemeError(f"no name in the list belongs to the group {group!r}")
    for index, number in numbers.items():
        if number is not None:
            status = prefer(index, number, lib.GR_ONLY if penalty is None else penalty % 2**32)
            check(status, "the group penalty (0 to 50)")


def _samples_of(chunk: ArrayLike | bytes) -> NDArray[Any]:
    if isinstance(chunk, bytes | bytearray):
        if len(chunk) % 2:
            raise GraphemeError("a chunk of 16-bit PCM has an even number of bytes")
        return np.frombuffer(chunk, "<i2")
    samples = np.asarray(chunk)
    if samples.dtype.kind == "f" and np.abs(samples).max(initial=0) > _LARGEST_FLOAT:
        raise GraphemeError("float audio has its full scale at 1; scale this chunk down")
    return samples


def pcm_of(chunk: ArrayLike | bytes) -> Pcm:
    samples = _samples_of(chunk)
    is_ready = samples.dtype == np.int16 and samples.ndim == 1
    return np.ascontiguousarray(samples if is_ready else to_pcm(to_mono(samples)))


class Stream:
    """Audio in chunks of any size. Get one from Recognizer.stream; it serves one thread."""

    def __init__(
        self, model: Model, lists: Sequence[NameList], config: Any, method: Method
    ) -> None:
        self.model, self.lists, self.method = model, lists, method
        self._method_memory: dict[str, Any] = {}
        self._arena = ffi.new("uint8_t[]", lib.gr_recognizer_size(model.handle, config))
        handle = ffi.new("gr_recognizer **")
        status = lib.gr_recognizer_init(handle, self._arena, len(self._arena), model.handle, config)
        check(status, "the search settings")
        self.handle = handle[0]
        self._taken = ffi.new("size_t *")
        self._results = ffi.new("gr_result[]", lib.GR_MAX_RESULTS)
        self._heard = ffi.new("char[]", _HEARD_BYTES)

    def memory(self, purpose: str, size: int) -> Any:
        """Memory for a method, which lasts as long as the stream or until more is asked for."""
        if len(self._method_memory.get(purpose, "")) < max(size, 1):
            self._method_memory[purpose] = ffi.new("uint8_t[]", max(size, 1))
        return self._method_memory[purpose]

    def configure(
        self,
        rate: int = RATE,
        endpointing: Endpointing | None = None,
        n: int = 10,
        group: str | None = None,
        group_penalty: int | None = None,
    ) -> None:
        """Starts afresh with these settings; Recognizer.stream explains them."""
        self.n, self._resampler = checked_count(n), None
        lib.gr_cancel(self.handle)
        self._use_lists(group, group_penalty)
        self.method.select(self)
        if rate not in CORE_RATES:
            import soxr

            self._resampler = soxr.ResampleStream(checked_rate(rate), RATE, 1)
        self._core_rate = RATE if self._resampler else int(rate)
        lib.gr_set_sample_rate(self.handle, self._core_rate)
        self._endpointing = ffi.NULL
        if endpointing is not None:
            seconds = endpointing.wait, endpointing.silence, endpointing.longest
            if not all(0 <= value < 4e6 for value in seconds):
                raise GraphemeError("endpointing times must be 0 to 4,000,000 seconds")
            self._endpointing = ffi.new("gr_endpointing *", [round(1000 * s) for s in seconds])
        self._rest: Pcm = np.empty(0, np.int16)
        self._samples_taken = 0
        self.restart()

    def _use_lists(self, group: str | None, penalty: int | None) -> None:
        lists = self.lists
        if group is not None and not lists:
            lists = [own for own in self.method.own_lists() if own.find_group(group) is not None]
        status = lib.gr_use_lists(self.handle, [names.handle[0] for names in lists], len(lists))
        if status == lib.GR_ERROR_ALPHABET and lists[0].source == str(TOWNS):
            raise GraphemeError("the default list is German; give this model names (--names)")
        check(status, ", ".join(names.source for names in lists))
        prefer_group(partial(lib.gr_prefer_group, self.handle), lists, group, penalty)

    def restart(self) -> None:
        """Begins the next utterance, with any audio that came after the last one's endpoint."""
        self._started_at = self._samples_taken / self._core_rate
        lib.gr_start(self.handle, self._endpointing)
        self._feed_rest()

    @property
    def done(self) -> bool:
        """Whether the utterance has ended."""
        return lib.gr_progress_of(self.handle).phase not in (lib.GR_WAITING, lib.GR_HEARING)

    @property
    def hearing(self) -> bool:
        """Whether speech has begun, and the utterance has not ended."""
        return bool(lib.gr_progress_of(self.handle).phase == lib.GR_HEARING)

    def feed(self, chunk: ArrayLike | bytes) -> None:
        """Takes an array, or bytes of mono 16-bit little-endian PCM."""
        if self.done:
            raise GraphemeError("the utterance has ended; call restart() for the next one")
        if self._resampler:
            self._rest = to_pcm(self._resampler.resample_chunk(to_mono(_samples_of(chunk))))
        else:
            self._rest = pcm_of(chunk)
        self._feed_rest()
        self._rest = self._rest.copy()  # the caller may reuse its buffer

    def _feed_rest(self) -> None:
        lib.gr_feed(
            self.handle, ffi.from_buffer("int16_t[]", self._rest), len(self._rest), self._taken
        )
        self._rest = self._rest[self._taken[0] :]
        self._samples_taken += self._taken[0]

    def report_dropped(self, seconds: float) -> None:
        """Says that this much audio was lost since the last chunk."""
        samples = min(max(round(seconds * self._core_rate), 0), 2**31)
        check(lib.gr_report_dropped(self.handle, samples), "dropped audio")
        self._samples_taken += samples

    def partial(self) -> Recognition:
        """The best names so far."""
        count = lib.gr_results(self.handle, self._results, self.n)
        found = (self._results[index] for index in range(count))
        lists = self.method.lists_of(self)
        results = [result_of(result, lists[result.list]) for result in found]
        start = end = None
        progress = lib.gr_progress_of(self.handle)
        if self._endpointing != ffi.NULL and progress.phase in _WITH_SPEECH:
            start = self._started_at + progress.speech_start_ms / 1000
            end = self._started_at + progress.speech_end_ms / 1000
        lib.gr_heard(self.handle, self._heard, _HEARD_BYTES)
        heard = ffi.string(self._heard).decode(errors="replace")
        verdict = verdict_of(lib.gr_decide(self.handle))
        return self.method.completed(self, Recognition(results, *verdict, start, end, heard))

    def finish(self) -> Recognition:
        """Ends the utterance, unless the endpointer already has."""
        if self._resampler and not self.done:
            self._rest = to_pcm(self._resampler.resample_chunk(np.empty(0, np.float32), last=True))
            self._resampler.clear()
            self._feed_rest()
        lib.gr_finish(self.handle)
        return self.partial()

    def utterances(self, chunks: Iterable[ArrayLike | bytes]) -> Iterator[Recognition]:
        """Feeds the chunks, and restarts after each endpoint."""
        for chunk in chunks:
            self.feed(chunk)
            while self.done:
                if (recognition := self.finish()).results or recognition.heard:
                    yield recognition
                self.restart()
        if (recognition := self.finish()).results or recognition.heard:
            yield recognition
