import numpy as np
import pytest
import torch

from firmware_sim.material import road_noise, speak
from pygrapheme import Model, Recognizer
from pygrapheme.costs import NAT
from pygrapheme.training.export import Scoring
from pygrapheme.training.frontend import PATCH_SIZE, patches_of
from pygrapheme.training.restore import network_of, tying_of
from pygrapheme.training.weights import Weights
from tests import reference
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def weights():
    return Weights.load(ROOT / "models" / "recipes" / "de" / "weights.npz")


@pytest.fixture(scope="module")
def patches(model):
    return patches_of(bytes(model.image), speak("Rothenburg ob der Tauber"))


@pytest.mark.parametrize("frames", [1, 2, 9, 10, 11, 40, 41])
def test_the_shipped_network_equals_its_torch_original(towns, weights, patches, frames):
    logits, speech = reference.core_outputs(towns.stream(), patches[:frames])
    expected, expected_speech = reference.float_outputs(weights.network, patches[:frames])
    assert np.sqrt(np.mean((logits / NAT - expected) ** 2)) < 0.1 * expected.std()
    assert np.abs(speech / NAT - expected_speech).max() < 0.6


def test_a_fresh_export_equals_its_torch_original(weights, patches):
    torch.manual_seed(0)
    untrained = Weights(type(weights.network)(384), weights.tying, weights.unit_counts)
    model = Model(untrained.image("de", [torch.from_numpy(patches)[None]], Scoring()))
    logits, _ = reference.core_outputs(Recognizer(["Ulm"], model).stream(), patches)
    expected, _ = reference.float_outputs(untrained.network, patches)
    assert np.abs(logits / NAT - expected).max() < 0.2 * expected.std()


def test_a_network_restored_from_the_image_equals_it(towns, model, weights, patches):
    logits, speech = reference.core_outputs(towns.stream(), patches)
    restored, restored_speech = reference.float_outputs(network_of(model), patches)
    assert np.sqrt(np.mean((logits / NAT - restored) ** 2)) < 0.1 * restored.std()
    assert np.abs(speech / NAT - restored_speech).max() < 0.6
    assert np.array_equal(tying_of(model).units, weights.tying.units)


def test_unit_costs_equal_the_float_ones(towns, weights, patches):
    logits, _ = reference.core_outputs(towns.stream(), patches)
    costs, _ = reference.core_search(towns.stream(), logits)
    expected = reference.unit_costs(logits / NAT, weights.tying, weights.unit_counts, Scoring())
    assert np.abs(costs / NAT - np.minimum(expected, 40)).max() < 0.06


def test_native_kernels_give_the_same_bits_as_plain_c(towns, patches):
    rng = np.random.default_rng(0)
    extremes = rng.choice(np.int8([-127, 127]), (31, PATCH_SIZE))
    plain = Recognizer(plain_kernels=True)
    for pcm in (speak("Kassel"), rng.choice(np.int16([-32768, 32767]), 9000)):
        assert towns.recognize(pcm, 16_000) == plain.recognize(pcm, 16_000)
    for given in (patches, extremes, np.full((8, PATCH_SIZE), 127, np.int8)):
        native = reference.core_outputs(towns.stream(), given)
        assert all(map(np.array_equal, native, reference.core_outputs(plain.stream(), given)))


def test_it_looks_at_most_350_ms_ahead(towns, model):
    def logits(pcm):
        return reference.core_outputs(towns.stream(), patches_of(bytes(model.image), pcm))[0]

    pcm = road_noise()[:32_000]
    for change_at in range(16_000, 16_960, 160):
        changed = np.concatenate([pcm[:change_at], 8 * pcm[change_at:]])
        first_frame = np.flatnonzero((logits(pcm) != logits(changed)).any(axis=1))[0]
        assert 0 < change_at / 16 - 30 * first_frame <= 350
