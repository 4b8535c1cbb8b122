"""The paper's scorer: MFCC features and semi-continuous HMMs."""

import struct
from itertools import product

import numpy as np
import pytest
import python_speech_features as psf
import soundfile

from firmware_sim.emulator import event, run, spoken
from firmware_sim.material import road_noise, speak
from pygrapheme import Endpointing, GraphemeError, Model, Recognizer
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.frames import record
from pygrapheme.image import MODEL_MAGIC, pack, sections_of
from pygrapheme.native import ffi, lib
from pygrapheme.training import frontend
from pygrapheme.training.classic import features
from pygrapheme.training.classic.export import Tuning, image_of
from pygrapheme.training.classic.hmms import GAUSSIANS, SHARPNESS, densities
from pygrapheme.training.recipe import Recipe, Source
from pygrapheme.training.run import run as train
from tests.conftest import names_of
from tests.test_firmware import desktop
from tests.tiny_classic import tiny_classic_model, tiny_hmms

FLOOR_AT = 2 * features.BASIS.size
COUNT_AT = FLOOR_AT + 2 * (1 + 39 + 39 * 39)
FIRST_WEIGHTS_AT = 44


@pytest.fixture(scope="module")
def classic():
    return Recognizer(model="de-classic")


def changed(image, tag, at, data):
    section = bytearray(sections_of(image)[tag])
    section[at : at + len(data) or None] = data
    return pack(MODEL_MAGIC, sections_of(image) | {tag: section})


def core_features(image, pcm):
    """Row t belongs to spectrum t - LAG."""
    patches = frontend.patches_of(bytes(image), pcm)
    out = np.zeros((3 * len(patches), features.FEATURES), np.int32)
    given = ffi.from_buffer("int8_t[]", patches)
    lib.bridge_cepstra(bytes(image), given, len(patches), ffi.from_buffer("int32_t[]", out))
    return out / 256


def noisy(town, snr=20):
    return Condition(road_noise(), snr, endpointer=True).apply(speak(town), 0)


def test_features_equal_python_speech_features(classic):
    pcm = speak("Mönchengladbach")
    pcm = pcm // 2 + np.random.default_rng(0).integers(-400, 400, len(pcm), np.int16)
    statics = psf.mfcc(
        np.diff(pcm.astype(float), prepend=pcm[0]),
        nfilt=frontend.BANDS,
        lowfreq=frontend.LOW_HZ,
        highfreq=frontend.HIGH_HZ,
        preemph=0,
        ceplifter=0,
        winfunc=np.hanning,
    )
    # The core's energy is that of its mel bands.
    statics[:, 0] = np.log(features.band_powers(pcm).sum(axis=1))
    expected = np.hstack([statics, psf.delta(statics, 2), psf.delta(psf.delta(statics, 2), 2)])
    unfloored = changed(classic.model.image, "GAUS", FLOOR_AT, struct.pack("<h", -127))
    found = core_features(unfloored, pcm)[features.LAG :]
    errors = np.abs(found[4:-6] - expected[4 : len(found) - 6]).max(axis=0)
    assert errors[1:13].max() < 0.12 and errors[13:].max() < 0.04  # nats


def test_training_sees_the_features_of_the_core(classic):
    pcm = noisy("Frankfurt am Main")
    found = core_features(classic.model.image, pcm)[features.LAG :]
    expected = features.features_of(features.band_powers(pcm))[: len(found)]
    assert (np.abs(found - expected).mean(axis=0) / expected.std(axis=0)).max() < 0.12


