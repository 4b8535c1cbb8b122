"""The HMMs as a model image (csrc/acoustic/codebook.h and classic.h)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pygrapheme.costs import NAT
from pygrapheme.image import MODEL_MAGIC, pack
from pygrapheme.languages.compiler import compile_language
from pygrapheme.training.alignment import SILENCE, STATES
from pygrapheme.training.classic.features import BASIS, DEPTH, FRONTEND_SECTION
from pygrapheme.training.classic.hmms import SHARPNESS, Hmms
from pygrapheme.training.export import Scoring, units_section
from pygrapheme.training.tying import BLANK, Tying

_WEIGHT_LEVELS = 16
MOST_STATES = 2**16 // _WEIGHT_LEVELS
_VALUE_AT_LEVEL, _VALUES_A_DOUBLING = 64, 8
_SUREST_SPEECH_LOGIT = 4
_FIRST_SPEECH_LOGIT = -2


@dataclass(frozen=True)
class Tuning:
    """Chosen on dev. csrc/acoustic/classic.h explains them; costs are in nats, before `scale`."""

    scale: float = 0.25
    context_weight: float = 0.8
    least_weight: float = 1e-4
    smallest_kept_weight: float = 3e-4
    stay_cost: float = 1.5
    filler_cost: float = 8.5
    silence_reach: float = 0.2
    """Silence's weight for a faint Gaussian that only it uses. Without this, a click or a breath
    passes for graphemes, and the names that wait for speech are pruned."""
    faint_energy: float = -4
    speech_inertia: float = 0.75


def _integers(values: ArrayLike, kind: str) -> bytes:
    limits = np.iinfo(kind)
    return bytes(np.rint(values).clip(limits.min, limits.max).astype(kind).tobytes())


def _codebook_section(hmms: Hmms, tuning: Tuning) -> bytes:
    scales = np.rint(64 * np.sqrt(SHARPNESS / 2 / hmms.codebook.variances)).clip(1, 127)
    costs = -SHARPNESS * np.log(scales).sum(axis=1)
    in_speech = np.average(hmms.weights[1:], axis=0, weights=hmms.counts[1:] + 1)
    logits = np.log(in_speech / hmms.weights[SILENCE])
    logits = logits.clip(-_SUREST_SPEECH_LOGIT, _SUREST_SPEECH_LOGIT)
    gaussians = (
        _integers([*16 * means, 0, *own_scales, 0], "i1") + _integers(NAT * tail, "<i2")
        for means, own_scales, tail in zip(
            hmms.codebook.means, scales, np.column_stack([costs - costs.min(), logits]), strict=True
        )
    )
    header = [
        2**14 * BASIS.ravel(),
        [_VALUE_AT_LEVEL - _VALUES_A_DOUBLING * DEPTH],
        2**8 * hmms.centre,
        2**10 * hmms.rotation.T.ravel(),
        [len(scales)],
    ]
    return _integers(np.concatenate(header), "<i2") + b"".join(gaussians)


def _hmm_section(hmms: Hmms, priors: ArrayLike, tuning: Tuning) -> bytes:
    weights = hmms.weights.copy()
    silent = weights[SILENCE] * hmms.counts[SILENCE] / (hmms.counts @ weights)
    energies = (hmms.codebook.means @ np.linalg.inv(hmms.rotation) + hmms.centre)[:, 0]
    raised = np.maximum(weights[SILENCE], tuning.silence_reach * silent)
    weights[SILENCE] = np.where(energies < tuning.faint_energy, raised, weights[SILENCE])
    levels = np.geomspace(tuning.smallest_kept_weight, 0.5, _WEIGHT_LEVELS)
    gaussians, states = np.nonzero(levels[0] <= weights.T)
    steps = np.interp(np.log(weights[states, gaussians]), np.log(levels), range(len(levels)))
    firsts = np.searchsorted(gaussians, np.arange(weights.shape[1] + 1))
    costs = [_FIRST_SPEECH_LOGIT, tuning.filler_cost, tuning.stay_cost]
    return (
        _integers(2**16 * np.append(levels, tuning.least_weight), "<u2")
        + _integers([256 * tuning.scale, 256 * tuning.speech_inertia], "<u2")
        + _integers(NAT * np.array(costs), "<i2")
        + _integers(firsts, "<u4")
        + _integers(priors, "<i2")
        + _integers(states * _WEIGHT_LEVELS + np.rint(steps), "<u2")
    )


def image_of(hmms: Hmms, tying: Tying, language: str, tuning: Tuning) -> bytes:
    counts = np.append(0.0, hmms.counts[1:].reshape(-1, STATES).sum(axis=1))
    # With priors, the logits are those of posteriors, as the network's are. The units' biases take
    # the priors out again.
    totals = np.log(np.bincount(tying.graphemes, counts + 5)[tying.graphemes])
    priors = np.log(counts + 5) - np.average(totals, weights=counts)
    priors[BLANK] = 0
    scoring = Scoring(1, tuning.context_weight, prior_weight=1, rarity_weight=1, blank_cost=0)
    sections = {
        "GAUS": _codebook_section(hmms, tuning),
        "HMMS": _hmm_section(hmms, NAT * priors, tuning),
        "UNIT": units_section(tying, counts, scoring),
        "FRNT": FRONTEND_SECTION,
    }
    return pack(MODEL_MAGIC, sections | compile_language(language))
