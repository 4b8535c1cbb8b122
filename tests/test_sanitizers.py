import os
import shutil
import subprocess

import numpy as np
import pytest

from firmware_sim.material import speak, towns
from pygrapheme import Name, NameList
from tests.conftest import ROOT

ROUNDS = int(os.environ.get("DAMAGE_ROUNDS", "600"))


@pytest.mark.skipif(not shutil.which("clang-19"), reason="needs clang-19 and its sanitizers")
def test_damaged_images_and_extreme_audio_do_no_harm(tmp_path):
    sources = [*ROOT.glob("csrc/**/*.c"), ROOT / "tests" / "c" / "damaged_images.c"]
    flags = ["-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    includes = [f"-I{ROOT}/csrc", f"-I{ROOT}/csrc/include"]
    subprocess.check_call(["clang-19", *flags, *includes, *sources, "-o", tmp_path / "run"])
    names = (
        Name(text, f"x{row}", row, "ab"[row % 2]) for row, text in enumerate(towns().texts[:150])
    )
    NameList(names).save(tmp_path / "list")
    extremes = np.random.default_rng(0).choice(np.int16([-32768, 32767]), 2000)
    np.concatenate([speak("Köln"), extremes, np.repeat(extremes[:100], 20)]).tofile(
        tmp_path / "pcm"
    )
    command = ["./run", ROOT / "models" / "de.model", "list", "pcm", str(ROUNDS)]
    refused, answered = map(int, subprocess.check_output(command, cwd=tmp_path).split())
    assert refused > ROUNDS / 10
    assert answered > ROUNDS / 10