def test_unit_costs_are_those_of_the_best_way_through_the_states():
    (hmms, tying), tuning, pcm = tiny_hmms(), Tuning(scale=1, stay_cost=1), speak("Bad Tölz")
    image = image_of(hmms, tying, "de", tuning)
    rotated = (core_features(image, pcm) - hmms.centre) @ hmms.rotation
    weights = np.where(hmms.weights < tuning.smallest_kept_weight, 0, hmms.weights)
    mixed = densities(hmms.codebook, rotated, SHARPNESS) @ (weights[1:].T + tuning.least_weight)
    costs = -np.log(mixed).reshape(len(mixed) // 3, 3, -1, 3)  # frame, spectrum, unit, state
    ways = [way for way in product(range(3), repeat=3) if set(np.diff(way)) <= {0, 1}]
    expected = np.min(
        [costs[:, range(3), :, way].sum(axis=0) + 3 - len(set(way)) for way in ways], axis=0
    )
    found = record(Recognizer(["Ulm"], Model(image)).stream(), pcm)[:, 1 : len(tying.units)] / 64
    errors = found - expected
    errors -= errors.mean(axis=1, keepdims=True)  # what all units share does not matter
    assert np.abs(errors).mean() < 0.3 < expected.std(axis=1).mean() / 5


def test_the_shipped_model_shares_the_papers_gaussians(classic):
    sections = sections_of(classic.model.image)
    assert struct.unpack_from("<H", sections["GAUS"], COUNT_AT) == (GAUSSIANS,) == (1009,)
    assert "NETW" not in sections


@pytest.mark.parametrize("town", ["Frankfurt am Main", "Kassel", "Mönchengladbach"])
def test_towns_are_found_between_their_endpoints(classic, town):
    assert names_of(classic.recognize(speak(town), 16_000))[0] == town
    stream = classic.stream(endpointing=Endpointing())
    stream.feed(noisy(town))
    assert stream.done
    found = stream.finish()
    assert names_of(found)[0] == town
    assert abs(found.start - 0.5) < 0.2 and abs(found.end - 0.5 - len(speak(town)) / 16_000) < 0.3


def test_noise_alone_is_no_speech(classic):
    assert list(classic.listen([road_noise()[:48_000] // 8, np.zeros(16_000, np.int16)])) == []


def test_chunks_and_earlier_utterances_change_nothing(classic):
    pcm, stream = speak("Hannover"), classic.stream()
    stream.feed(speak("Ulm"))
    stream.restart()
    for chunk in np.array_split(pcm, 37):
        stream.feed(chunk)
    assert stream.finish() == classic.recognize(pcm, 16_000)


@pytest.mark.parametrize(
    ("tag", "at", "data"),
    [
        ("GAUS", COUNT_AT, b"\0\0"),
        ("GAUS", COUNT_AT, b"\xff\0"),
        ("HMMS", FIRST_WEIGHTS_AT + 4, b"\xff\xff\xff\xff"),
        ("HMMS", FIRST_WEIGHTS_AT + 4 * 24, b"\xff\xff\0\0"),
        ("HMMS", -2, b"\xff\xff"),
    ],
)
def test_damaged_sections_are_refused(tag, at, data):
    Model(image := tiny_classic_model())
    with pytest.raises(GraphemeError, match="damaged"):
        Model(changed(image, tag, at, data))


def test_every_processor_gives_the_desktops_bits(target, classic):
    cases = [(noisy("Köln"), False), (speak("Ulm"), True)]
    events = event("M", bytes(classic.model.image)) + b"".join(spoken(*case) for case in cases)
    found = [[*u.names, u.confidence_q15] for u in run(target, events, "classic").utterances]
    assert found == [desktop(classic, *case) for case in cases]
    assert min(map(len, found)) > 1


def test_a_recipe_trains_one(tmp_path):
    towns = ["Hannover", "Kassel", "Bad Tölz", "Steinbach", "Ulm", "Frankfurt am Main"]
    rows = ["path\ttext\tspeaker"]
    for number, town in enumerate(4 * towns):
        soundfile.write(tmp_path / f"{number}.wav", speak(town), 16_000)
        rows.append(f"{number}.wav\t{town}\tpico")
    (tmp_path / "train.tsv").write_text("\n".join(rows), "utf-8")
    recipe = Recipe((Source(tmp_path / "train.tsv"),), scorer="classic", units=40)
    train(recipe, tmp_path / "own.model", tmp_path / "work")
    own = Recognizer(towns, tmp_path / "own.model")
    assert "GAUS" in sections_of(own.model.image)
    assert [names_of(own.recognize(speak(town), 16_000))[0] for town in towns] == towns
