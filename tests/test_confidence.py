import numpy as np
import pytest

from firmware_sim.material import road_noise, speak
from pygrapheme import (
    Anywhere,
    Lattice,
    Letters,
    Model,
    NameList,
    Phrases,
    Recognition,
    Recognizer,
    Result,
    Spelling,
    Typewriter,
)
from pygrapheme.evaluation.accuracy import Trial
from pygrapheme.evaluation.rejection import Rejection, half_of, lists_without
from pygrapheme.image import MODEL_MAGIC, pack, sections_of
from pygrapheme.manifest import Record
from pygrapheme.training.classifier import Classifier
from pygrapheme.training.confidence import Examples, is_classifier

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


@pytest.mark.parametrize("method", [Typewriter, Lattice, Anywhere, Phrases, Spelling, Letters])
def test_nor_by_any_other_method(method):
    recognizer = Recognizer(["Au", "Ulm", "Eva", "Kassel"], method=method())
    accepted = [
        name for name, pcm in NO_SPEECH.items() if recognizer.recognize(pcm, 16_000).accepted
    ]
    assert accepted == []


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


@pytest.mark.parametrize("method", [None, Typewriter, Lattice])
def test_talk_is_not_accepted(method):
    sentences = [
        "es war einmal ein alter König der hatte drei Töchter und lebte mit ihnen hinter dem Wald",
        "morgen früh müssen wir noch einkaufen und danach die Kinder von der Schule abholen",
        "the weather will stay cold and windy until the end of the week with rain in the north",
    ]
    recognizer = Recognizer(NameList(), method=method and method())
    assert max(recognizer.recognize(speak(text), 16_000).confidence for text in sentences) < 0.1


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


@pytest.mark.parametrize("size", [1, 4, 20, 300])
def test_each_text_is_said_once_to_a_list_of_the_right_size(size):
    texts = [f"t{number}" for number in range(41)]
    unlisted = half_of(texts)
    lists = list(lists_without(unlisted, texts, texts + [f"n{n}" for n in range(400)], size))
    assert sorted(text for _, said in lists for text in said) == sorted(texts)
    for listed, said in lists:
        assert len(set(listed)) == size and said & set(listed) == said - unlisted


@pytest.mark.parametrize("centres", [0, 8])
def test_the_core_classifies_as_the_trainer_does(model, towns, centres):
    rng, examples = np.random.default_rng(0), Examples()
    stream = towns.stream()
    stream.feed(speak("Kasselau"))
    stream.finish()
    examples.add(stream, True, 0)
    own = np.array(examples.features, float)
    features = own + rng.normal(30, 100, (400, own.shape[1]))
    right = (features - own)[:, :3].sum(axis=1) + rng.normal(0, 150, 400) > 50
    classifier = Classifier.fit(features, right, centres)
    image = pack(MODEL_MAGIC, sections_of(model.image) | {examples.tag: classifier.section()})
    found = Recognizer(model=Model(image)).recognize(speak("Kasselau"), 16_000)
    assert found.confidence == pytest.approx(classifier.probabilities(own)[0], abs=0.01)


def test_all_classifiers_fit_8_kib(model):
    sizes = [len(data) for tag, data in sections_of(model.image).items() if is_classifier(tag)]
    assert 0 < sum(sizes) <= 8192
