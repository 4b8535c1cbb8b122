"""What an integrator does with the C library."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from firmware_sim.material import speak
from tests.conftest import ROOT

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["cmake", "c++", "nm"])), reason="needs cmake, c++ and nm"
)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    tool = f"-DPYGRAPHEME={Path(sys.executable).with_name('pygrapheme')}"
    subprocess.check_call(["cmake", "-S", ROOT / "examples", "-B", folder, tool])
    subprocess.check_call(["cmake", "--build", folder, "-j2"])
    return folder


def test_the_example(build):
    out = subprocess.check_output([build / "recognize"], input=speak("Nürnberg").tobytes())
    assert out.decode().startswith("Nürnberg (")


@pytest.mark.skipif(sys.platform != "linux", reason="the example drops unused code on Linux only")
def test_features_that_are_not_called_are_not_linked(build):
    symbols = subprocess.check_output(["nm", build / "recognize"], text=True)
    assert "gr_viterbi_step" in symbols
    for unused in ("gr_builder_step", "gr_spoken_forms", "gr_resample_48k", "gr_display_encode"):
        assert unused not in symbols


def test_the_header_works_from_cpp(build):
    source = '#include "grapheme.h"\nint main() { return gr_default_config().max_tokens == 0; }'
    (build / "a.cpp").write_text(source)
    flags = ["-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{ROOT}/csrc/include"]
    library = build / "grapheme" / "libgrapheme.a"
    subprocess.check_call(["c++", *flags, build / "a.cpp", library, "-o", build / "a"])
    subprocess.check_call([build / "a"])
