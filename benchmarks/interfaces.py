"""CPU time of each command and public call, on generated input of two sizes.

An argument keeps only the rows that contain it.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

import pygrapheme as pg
from firmware_sim import material
from pygrapheme import lm
from pygrapheme.audio import RATE

NAMES = (1000, 10_000, 100_000)
_PHRASES_A_NAME = 1 / 500
_CLIPS_A_NAME = 1 / 500

COMMANDS = [
    "--help",
    "compile names.tsv -o out.lex",
    "compile names.lex --show",
    "compile phrases.jsgf -o out.grammar",
    "ngram names.lex -o out.ngram",
    "recognize a.wav --names names.tsv",
    "recognize a.wav --names names.lex",
    "recognize CLIPS --names names.lex",
    "recognize a.wav --names names.lex --method typewriter",
    "recognize a.wav --names names.lex --method lattice",
    "recognize a.wav --names names.lex --method two-pass",
    "recognize a.wav --names names.lex --anywhere",
    "recognize a.wav --grammar de-car --slot street=names.lex",
    "recognize a.wav --words words.arpa",
    "listen long.wav --names names.lex",
    "spell a.wav --names names.lex",
    "spell a.wav",
    "match Hauptstrase --names names.lex",
    "check-reading a.wav --text Kassel",
    "dialog a.wav --names names.tsv --save out.dir",
    "dialog a.wav --names names.lex",
    "explain a.wav --names names.lex --expect Ulm",
    "explain a.wav --names names.lex -o out.png",
    "evaluate clips.tsv --names names.lex",
    "evaluate clips.tsv --names names.lex --rejection",
]


def _write_input(folder: Path, count: int) -> list[str]:
    """Clips, minutes of audio and phrases grow with the names. Returns the clips' paths."""
    towns, pcm = material.towns().texts, np.pad(material.speak("Kassel"), RATE // 2)
    names = ["Kassel", *material.streets(count - 1)]
    rows = (
        f"{name}\t{row % 997}\t{towns[row % (count // 100)]}\n" for row, name in enumerate(names)
    )
    (folder / "names.tsv").write_text("name\tweight\tgroup\n" + "".join(rows), "utf-8")
    pg.NameList(folder / "names.tsv").save(folder / "names.lex")
    words = [town for town in towns if town.isalpha()][: 2 * round(count * _PHRASES_A_NAME)]
    phrases = (f"{a} [bitte] {b} <town>" for a, b in zip(words[::2], words[1::2], strict=True))
    (folder / "phrases.jsgf").write_text(f"public <go> = {' | '.join(phrases)};", "utf-8")
    (folder / "words.arpa").write_text(lm.from_words(names[: count // 100]).arpa(), "utf-8")
    clips = ["a.wav"] * round(count * _CLIPS_A_NAME)
    soundfile.write(folder / "a.wav", pcm, RATE)
    soundfile.write(folder / "long.wav", np.tile(pcm, len(clips)), RATE)
    pairs = "a.wav\tKassel\na.wav\tUlm\n" * (len(clips) // 2)
    (folder / "clips.tsv").write_text("path\ttext\n" + pairs)
    return clips


def _command_seconds(command: str, folder: Path, clips: list[str]) -> float:
    arguments = command.replace("CLIPS", " ".join(clips)).split()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [sys.executable, "-m", "pygrapheme", *arguments], cwd=folder, capture_output=True
    )
    if done.returncode not in (0, 3):  # a dialogue of one answer chooses nothing
        raise RuntimeError(f"{command}: {done.stderr.decode()}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _calls(folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each is timed after a first call, which pays for imports."""
    names, pcm = pg.NameList(folder / "names.lex"), material.speak("Kassel")
    yield "NameList(image)", lambda: pg.NameList(folder / "names.lex")
    methods = (
        pg.Typewriter,
        pg.Lattice,
        pg.Phrases,
        pg.Anywhere,
        pg.TwoPass,
        pg.Spelling,
        pg.Letters,
    )
    for method in (None, *methods):
        title = f"{method.__name__}()" if method else "None"
        make = partial(lambda kind: pg.Recognizer(names, method=kind and kind()), method)
        yield f"Recognizer(method={title})", make
        yield f"  recognize, {title}", partial(make().recognize, pcm, RATE)
    lattice = pg.Recognizer(names, method=pg.Lattice()).recognize(pcm, RATE).lattice or b""
    yield "Recognizer.decode", partial(pg.Recognizer(names).decode, lattice)
    yield "Mapper.match", partial(pg.Mapper(names).match, "Am Hauptstrase")
    directory = pg.Directory(folder / "names.tsv")
    yield "Dialog(directory).answer", lambda: pg.Dialog(directory).answer(pcm, RATE)
    yield "JointDecision(directory).add", lambda: pg.JointDecision(directory).add("name", pcm, RATE)


def _call_seconds(call: Callable[[], object]) -> float:
    call()
    started = time.process_time()
    call()
    return time.process_time() - started


def main() -> None:
    wanted, rows = "".join(sys.argv[1:2]), dict[str, list[float]]()
    for count in NAMES:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            clips = _write_input(folder, count)
            timers = {line: partial(_command_seconds, line, folder, clips) for line in COMMANDS}
            timers |= {title: partial(_call_seconds, call) for title, call in _calls(folder)}
            for title in (title for title in timers if wanted in title):
                rows.setdefault(title, []).append(timers[title]())
    print(f"{'CPU time in ms, by names; one clip for 500 names':58}", *(f"{n:8,}" for n in NAMES))
    for title, seconds in rows.items():
        print(f"{title:58}", *(f"{1000 * value:8.1f}" for value in seconds))


if __name__ == "__main__":
    main()
