"""The trained network and its units as int8 sections (csrc/acoustic)."""

import struct
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pygrapheme.costs import NAT
from pygrapheme.errors import GraphemeError
from pygrapheme.training import network as shape
from pygrapheme.training.frontend import PATCH_SPECTRA
from pygrapheme.training.network import Block, Network
from pygrapheme.training.tying import BLANK, Tying

NETWORK_HEADER_BYTES = 64
_ROW_MULTIPLE = 32
_RANGE_QUANTILE = 0.9999
_RANGE_VALUES = 1_000_000
"""Of a large batch, about this much is enough."""

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Scoring:
    """How the network's probabilities become the search's costs."""

    grapheme_weight: float = 1.0
    context_weight: float = 0.5
    """Of the unit's probability given its grapheme. 0 makes it a monographeme model."""
    prior_weight: float = 1.0
    """How much of a unit's frequency in training is divided out."""
    rarity_weight: float = 0.6
    """The same for a grapheme's frequency."""
    blank_cost: float = 0.8
    """In nats. The network leaves out graphemes that it is unsure of, which favours short names."""


def _ranges(network: Network, batches: Iterable[Tensor]) -> tuple[dict[nn.Module, Floats], float]:
    """The size that each module's channels rarely pass, and the largest value in the stream."""
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def keep(module: nn.Module, _: Any, output: Tensor) -> None:
        by_channel = output.movedim(1, -1) if isinstance(module, nn.Conv2d) else output
        values = by_channel.flatten(0, -2)
        seen[module].append(values.relu() if module in rectified else values.abs())

    blocks = [block for block in network.blocks if isinstance(block, Block)]
    rectified = [network.stem, *(block.expand for block in blocks)]
    others = [network.normalise, *(m for b in blocks for m in (b, b.normalise, b.depthwise))]
    hooks = [module.register_forward_hook(keep) for module in [*rectified, *others]]
    with torch.no_grad():
        for patches in batches:
            network(patches[:: patches.numel() // _RANGE_VALUES + 1] * shape.PATCH_SCALE)
    for hook in hooks:
        hook.remove()
    ranges = {}
    for module, parts in seen.items():
        values = torch.cat(parts)
        rare = values.topk(int(len(values) * (1 - _RANGE_QUANTILE)) + 1, dim=0).values[-1]
        ranges[module] = rare.clamp(min=0.1 * float(rare.mean())).double().numpy()
    return ranges, max(float(ranges[block].max()) for block in blocks)


def padded_rows(rows: int) -> int:
    """The speech detector's one row goes through no kernel, so it stays one."""
    return rows + -rows % _ROW_MULTIPLE if rows > 1 else rows


def _layer(module: nn.Module, input_steps: Floats | float, output_steps: Floats | float) -> bytes:
    """A step is what one integer of an input or output stands for."""
    parameters = {name: p.detach().double().numpy() for name, p in module.named_parameters()}
    weights = parameters["weight"].reshape(len(parameters["weight"]), -1) * input_steps
    weight_steps = np.maximum(np.abs(weights).max(axis=1) / 127, output_steps * 1e-6)
    multipliers = weight_steps / output_steps
    if multipliers.max() >= 0.5:
        raise GraphemeError("the network's weights do not fit int8; has its training diverged?")
    # Half a step more turns the core's rounding down into rounding to nearest.
    biases = (parameters.get("bias", 0) / output_steps + 0.5) / multipliers
    integers = np.rint(weights / weight_steps[:, None]).astype("i1")
    padding = (0, padded_rows(len(weights)) - len(weights))
    integers = np.pad(integers, [padding, (0, 0)])
    return (
        np.pad(np.rint(biases).clip(-(2**30), 2**30), padding).astype("<i4").tobytes()
        + np.pad(np.floor(multipliers * 2**32), padding).astype("<i4").tobytes()
        + (integers.T if isinstance(module, nn.Conv2d) else integers).tobytes()
    )


def network_shape(network: Network) -> bytes:
    return struct.pack(
        "<10H",
        shape.STEM_BANDS * PATCH_SPECTRA,
        shape.STEM_STRIDE * PATCH_SPECTRA,
        shape.STEM_POSITIONS,
        shape.STEM_CHANNELS,
        shape.WIDTH,
        shape.HIDDEN,
        shape.TAPS,
        padded_rows(network.units.out_features),
        len(shape.LOOKAHEADS),
        shape.LOOKAHEADS.count(0),
    )


def network_section(network: Network, batches: Iterable[Tensor]) -> bytes:
    """`batches` are patches like those in training; they set the ranges."""
    ranges, stream_peak = _ranges(network, batches)
    blocks = [block for block in network.blocks if isinstance(block, Block)]
    # The stream has room for its peak, and is coarse enough for multipliers below one half.
    products = (block.project.weight.detach().numpy() * ranges[block.expand] for block in blocks)
    largest_product = max(float(np.abs(product).max()) for product in products)
    stream_step = max(2.5 * stream_peak / 2**15, 2.1 * largest_product / 127**2)
    normalisers = [*(block.normalise for block in blocks), network.normalise]
    deviations = [int(np.clip(127 / ranges[module].max(), 8, 40)) for module in normalisers]
    stem_steps = ranges[network.stem] / 127
    layers = [
        _layer(network.stem, shape.PATCH_SCALE, stem_steps),
        _layer(network.entry, np.tile(stem_steps, shape.STEM_POSITIONS), stream_step),
    ]
    for block, deviation in zip(blocks, deviations, strict=False):
        mixed_steps, hidden_steps = ranges[block.depthwise] / 127, ranges[block.expand] / 127
        layers += [
            _layer(block.depthwise, 1 / deviation, mixed_steps),
            _layer(block.expand, mixed_steps, hidden_steps),
            _layer(block.project, hidden_steps, stream_step),
        ]
    causal_blocks = shape.LOOKAHEADS.count(0)
    layers += [
        _layer(network.units, 1 / deviations[-1], 1 / NAT),
        _layer(network.speech, 1 / deviations[causal_blocks], 1 / NAT),
    ]
    return (network_shape(network) + bytes(deviations)).ljust(
        NETWORK_HEADER_BYTES, b"\0"
    ) + b"".join(layers)


def unit_biases(tying: Tying, counts: Floats, scoring: Scoring) -> Floats:
    """In nats. `counts` says how often training saw each unit."""
    totals = np.bincount(tying.graphemes, counts + 5)[tying.graphemes]
    biases = scoring.context_weight * scoring.prior_weight * np.log((counts + 5) / totals)
    biases += scoring.rarity_weight * (np.log(totals) - np.average(np.log(totals), weights=counts))
    biases[BLANK] = scoring.blank_cost
    return np.asarray(biases)


def units_section(tying: Tying, counts: Floats, scoring: Scoring) -> bytes:
    firsts = np.concatenate([[0], np.cumsum(np.bincount(tying.graphemes))])
    own = tying.units.transpose(1, 0, 2) - firsts[:-1, None, None]
    rows, row_numbers = np.unique(own.reshape(-1, len(own)), axis=0, return_inverse=True)
    weights = round(256 * scoring.grapheme_weight), round(256 * scoring.context_weight)
    return (
        np.array([len(counts), len(rows), *weights, *firsts], "<u2").tobytes()
        + np.rint(NAT * unit_biases(tying, counts, scoring)).astype("<i2").tobytes()
        + row_numbers.astype("<u2").tobytes()
        + rows.astype("u1").tobytes()
    )
