"""Stolcke's entropy pruning, to a budget of bytes."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from pygrapheme.errors import GraphemeError
from pygrapheme.lm.estimate import Estimate, Floats
from pygrapheme.lm.layout import bytes_for, vocabulary_section

_TINY = 1e-12
_BY_ORDER = 0.6  # a longer n-gram needs more shorter ones to be kept for its sake


def _backed_off(model: Estimate, level: slice) -> Floats:
    """The probability of each n-gram's last token after a context that is one shorter."""
    suffixes = model.suffixes[level]
    lower = model.probabilities[suffixes]
    contexts = model.suffixes[model.prefixes[level]]
    gaps = np.flatnonzero(model.prefixes[suffixes] != contexts)  # only in models from elsewhere
    lower[gaps] = model.follow(contexts[gaps], model.tokens[level][gaps])[1]
    return np.maximum(lower, _TINY)


def _left_over(model: Estimate, level: slice, probabilities: Floats) -> Floats:
    """For each n-gram, what all with its prefix leave of a probability of 1."""
    prefixes = model.prefixes[level] - model.prefixes[level.start]
    return np.asarray(np.maximum(1 - np.bincount(prefixes, probabilities), _TINY)[prefixes])


def _worths(model: Estimate) -> Floats:
    """The entropy that leaving each n-gram out would add, or one that rests on it."""
    joint = model.probabilities.copy()
    joint[model.start] = joint[model.start - 1]  # sentences start as often as they end
    worths = np.full(len(joint), np.inf)
    for level in model.levels(2):
        own, lower = np.maximum(model.probabilities[level], _TINY), _backed_off(model, level)
        spare, room = _left_over(model, level, own), _left_over(model, level, lower)
        backoff, context = (spare + own) / (room + lower), joint[model.prefixes[level]]
        loss = own * np.log(own / (backoff * lower)) + spare * np.log(spare / (room * backoff))
        joint[level], worths[level] = (
            context * own,
            context * loss * _BY_ORDER ** int(model.orders[level.start]),
        )
    for level in reversed(list(model.levels(3))):
        for needed in (model.prefixes, model.suffixes):
            np.maximum.at(worths, needed[level], worths[level].copy())
    return worths


def _normalised(model: Estimate) -> Estimate:
    model = replace(model, backoffs=np.ones(len(model.tokens)))
    for level in model.levels(2):
        spare = _left_over(model, level, model.probabilities[level])
        room = _left_over(model, level, _backed_off(model, level))
        model.backoffs[model.prefixes[level]] = spare / room
    return model


def pruned(model: Estimate, max_bytes: int) -> Estimate:
    room = max_bytes - len(vocabulary_section(model))
    if bytes_for(len(model), len(model), model.end) <= room:
        return model
    worths = _worths(model)
    as_state = np.full(len(worths), -np.inf)
    np.maximum.at(as_state, model.prefixes[model.start + 1 :], worths[model.start + 1 :])
    arcs, states = np.sort(worths[model.start + 1 :]), np.sort(as_state)
    thresholds = np.concatenate([[-np.inf], arcs])

    def size_above(threshold: float) -> int:
        more_states, more_arcs = (
            len(column) - int(np.searchsorted(column, threshold, "right"))
            for column in (states, arcs)
        )
        return bytes_for(1 + more_states, model.start + more_arcs, model.end)

    at = bisect_left(thresholds, True, key=lambda threshold: size_above(threshold) <= room)
    if at == len(thresholds):
        least = size_above(np.inf) + max_bytes - room
        raise GraphemeError(f"the n-gram needs at least {least:,} bytes, not {max_bytes:,}")
    return _normalised(model.only(worths > thresholds[at]))
