import numpy as np
import pytest

from firmware_sim.material import road_noise, speak
from pygrapheme import Recognition, Recognizer, Result
from pygrapheme.evaluation.accuracy import Trial
from pygrapheme.evaluation.rejection import Rejection
from pygrapheme.manifest import Record

TIMES = np.arange(24_000) / 16_000
NO_SPEECH = {
    "digital zero": np.zeros(24_000),
    "faint hiss": np.random.default_rng(0).normal(0, 1e-4, 24_000),
    "white noise": np.random.default_rng(0).normal(0, 0.2, 24_000),
    "road": road_noise()[:48_000],
    "clicks": (np.arange(24_000) % 4000 == 0) * 0.9,
    "square wave": np.sign(np.sin(2 * np.pi * 120 * TIMES)),
    **{
        f"beep at {hz}": np.sin(2 * np.pi * hz * TIMES) * (TIMES % 1 > 0.6) / 2
        for hz in (200, 440, 2000)
    },
}


@pytest.mark.parametrize("sound", NO_SPEECH)
def test_what_is_not_speech_is_never_accepted(towns, sound):
    for recognizer in (towns, Recognizer(["Au", "Ulm", "Eva", "ja", "nein"])):
        found = recognizer.recognize(NO_SPEECH[sound], 16_000)
        assert found.results and not found.accepted


@pytest.mark.parametrize(
    ("said", "accepted", "advice"),
    [
        ("Wolfenbüttel", True, "accept"),
        ("Neustadt", True, "show list"),
        ("Waschmaschinenreparatur", False, "ask again"),
    ],
)
def test_advice(towns, said, accepted, advice):
    found = towns.recognize(speak(said), 16_000)
    assert (found.accepted, found.advice) == (accepted, advice)


def test_the_only_name_on_a_list_is_not_taken_for_granted():
    found = Recognizer(["Kassel"]).recognize(speak("Hannover"), 16_000)
    assert found.results[0].probability == 1
    assert found.confidence < 0.1


def test_the_measures():
    def trial(said, confidence):
        found = Recognition([Result("a", 0, 1)], confidence, confidence >= 0.5)
        return Trial(Record(None, said, ""), found)

    trials = [trial("a", c) for c in (0.95, 0.95, 0.95, 0.35)] + [
        trial("b", c) for c in (0.05, 0.05, 0.05, 0.65)
    ]
    assert Rejection.of(trials, {"b"}) == Rejection(25, 20, 75, 25)
