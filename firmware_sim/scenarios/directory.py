"""A whole dialogue about a directory of 131,000 invented people, checked against the desktop."""

import random
from collections.abc import Callable
from itertools import accumulate

import numpy as np

from firmware_sim import material
from firmware_sim.emulator import Run, event, run
from firmware_sim.figures import Figures, sizes, worst_100_ms, worst_ending
from pygrapheme.audio import RATE, Pcm
from pygrapheme.dialog import Dialog, Prompt
from pygrapheme.dialog.wording import KINDS
from pygrapheme.evaluation.conditions import Condition

ROWS = 131_000
_BLOCK = RATE // 100


def invented_people() -> dict[str, list[str]]:
    """As in a city's phone book, a few names are common and most are rare."""
    rng = random.Random(ROWS)
    last, first = zip(*(name.split(", ") for name in material.contacts(400_000)), strict=True)

    def drawn(names: list[str]) -> list[str]:
        weights = accumulate(1 / (rank + 10) for rank in range(len(names)))
        return rng.choices(names, cum_weights=list(weights), k=ROWS)

    pairs = zip(last[:80_000], first[1:], strict=False)
    return {
        "Nachname": drawn([*dict.fromkeys(a[:4] + b[1:3].lower() + a[-2:] for a, b in pairs)]),
        "Vorname": drawn([*dict.fromkeys(first)]),
        "Straße": rng.choices(material.streets(2049), k=ROWS),
    }


def _lines(dialog: Dialog, prompt: Prompt) -> list[list[str]]:
    field = dialog.directory.field_number(prompt.field) if prompt.field else 0
    lines: list[list[object]] = [["prompt", KINDS.index(prompt.kind), field, prompt.current]]
    for row in prompt.rows:
        lines.append(["row", row.id, row.cost, round(row.probability * 2**15)])
        lines += [["cell", cell] for cell in row.cells.values()]
    return [[*map(str, line)] for line in lines]


def run_dialogue(target: str, dialog: Dialog, reply: Callable[[Prompt], str]) -> Run:
    """Holds it on the desktop, replays it to the firmware, and fails if any prompt differs.

    Confirmations are answered during the playback.
    """
    events = [event("W", bytes(dialog.commands.image)), event("T", bytes(dialog.directory.image))]
    events.append(event("B"))
    prompts = [dialog.start()]
    while not (prompt := prompts[-1]).is_final:
        if prompt.kind == "confirm":
            dialog.playing()
            events.append(event("Y", prompt.current))
        speech: Pcm = np.pad(material.speak(reply(prompt)), (0, 8 * RATE))
        pcm = Condition(material.road_noise(), 20).apply(speech, len(prompts))
        for block in pcm[: len(pcm) // _BLOCK * _BLOCK].reshape(-1, _BLOCK):
            events.append(event("V", block.tobytes()))
            if new := dialog.feed(block):
                prompts += new
                break
        else:
            raise RuntimeError(f"the answer to {prompt.text!r} was not heard")
    result = run(target, b"".join(events), "directory")
    shown = [[line for line in u.lines if line != ["interrupted"]] for u in result.utterances]
    if shown != [_lines(dialog, prompt) for prompt in prompts]:
        raise RuntimeError(f"{target} differs from the desktop: {shown}")
    return result


def measure() -> dict[str, Figures]:
    """The caller wants someone with the commonest last name, which is most work, and spells it."""
    people = invented_people()
    names, counts = np.unique(people["Nachname"], return_counts=True)
    wanted = people["Nachname"].index(names[counts.argmax()])
    dialog, asks_to_spell = Dialog(people), iter([True])

    def reply(prompt: Prompt) -> str:
        if prompt.kind == "confirm":
            return "ja" if prompt.rows[prompt.current].row == wanted else "nein"
        text = people[prompt.field or ""][wanted]
        if prompt.kind == "spell":
            return ", ".join(filter(str.isalpha, text.upper()))
        return "buchstabieren" if next(asks_to_spell, False) else text

    result = run_dialogue("cortex-m4", dialog, reply)
    if not dialog.prompt.chosen or dialog.prompt.chosen.row != wanted:
        raise RuntimeError(f"the dialogue ended with {dialog.prompt.text!r}")
    answers = result.utterances[1:]
    figures = {
        "directory_bytes": len(dialog.directory.image),
        "answers": len(answers),
        "worst_100_ms": worst_100_ms(answers),
        "prompt_after_endpoint": worst_ending(answers),
    }
    return {"directory": sizes("cortex-m4", result, "directory") | figures}
