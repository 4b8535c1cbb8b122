"""libFuzzer targets under ASan and UBSan: X.c is a target, and X.py gives its seeds."""

import os
import struct
import subprocess
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np

from firmware_sim.material import towns
from pygrapheme import Model, Name, NameList
from pygrapheme.image import MODEL_MAGIC, pack, sections_of

FOLDER = Path(__file__).parent
BUILD = FOLDER.parent.parent / "build" / "fuzz"
TARGETS = sorted(path.stem for path in FOLDER.glob("*.c") if path.with_suffix(".py").exists())


@cache
def tiny_model():
    """The German model with a random network of the smallest shape."""
    rng, sections = np.random.default_rng(0), sections_of(Model().image)
    width, taps, outputs = 64, 3, struct.unpack_from("<8H", sections["NETW"])[-1]

    def layer(rows, columns):
        weights = rng.integers(-127, 128, rows * columns, np.int8)
        return bytes(4 * rows) + np.full(rows, 2**24, "<i4").tobytes() + weights.tobytes()

    shape = struct.pack("<10H", width, 16, 1, width, width, width, taps, outputs, 1, 0)
    sizes = [(width, columns) for columns in (width, width, taps, width, width)]
    layers = [layer(*size) for size in [*sizes, (outputs, width), (1, width)]]
    network = (shape + bytes([30, 30])).ljust(64, b"\0") + b"".join(layers)
    return pack(MODEL_MAGIC, sections | {"NETW": network})


def fuzz(target, *options, keep_finds=False):
    """Runs libFuzzer with these options. An input that fails is left in build/fuzz/TARGET."""
    subprocess.check_call(["make", "-sC", FOLDER, f"../../build/fuzz/{target}/run"])
    work = BUILD / target
    inputs = work / ("finds" if keep_finds else "seeds")
    inputs.mkdir(exist_ok=True)
    for stale in [] if keep_finds else inputs.iterdir():
        stale.unlink()
    for number, seed in enumerate(import_module(f"{__name__}.{target}").seeds()):
        (inputs / f"seed-{number}").write_bytes(seed)
    names = enumerate(towns().texts[:150])
    NameList(Name(text, f"x{row}", row, "ab"[row % 2]) for row, text in names).save(work / "list")
    (work / "model").write_bytes(tiny_model())
    return subprocess.run(
        ["./run", inputs, "-timeout=20", "-detect_leaks=0", "-print_funcs=0", *options],
        cwd=work,
        env=os.environ | {"FUZZ_MODEL": "model", "FUZZ_LIST": "list"},
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    )
