"""The core's dialogue, with its prompts put into words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pygrapheme.audio import RATE, Pcm
from pygrapheme.dialog.directory import Directory, Row, Source, as_directory
from pygrapheme.dialog.joint import checked_mask_size
from pygrapheme.dialog.wording import COMMANDS, KINDS, Wording
from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike
from pygrapheme.lexicon.name_list import TOWNS
from pygrapheme.methods import Method
from pygrapheme.methods.spelling import Spelling
from pygrapheme.model import ModelLike, as_model
from pygrapheme.native import check, ffi, lib
from pygrapheme.recognizer import one_utterance
from pygrapheme.stream import CORE_RATES, Stream, pcm_of


@dataclass(frozen=True, slots=True)
class Prompt:
    kind: str
    """say, spell or confirm; or, at the end: done, cancelled or gave up."""
    text: str
    field: str | None
    """To say or to spell. In a confirmation, it may be said again."""
    rows: list[Row]
    """Those on offer, in order."""
    current: int
    """The one among them that is to be confirmed, or that was chosen."""
    misses: int
    """How often in a row the answer was missing or not understood."""

    @property
    def is_final(self) -> bool:
        return self.kind in KINDS[lib.GR_PROMPT_DONE :]

    @property
    def chosen(self) -> Row | None:
        return self.rows[self.current] if self.kind == "done" else None


class Dialog:
    """Finds one row of a directory by asking. It serves one thread."""

    def __init__(
        self,
        directory: Directory | Source = TOWNS,
        model: ModelLike = None,
        *,
        language: PathLike = "de",
        first_field: str | None = None,
        rate: int = RATE,
        push_to_talk: bool = False,
        mask_size: int = lib.GR_DEFAULT_MASK_SIZE,
    ) -> None:
        """`language` is the code or path of a dialogue file. `rate` is that of all chunks."""
        if rate not in CORE_RATES:
            raise GraphemeError("a dialogue's sample rate must be 8000, 16000 or 48000")
        self.model, self.wording, self._rate = as_model(model), Wording(language), rate
        self.directory = as_directory(directory, self.model)
        self.commands = self.wording.commands(self.model)
        self._stream = Stream(self.model, [], ffi.NULL, Method())
        recognizer = self._stream.handle
        lib.gr_set_sample_rate(recognizer, rate)
        config = ffi.new("gr_dialog_config *", lib.gr_default_dialog_config())
        config.push_to_talk, config.mask_size = push_to_talk, checked_mask_size(mask_size)
        if first_field is not None:
            config.first_field = self.directory.field_number(first_field)
        memory = self._stream.memory("dialog", lib.gr_dialog_size(recognizer, config))
        handle, images = ffi.new("gr_dialog **"), (self.directory.handle, self.commands.handle)
        status = lib.gr_dialog_init(handle, memory, len(memory), recognizer, *images, config)
        check(status, self.directory.source)
        self._handle, self._taken = handle[0], ffi.new("size_t *")
        self.start()

    def start(self) -> Prompt:
        """Begins afresh."""
        return self._after(lib.gr_dialog_start(self._handle))

    @property
    def prompt(self) -> Prompt:
        found = lib.gr_dialog_prompt(self._handle)
        rows = [self.directory.row_of(found.rows[index]) for index in range(found.count)]
        kind, field = KINDS[found.kind], self.directory.fields[found.field]
        text = self.wording.text(
            "item" if kind == "confirm" and len(rows) > 1 else kind,
            field=self.wording.label(field),
            number=found.current + 1,
            row=rows[found.current] if rows else "",
        )
        if found.kind >= lib.GR_PROMPT_DONE:
            return Prompt(kind, text, None, rows, found.current, found.misses)
        text = f"{self.wording.text('again')} {text}" if found.misses else text
        return Prompt(kind, text, field, rows, found.current, found.misses)

    def _check(self, status: int) -> None:
        if status == lib.GR_ERROR_ORDER and self.prompt.is_final:
            raise GraphemeError("the dialogue has ended; call start() for the next one")
        check(status, "the dialogue")

    def _after(self, status: int) -> Prompt:
        self._check(status)
        lib.gr_dialog_event(self._handle)
        self.interrupted = False
        """Whether the driver has begun to speak during the playback."""
        return self.prompt

    def _feed(self, pcm: Pcm) -> Prompt | None:
        samples = ffi.from_buffer("int16_t[]", np.ascontiguousarray(pcm))
        status = lib.gr_dialog_feed(self._handle, samples, len(pcm), self._taken)
        self._check(status)
        event = lib.gr_dialog_event(self._handle)
        self.interrupted |= event == lib.GR_EVENT_INTERRUPTED
        return self._after(status) if event == lib.GR_EVENT_PROMPT else None

    def feed(self, chunk: ArrayLike | bytes) -> list[Prompt]:
        """Takes audio as Stream.feed does, and returns the new prompts: mostly none."""
        pcm, prompts = pcm_of(chunk), []
        while prompt := self._feed(pcm):
            prompts.append(prompt)
            pcm = pcm[self._taken[0] :]
            if prompt.is_final:
                break
        return prompts

    def finish(self) -> Prompt:
        """Ends the answer: the button was released."""
        return self._after(lib.gr_dialog_finish(self._handle))

    def answer(self, audio: PathLike | ArrayLike, rate: int | None = None) -> Prompt:
        """Takes a file, or an array with its `rate`, as one answer. Returns the next prompt."""
        if self._rate != RATE:
            raise GraphemeError(f"whole answers need a dialogue whose rate is {RATE}")
        method = Spelling if self.prompt.kind == "spell" else Method
        return self._feed(one_utterance(audio, rate, method.longest_seconds)) or self.finish()

    def listen(self, chunks: Iterable[ArrayLike | bytes]) -> Iterator[Prompt]:
        """Gives each new prompt, until the dialogue or the audio ends."""
        for chunk in chunks:
            for prompt in self.feed(chunk):
                yield prompt
                if prompt.is_final:
                    return
        if self._stream.hearing:
            yield self.finish()

    def command(self, command: str) -> Prompt:
        """From a button: yes, no, spell, back, cancel, first, second or third."""
        if command not in COMMANDS:
            raise GraphemeError(f"{command!r} is not one of the commands {', '.join(COMMANDS)}")
        status = lib.gr_dialog_command(self._handle, COMMANDS.index(command))
        if status == lib.GR_ERROR_ARGUMENT:
            raise GraphemeError(f"the command {command!r} does not fit this prompt")
        return self._after(status)

    def playing(self, item: int | None = None) -> bool:
        """The program begins to speak the prompt, or reads on to a later one of its rows.

        Until `played`, only sound about as loud as the earlier answers is heard. Returns False if
        the driver is speaking; then nothing should be played.
        """
        item = lib.gr_dialog_prompt(self._handle).current if item is None else item
        status = lib.gr_dialog_playing(self._handle, item if 0 <= item < 255 else 255)
        if status == lib.GR_ERROR_ARGUMENT:
            raise GraphemeError(f"item {item} is past, or not on offer")
        if status != lib.GR_ERROR_ORDER or self.prompt.is_final:
            self._check(status)
        return bool(status == lib.GR_OK)

    def played(self) -> None:
        self._check(lib.gr_dialog_played(self._handle))

    def report_dropped(self, seconds: float) -> None:
        """Says that this much audio was lost since the last chunk."""
        lib.gr_report_dropped(self._stream.handle, min(max(round(seconds * self._rate), 0), 2**31))
