import numpy as np
import pytest

from firmware_sim.material import road_noise, speak
from pygrapheme.native import ffi, lib
from pygrapheme.training.frontend import BANDS, HOP, patches_of
from tests import reference

SIGNALS = {
    "speech": lambda: speak("Mönchengladbach"),
    "quiet speech": lambda: speak("Mönchengladbach") // 64,
    "road": lambda: road_noise()[:8000],
    "full-scale noise": lambda: np.random.default_rng(0).choice(np.int16([-32768, 32767]), 8000),
}


@pytest.mark.parametrize("name", SIGNALS)
def test_log_mel_equals_python_speech_features(towns, name):
    pcm = SIGNALS[name]()
    expected, stream = reference.log_mel(pcm), towns.stream()
    samples, out = np.concatenate([pcm[:1], pcm]), ffi.new("int16_t[]", BANDS)
    for index, spectrum in enumerate(expected):
        window = ffi.from_buffer("int16_t[]", samples[index * HOP :])
        lib.bridge_log_mel(stream.handle, window, out)
        audible = spectrum > max(spectrum.max() - 20, 0)  # 60 dB
        assert np.abs(np.array(list(out)) / 256 - spectrum)[audible].max(initial=0) < 0.03


def test_patches_equal_the_float_reference(model):
    pcm = speak("Frankfurt am Main")
    assert np.abs(patches_of(bytes(model.image), pcm) - reference.patches(pcm)).max() < 1.5


def test_a_dc_offset_changes_nothing(model):
    pcm, image = speak("Kassel") // 2, bytes(model.image)
    assert np.array_equal(patches_of(image, pcm + 9000), patches_of(image, pcm))


def test_the_level_is_normalised(model):
    pcm, image = road_noise()[:16_000], bytes(model.image)
    assert np.abs(patches_of(image, 4 * pcm).astype(int) - patches_of(image, pcm)).max() <= 1
