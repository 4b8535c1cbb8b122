"""Quantises an n-gram into the image that the core reads (docs/formats.md)."""

import struct

import numpy as np

from pygrapheme.columns import joined, narrow, pieces, width_of
from pygrapheme.costs import NAT
from pygrapheme.errors import GraphemeError
from pygrapheme.image import pack
from pygrapheme.lm.estimate import Estimate, Floats
from pygrapheme.native import lib

NGRAM_MAGIC = b"GRNG"

_HEADER = struct.Struct("<IIIHHhH")
_CONTAINER_BYTES = 48 + 15  # with the padding between its sections
_DEAREST = 48 * NAT


def _costs(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.clip(-NAT * np.log(probabilities), -_DEAREST, _DEAREST))


def vocabulary_section(model: Estimate) -> bytes:
    return pieces(*joined(model.vocabulary))


def bytes_for(states: int, arcs: int, tokens: int) -> int:
    """The most that an image takes, besides its vocabulary."""
    by_state = (states + 1) * width_of(arcs) + states * (width_of(states) + 1)
    return (
        _CONTAINER_BYTES
        + _HEADER.size
        + by_state
        + arcs * (width_of(tokens) + width_of(states) + 1)
    )


def image_of(model: Estimate) -> bytes:
    if len(model) > lib.GR_MAX_NGRAM_SIZE:
        raise GraphemeError(f"an image holds {lib.GR_MAX_NGRAM_SIZE:,} n-grams at most; prune them")
    arcs = np.flatnonzero(model.tokens[1:] <= model.end) + 1
    followers = np.bincount(model.prefixes[arcs], minlength=len(model.tokens))
    is_state = (followers > 0) | ((model.backoffs != 1) & (model.tokens != model.end))
    is_state[0] = True
    states = np.flatnonzero(is_state)
    targets = np.cumsum(is_state) - 1
    for level in model.levels():
        targets[level] = np.where(is_state[level], targets[level], targets[model.suffixes[level]])

    costs = np.maximum(_costs(model.probabilities[arcs]), 0)
    backoffs = np.concatenate([[0], _costs(model.backoffs[states[1:]])])
    step = int(max(costs.max(), np.ptp(backoffs)) // 254) + 1
    least = step * round(backoffs.min() / step)
    start = targets[model.start]
    automaton = [
        _HEADER.pack(len(states), len(arcs), start, model.end, model.order, least, step),
        narrow(np.concatenate([[0], np.cumsum(followers[states])]), len(arcs)),
        narrow(targets[model.suffixes[states]], len(states)),
        narrow(np.rint((backoffs - least) / step), 255),
        narrow(model.tokens[arcs], model.end),
        narrow(targets[arcs], len(states)),
        narrow(np.rint(costs / step), 255),
    ]
    return pack(NGRAM_MAGIC, {"NGRM": b"".join(automaton), "VOCA": vocabulary_section(model)})
