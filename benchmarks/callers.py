"""Simulated people who answer a dialogue. All that they say is recognised from audio."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from benchmarks.spliced import Voice, splice
from firmware_sim import material
from pygrapheme.audio import RATE, Pcm, speech_power, to_pcm
from pygrapheme.dialog import Dialog, Prompt, Row
from pygrapheme.evaluation.conditions import Condition

NUMBERS = ("eins", "zwei", "drei")
_LEVEL_DB, _LEVEL_SPREAD_DB = -26, 3
_BLOCK = RATE // 50
_STOPPING_BLOCKS = 5  # from the event until the playback is silent
_MOST_ANSWERS = 30


def at_level(pcm: Pcm, decibels: float) -> Pcm:
    samples = pcm / 32768
    return to_pcm(samples * np.sqrt(10 ** (decibels / 10) / speech_power(samples)))


@dataclass(frozen=True)
class Outcome:
    is_right: bool
    is_wrong: bool
    """If neither, the dialogue ended with no entry."""
    questions: int
    """How often the caller said or spelled a field."""
    answers: int


@dataclass(frozen=True)
class Caller:
    """Says "ja" to the right entry and "nein" to others, or picks it by number half of the time."""

    cells: Mapping[str, str]
    wants: Callable[[Row], bool]
    say: Callable[[str], Pcm]
    letters: Voice
    noise: Pcm | None
    snr: float
    rng: np.random.Generator

    def _level(self) -> float:
        return _LEVEL_DB + self.rng.uniform(-_LEVEL_SPREAD_DB, _LEVEL_SPREAD_DB)

    def heard(self, pcm: Pcm) -> Pcm:
        """Each time at another level, and in another stretch of the noise."""
        condition = Condition(self.noise, self.snr, endpointer=True)
        return condition.apply(at_level(pcm, self._level()), int(self.rng.integers(2**31)))

    def reply(self, prompt: Prompt) -> Pcm:
        if prompt.kind == "confirm":
            right = [n for n, row in enumerate(prompt.rows) if self.wants(row)]
            if prompt.current in right:
                return self.say("ja")
            is_picked = right and right[0] > prompt.current and self.rng.random() < 0.5
            return self.say(NUMBERS[right[0]] if is_picked else "nein")
        text = self.cells[prompt.field or ""]
        return splice(text, self.letters, self.rng) if prompt.kind == "spell" else self.say(text)

    def call(self, dialog: Dialog) -> Outcome:
        prompt, questions, answers = dialog.start(), 0, 0
        while not prompt.is_final and answers < _MOST_ANSWERS:
            questions, answers = questions + (prompt.kind != "confirm"), answers + 1
            prompt = dialog.answer(self.heard(self.reply(prompt)), RATE)
        is_right = bool(prompt.chosen and self.wants(prompt.chosen))
        return Outcome(is_right, bool(prompt.chosen) and not is_right, questions, answers)

    def interrupt(self, dialog: Dialog, item: int, word: str, echo_db: float) -> Prompt | None:
        """The rows on offer are read out without a pause, and are left in the signal at `echo_db`.

        The caller says `word` from 0.2 s before the end of `item` to 0.3 s after it. Returns None
        if something else stops the playback before that.
        """
        rows = enumerate(dialog.prompt.rows, 1)
        texts = [dialog.wording.text("item", number=number, row=row) for number, row in rows]
        parts = [at_level(material.speak(text), _LEVEL_DB + echo_db) for text in texts]
        starts = np.cumsum([0, *map(len, parts)])
        spoken = at_level(self.say(word), self._level())
        onset = int(np.argmax(np.abs(spoken) > np.abs(spoken).max() / 10))
        at = max(starts[item + 1] + round(RATE * self.rng.uniform(-0.2, 0.3)) - onset, 0)
        signal = Condition(self.noise, self.snr).apply(np.pad(spoken, (at, starts[-1] + RATE)), at)
        signal = signal[RATE // 2 :] if self.noise is not None else signal
        echo = np.pad(np.concatenate(parts), (0, len(signal) - starts[-1]))
        for start in range(0, len(signal), _BLOCK):
            if dialog.interrupted:
                if start < at:
                    return None
                echo[start + _STOPPING_BLOCKS * _BLOCK :] = 0
            elif start < starts[-1]:
                reading = int(np.searchsorted(starts, start, "right")) - 1
                if start - starts[reading] < _BLOCK:
                    dialog.playing(reading)
            else:
                dialog.played()
            block = slice(start, start + _BLOCK)
            if prompts := dialog.feed(to_pcm((signal[block] + 1.0 * echo[block]) / 32768)):
                return prompts[0]
        return dialog.finish()
