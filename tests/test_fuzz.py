"""A short seeded run of each fuzz target."""

import os
import re
import shutil

import pytest

from tests.fuzz import TARGETS, fuzz

RUNS = 1000

pytestmark = pytest.mark.skipif(not shutil.which("clang-19"), reason="needs clang-19")


@pytest.mark.parametrize("name", TARGETS)
def test_hostile_input_does_no_harm(name):
    done = fuzz(name, "-seed=1", f"-runs={RUNS}")
    assert done.returncode == 0, done.stderr[-4000:]
    # Seeds that no longer open would leave nearly all of the core unvisited.
    assert int(re.findall(r"cov: (\d+)", done.stderr)[-1]) > 100


def test_one_utterance_of_an_hour_overflows_nothing(monkeypatch):
    """The seeds say it to each method that needs no more than a list."""
    monkeypatch.setenv("FUZZ_HOURS", os.environ.get("FUZZ_HOURS", "1"))
    done = fuzz("calls", "-runs=0", "-timeout=1200")
    assert done.returncode == 0, done.stderr[-4000:]
