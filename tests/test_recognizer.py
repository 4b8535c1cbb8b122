from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

import pygrapheme
from firmware_sim.material import speak
from pygrapheme import GraphemeError, NameList, Recognizer
from pygrapheme.evaluation.accuracy import Accuracy, run_trials
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.manifest import read_manifest
from tests.conftest import names_of


@pytest.mark.parametrize(
    "town", ["München", "Nürnberg", "Bad Tölz", "Frankfurt am Main", "Kölleda"]
)
def test_a_town_is_found_among_all(towns, town):
    assert names_of(towns.recognize(speak(town), 16_000))[0] == town


@settings(max_examples=25)
@given(st.lists(st.integers(0, 40_000), max_size=40), st.sampled_from([8000, 16_000, 48_000]))
def test_chunk_sizes_change_nothing(towns, cuts, rate):
    pcm = soxr.resample(speak("Osnabrück"), 16_000, rate)
    whole, pieces = towns.stream(rate), towns.stream(rate)
    whole.feed(pcm)
    for chunk in np.split(pcm, sorted(cuts)):
        pieces.feed(chunk)
        pieces.partial()
    assert pieces.finish() == whole.finish()
    assert names_of(whole.finish())[0] == "Osnabrück"


def test_earlier_utterances_and_other_threads_change_nothing(towns):
    clips = [speak(town) for town in ("Ulm", "Wolfenbüttel", "Bonn")] * 10
    expected = [Recognizer().recognize(pcm, 16_000) for pcm in clips[:3]] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda pcm: towns.recognize(pcm, 16_000), clips)) == expected


@pytest.mark.parametrize(
    ("name", "rate", "channels", "subtype"),
    [
        ("a.wav", 8000, 1, "PCM_16"),
        ("a.wav", 44_100, 2, "PCM_24"),
        ("a.wav", 96_000, 6, "FLOAT"),
        ("a.flac", 22_050, 1, "PCM_16"),
        ("a.ogg", 48_000, 2, "VORBIS"),
        ("a.ogg", 48_000, 1, "OPUS"),
        ("a.mp3", 44_100, 2, "MPEG_LAYER_III"),
    ],
)
def test_files_of_any_kind(towns, tmp_path, name, rate, channels, subtype):
    samples = soxr.resample(speak("Regensburg") / 32768, 16_000, rate)
    soundfile.write(
        tmp_path / name, np.pad(samples[:, None], [(0, 0), (channels - 1, 0)]), rate, subtype
    )
    assert names_of(towns.recognize(tmp_path / name))[0] == "Regensburg"


def test_arrays_of_any_type_are_scaled(towns):
    pcm = speak("Regensburg")
    expected = towns.recognize(pcm, 16_000)
    for array in (
        pcm / 32768,
        (pcm / 32768).astype(np.float32),
        pcm.astype(np.int32) << 16,
        (pcm.astype(np.int32) + 32768).astype(np.uint16),
        pcm.astype(">i2"),
        np.repeat(pcm, 2)[::2],
        np.stack([pcm, pcm]),
        np.stack([pcm, pcm], axis=1),
    ):
        assert towns.recognize(array, 16_000) == expected
    assert names_of(towns.recognize(pcm.astype(float), 16_000))[0] == "Regensburg"


@pytest.mark.parametrize(
    ("audio", "rate", "message"),
    [
        (np.zeros(100), None, "needs its rate"),
        (np.zeros(100), 16, "sample rate"),
        (np.zeros(0), 16_000, "no samples"),
        (np.full(100, np.nan), 16_000, "not finite"),
        (np.zeros((2, 2, 2)), 16_000, "one axis"),
        (np.zeros(31 * 8000), 8000, "longer than 30 s"),
    ],
)
def test_bad_arrays_are_errors(towns, audio, rate, message):
    with pytest.raises(GraphemeError, match=message):
        towns.recognize(audio, rate)


def test_a_stream_refuses_floats_that_it_would_clip(towns):
    with pytest.raises(GraphemeError, match="full scale"):
        towns.stream().feed(speak("Kassel").astype(float))


def test_several_lists_are_searched_together():
    recognizer = Recognizer([NameList(), NameList(["Müller, Anna", "WDR 5"])])
    for said, index, name in [("Anna Müller", 1, "Müller, Anna"), ("Kassel", 0, "Kassel")]:
        best = recognizer.recognize(speak(said), 16_000).results[0]
        assert (best.list_index, best.name) == (index, name)


def test_accuracy_on_real_speakers(corpus):
    recognizer = Recognizer(corpus / "de" / "dev-names.txt")
    trials = run_trials(recognizer, read_manifest(corpus / "de" / "dev.tsv"), Condition())
    accuracy = Accuracy.of(trials)
    assert accuracy.top1.percent >= 92
    assert accuracy.top10.percent >= 96.5


@pytest.mark.parametrize(
    "name", ["Typewriter", "Lattice", "Phrases", "TwoPass", "Anywhere", "Spelling"]
)
def test_threads_share_a_recogniser_with_any_method(name):
    recognizer = Recognizer(NameList(), method=getattr(pygrapheme, name)())
    clips = [speak(town) for town in ("Kassel", "nach Ulm bitte", "Bad Tölz")]
    alone = [recognizer.recognize(pcm, 16_000) for pcm in clips]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda pcm: recognizer.recognize(pcm, 16_000), clips * 8)) == alone * 8


def test_the_english_model_asks_for_names():
    with pytest.raises(GraphemeError, match="default list is German"):
        Recognizer(model="en")


def test_channels_that_cancel_out_are_still_heard(towns):
    pcm = speak("Regensburg")
    assert towns.recognize(np.stack([pcm, -pcm], axis=1), 16_000) == towns.recognize(pcm, 16_000)


def test_faint_audio_with_more_than_16_bits_keeps_them(towns):
    pcm = speak("Regensburg")
    for faint in pcm / 32768 * 1e-4, pcm.astype(np.int32), pcm.astype(np.int32) << 8:
        found = towns.recognize(faint, 16_000)
        assert (names_of(found)[0], found.accepted) == ("Regensburg", True)
    assert towns.recognize(pcm // 256 / 32768, 16_000) == towns.recognize(pcm // 256, 16_000)


def test_a_group_may_be_typed_in_any_case_and_form():
    groups = ["Thu\u0308ringen", "Baden-Württemberg", "Mitte", "MITTE"]
    recognizer = Recognizer([pygrapheme.Name("Neustadt", group=group) for group in groups])
    for typed, row in ("Thüringen", 0), ("baden württemberg", 1), ("MITTE", 3):
        found = recognizer.recognize(speak("Neustadt"), 16_000, group=typed)
        assert [result.id for result in found.results] == [row]
    with pytest.raises(GraphemeError, match="may be 'MITTE' or 'Mitte'"):
        recognizer.stream(group="mitte")


@pytest.mark.parametrize("name", ["Phrases", "TwoPass"])
def test_a_group_applies_to_a_grammars_own_lists(name):
    recognizer, pcm = Recognizer(method=getattr(pygrapheme, name)()), speak("nach Hassel")
    for group in "Sachsen-Anhalt", "Niedersachsen":
        results = recognizer.recognize(pcm, 16_000, group=group).results
        assert (results[0].name, {result.group for result in results}) == ("Hassel", {group})
    assert len({result.group for result in recognizer.recognize(pcm, 16_000).results}) > 1
