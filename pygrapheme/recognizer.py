"""The way in for most programs."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from pygrapheme.audio import RATE, Pcm, read_audio, whole_recording
from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike
from pygrapheme.lattice_image import LatticeLike
from pygrapheme.lexicon.name_list import TOWNS, NameList
from pygrapheme.lexicon.table import Name
from pygrapheme.methods import Method
from pygrapheme.methods.lattice import decode_lattice
from pygrapheme.model import Model, ModelLike, as_model
from pygrapheme.native import ffi, lib
from pygrapheme.results import Recognition
from pygrapheme.stream import Endpointing, Stream

Names = PathLike | NameList | Iterable[str | Name] | Iterable[NameList] | None


def as_lists(names: PathLike | NameList | Iterable[object], model: Model) -> list[NameList]:
    if isinstance(names, str | os.PathLike):
        return [NameList(names, model)]
    items = [names] if isinstance(names, NameList) else list(names)
    lists = [item for item in items if isinstance(item, NameList)]
    if not lists or len(lists) < len(items):
        return [NameList(items, model)]  # type: ignore[arg-type]  # it checks each item
    if len(lists) > lib.GR_MAX_LISTS:
        raise GraphemeError(f"a search takes {lib.GR_MAX_LISTS} lists at most")
    return lists


def one_utterance(audio: PathLike | ArrayLike, rate: int | None, longest_seconds: int) -> Pcm:
    if isinstance(audio, str | os.PathLike):
        return read_audio(audio, longest_seconds)
    if rate is None:
        raise GraphemeError("an array of samples needs its rate: recognize(samples, rate)")
    return np.ascontiguousarray(whole_recording(audio, rate, longest_seconds))


class Recognizer:
    """Finds spoken names in a list. Several threads may use one recogniser at once."""

    def __init__(
        self,
        names: Names = None,
        model: ModelLike = None,
        *,
        method: Method | None = None,
        max_tokens: int | None = None,
        beam: int | None = None,
        plain_kernels: bool = False,
    ) -> None:
        """`names` is names, a list file, or up to four NameLists. By default, German towns."""
        self.model = as_model(model)
        self.method = method or Method()
        names = TOWNS if names is None and self.method.needs_names else names
        self.lists = [] if names is None else as_lists(names, self.model)
        default = lib.gr_default_config()
        if max_tokens is None:
            max_tokens = self.method.max_tokens or default.max_tokens
        beam = default.beam if beam is None else beam
        if not (16 <= max_tokens <= lib.GR_MAX_TOKENS and 1 <= beam <= lib.GR_MAX_BEAM):
            raise GraphemeError(
                f"max_tokens must be 16 to {lib.GR_MAX_TOKENS}, and beam 1 to {lib.GR_MAX_BEAM}"
            )
        self._config = ffi.new("gr_config *", [max_tokens, beam, plain_kernels])
        self._idle = [self.stream()]

    def recognize(
        self,
        audio: PathLike | ArrayLike,
        rate: int | None = None,
        *,
        n: int = 10,
        group: str | None = None,
        group_penalty: int | None = None,
    ) -> Recognition:
        """Recognises one name in a file, or in an array with its `rate`.

        With `group`, only that group's names come back; with `group_penalty` too, the others do,
        but they cost that many nats more.
        """
        pcm = one_utterance(audio, rate, self.method.longest_seconds)
        try:
            stream = self._idle.pop()
        except IndexError:
            stream = self.stream()
        try:
            stream.configure(n=n, group=group, group_penalty=group_penalty)
            stream.feed(pcm)
            return stream.finish()
        finally:
            self._idle.append(stream)

    def stream(
        self,
        rate: int = RATE,
        endpointing: Endpointing | None = None,
        *,
        n: int = 10,
        group: str | None = None,
        group_penalty: int | None = None,
    ) -> Stream:
        """Begins an utterance that arrives in chunks. Without `endpointing` it is push-to-talk."""
        stream = Stream(self.model, self.lists, self._config, self.method)
        stream.configure(rate, endpointing, n, group, group_penalty)
        return stream

    def decode(
        self,
        lattice: LatticeLike,
        *,
        n: int = 10,
        group: str | None = None,
        group_penalty: int | None = None,
    ) -> Recognition:
        """Recognises from a saved `Recognition.lattice`, with no audio."""
        return decode_lattice(self.stream(n=n, group=group, group_penalty=group_penalty), lattice)

    def endpointing(self, **changes: float) -> Endpointing:
        """What suits the method: a speller pauses longer than a speaker."""
        own = self.method.endpointing
        times = own.wait_ms, own.silence_ms, own.longest_ms
        return replace(Endpointing(*(ms / 1000 for ms in times)), **changes)

    def listen(
        self, chunks: Iterable[ArrayLike | bytes], rate: int = RATE, *, n: int = 10
    ) -> Iterator[Recognition]:
        """Gives each utterance in a stream of any length, as soon as it has ended."""
        return self.stream(rate, self.endpointing(wait=0), n=n).utterances(chunks)
