import re

import numpy as np
import pytest

from firmware_sim.material import speak
from pygrapheme import GraphemeError, Recognizer
from pygrapheme.explanation import explain
from pygrapheme.frames import align, record, replay
from pygrapheme.lexicon.alphabet import Speller
from tests.conftest import cli


def test_recorded_frames_give_the_same_results_and_the_search_s_own_path(model):
    recognizer, pcm = Recognizer(["Bad Tölz", "Kassel"]), speak("Bad Tölz")
    stream = recognizer.stream()
    frames = record(stream, pcm)
    replay(stream, frames)
    found = stream.partial()
    assert found == recognizer.recognize(pcm, 16_000)
    path = align(stream, frames, Speller(model.image).forms("Bad Tölz")[0])
    assert path.costs[-1] == found.results[0].cost
    assert (np.diff(np.delete(path.starts, 3)) > 0).all()
    assert align(stream, frames[:3], path.labels) is None


@pytest.mark.parametrize(
    ("expected", "verdict"),
    [
        ("kassel", r"^Kassel is number 1\.$"),
        ("Kastel", r"is number \d+\. It fits .* worse .* at '[a-z]*t"),
        ("Kasselbrunnenbach", "is not on the list"),
        ("Wolfenbüttel", r"was out of the beam by 0\.\d\d s"),
        ("Kassel" * 9, "more graphemes than fit"),
    ],
)
def test_where_the_expected_name_lost(towns, expected, verdict):
    recognizer = Recognizer(["Kassel", "Kastel"]) if expected == "Kastel" else towns
    assert re.search(verdict, explain(recognizer, speak("Kassel"), expected=expected).verdict)


def test_an_unspeakable_expectation_is_refused(towns):
    with pytest.raises(GraphemeError, match="nothing speakable"):
        explain(towns, speak("Kassel"), expected="?")


def test_names_stay_text_in_the_picture(wav, tmp_path):
    (tmp_path / "names.txt").write_text("Kassel $\\frac{$ <b>\x1b\nUlm\n")
    picture = tmp_path / "why.svg"
    status, out, _ = cli("explain", wav("Kassel"), "--names", tmp_path / "names.txt", "-o", picture)
    assert status == 0 and "Heard: k" in out and "\x1b" not in out
    assert "Kassel $\\frac{$ &lt;b&gt;" in picture.read_text("utf-8")
