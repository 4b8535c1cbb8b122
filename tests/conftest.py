import os
import shutil
import subprocess
import sys
from pathlib import Path

import hypothesis
import pytest
import soundfile

from firmware_sim.emulator import COMMANDS
from firmware_sim.material import speak
from pygrapheme import Model, Recognizer

ROOT = Path(__file__).parent.parent

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("quick")


@pytest.fixture(scope="session")
def model():
    return Model()


@pytest.fixture(scope="session")
def towns():
    return Recognizer()


@pytest.fixture(scope="session")
def corpus():
    folder = Path(os.environ.get("CORPUS", ROOT.parent / "shared" / "corpus"))
    if not folder.is_dir():
        pytest.skip("the speech corpus is not there; set CORPUS to its folder")
    return folder


@pytest.fixture
def wav(tmp_path):
    def write(text):
        path = tmp_path / f"{text}.wav"
        soundfile.write(path, speak(text), 16_000)
        return path

    return write


def cli(*arguments, stdin=b""):
    """The exit status, stdout and stderr."""
    command = [sys.executable, "-m", "pygrapheme", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def names_of(recognition):
    return [result.name for result in recognition.results]


@pytest.fixture(scope="session", params=COMMANDS)
def target(request):
    """Each processor that the firmware is built for."""
    if not shutil.which("make") or subprocess.call(["make", "-sC", ROOT / "firmware_sim", "tools"]):
        pytest.skip("the cross tools are missing; `make firmware` names them")
    return request.param
