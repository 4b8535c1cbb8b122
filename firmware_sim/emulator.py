"""Runs the head unit under QEMU: events in, display lines out."""

import fcntl
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from pygrapheme.audio import RATE, Pcm
from pygrapheme.results import Result

BUILD = Path(__file__).parent.parent / "build" / "firmware"

_SYSTEM = "-nographic -nic none -monitor none -serial none -semihosting-config enable=on"
_COUNTING = "-icount shift=7,align=off,sleep=off"
COMMANDS = {
    "cortex-m4": f"qemu-system-arm -M mps2-an386 {_SYSTEM} {_COUNTING} -kernel",
    "cortex-m55": f"qemu-system-arm -M mps3-an547 {_SYSTEM} {_COUNTING} -kernel",
    "aarch64": "qemu-aarch64",
    "hexagon": "qemu-hexagon",
    "rv32im": f"qemu-system-riscv32 -M virt -bios none {_SYSTEM} -kernel",
}
STAGES = ("total", "front end", "network", "units", "search")
_CALIBRATION_INSTRUCTIONS = 2_000_000


def event(kind: str, content: int | bytes = 0) -> bytes:
    """head_unit.h and the programs list the kinds."""
    if isinstance(content, int):
        return struct.pack("<II", ord(kind), content)
    return event(kind, len(content)) + content


def audio(pcm: Pcm, rate: int = RATE) -> bytes:
    size = rate // 100
    return b"".join(event("A", pcm[at : at + size].tobytes()) for at in range(0, len(pcm), size))


def spoken(pcm: Pcm, push_to_talk: bool = False, rate: int = RATE) -> bytes:
    return event("P" if push_to_talk else "L") + audio(pcm, rate) + event("R")


def phonebook(names: list[str]) -> bytes:
    """Pairs a phone, and leaves the head unit time to build its list."""
    encoded = [name.encode() for name in names]
    words = np.concatenate([[len(names)], np.cumsum([0, *map(len, encoded)])]).astype("<u4")
    return event("B", words.tobytes() + b"".join(encoded)) + event("I") * (100 + 2 * len(names))


@dataclass
class Utterance:
    names: list[tuple[int, int, int, int, str]] = field(default_factory=list)
    """List, id, cost, probability in Q15, name."""
    blocks: list[list[float]] = field(default_factory=list)
    """Instructions by stage for each block; the last is from the end to the names."""
    confidence_q15: int = 0
    lines: list[list[str]] = field(default_factory=list)
    """The fields of a program's own lines, the kind first."""


def as_shown(results: list[Result]) -> list[tuple[object, ...]]:
    """The desktop's results, to compare with an Utterance's names."""
    return [(r.list_index, r.id, r.cost, round(r.probability * 2**15), r.name) for r in results]


@dataclass
class Run:
    utterances: list[Utterance] = field(default_factory=list)
    build_steps: list[float] = field(default_factory=list)
    phonebook_bytes: int = 0
    stack_bytes: int = 0
    lines: list[list[str]] = field(default_factory=list)
    """A program's own lines after the last utterance."""


@cache
def firmware(target: str, program: str) -> Path:
    """Builds it, if it is out of date."""
    goal = f"../build/firmware/{target}/{program}.elf"
    BUILD.mkdir(parents=True, exist_ok=True)
    with (BUILD / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        make = ["make", "-s", "-C", str(Path(__file__).parent), f"PYTHON={sys.executable}", goal]
        subprocess.run(make, check=True, stdout=subprocess.DEVNULL)
    return BUILD / target / f"{program}.elf"


def run(target: str, events: bytes, program: str = "names") -> Run:
    with tempfile.TemporaryDirectory() as folder:
        bus, display = Path(folder, "bus"), Path(folder, "display")
        bus.write_bytes(events)
        command = [*COMMANDS[target].split(), str(firmware(target, program))]
        with bus.open("rb") as stdin, display.open("wb") as stdout:
            qemu = subprocess.run(
                command,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
                cwd=folder,
                timeout=3000,
            )
        lines = display.read_text("utf-8").splitlines()
    if qemu.returncode:
        raise RuntimeError(f"{target}: status {qemu.returncode}, {lines[-1:]}, {qemu.stderr!r}")
    result, current, tick = Run(), Utterance(), 0.0
    for kind, *fields in (line.split("\t") for line in lines):
        if kind == "calibration":
            tick = _CALIBRATION_INSTRUCTIONS / int(fields[0])
        elif kind in ("block", "endpoint", "release"):
            current.blocks.append([tick * int(ticks) for ticks in fields])
        elif kind == "name":
            index, id, cost, probability = map(int, fields[:4])
            current.names.append((index, id, cost, probability, fields[4]))
        elif kind == "done":
            current.confidence_q15 = int(fields[0])
            result.utterances.append(current)
            current = Utterance()
        elif kind == "build":
            result.build_steps.append(tick * int(fields[0]))
        elif kind == "phonebook":
            result.phonebook_bytes = int(fields[0])
        elif kind == "stack":
            result.stack_bytes = int(fields[0])
        else:
            current.lines.append([kind, *fields])
    result.lines = current.lines
    return result
