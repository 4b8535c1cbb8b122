"""A short seeded run of each fuzz target."""

import re
import shutil

import pytest

from tests.fuzz import TARGETS, fuzz

RUNS = 1000


@pytest.mark.skipif(not shutil.which("clang-19"), reason="needs clang-19 and its sanitizers")
@pytest.mark.parametrize("name", TARGETS)
def test_hostile_input_does_no_harm(name):
    done = fuzz(name, "-seed=1", f"-runs={RUNS}")
    assert done.returncode == 0, done.stderr[-4000:]
    # Seeds that no longer open would leave nearly all of the core unvisited.
    assert int(re.findall(r"cov: (\d+)", done.stderr)[-1]) > 100
