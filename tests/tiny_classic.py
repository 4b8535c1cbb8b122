"""Random HMMs over monographemes, with few Gaussians."""

import numpy as np

from firmware_sim.material import speak
from pygrapheme import Model
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.training.alignment import STATES, Gaussians
from pygrapheme.training.classic.export import Tuning, image_of
from pygrapheme.training.classic.features import band_powers, features_of
from pygrapheme.training.classic.hmms import Hmms
from pygrapheme.training.tying import Tying


def tiny_hmms(gaussians=24):
    rng, units = np.random.default_rng(0), len(Speller(Model().image).graphemes) + 1
    frames = features_of(band_powers(speak("Mönchengladbach")))
    centre = frames.mean(axis=0)
    rotation = np.linalg.qr(rng.normal(size=(39, 39)))[0] / frames.std(axis=0)[:, None]
    means = rng.choice((frames - centre) @ rotation, gaussians, replace=False)
    weights = rng.dirichlet(np.full(gaussians, 0.3), 1 + STATES * (units - 1)).clip(1e-6, 0.5)
    codebook = Gaussians(means, rng.uniform(1, 3, means.shape))
    tying = Tying(np.broadcast_to(np.arange(units)[:, None], (units,) * 3))
    return Hmms(centre, rotation, codebook, weights, rng.integers(50, 500, len(weights))), tying


def tiny_classic_model():
    return image_of(*tiny_hmms(), "de", Tuning())
