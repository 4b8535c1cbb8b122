"""A model image back to a float network and its tying, so that training can go on from it."""

import numpy as np
import torch
from torch import nn

from pygrapheme.costs import NAT
from pygrapheme.errors import GraphemeError
from pygrapheme.image import sections_of
from pygrapheme.model import Model
from pygrapheme.training.export import NETWORK_HEADER_BYTES, network_shape, padded_rows
from pygrapheme.training.network import LOOKAHEADS, PATCH_SCALE, Block, Network
from pygrapheme.training.tying import Tying

# The image does not keep what its integers stood for. Any steps give the same function; these give
# values of about the size that training is tuned for.
_ACTIVATION_STEP = 1 / 25
_STREAM_STEP = 1 / 200


def tying_of(model: Model) -> Tying:
    sections = sections_of(model.image)
    size = int.from_bytes(sections["ALPH"][:4], "little") + 1
    words = np.frombuffer(sections["UNIT"], "<u2", len(sections["UNIT"]) // 2).astype(np.int64)
    firsts, numbers_at = words[4 : 4 + size], 4 + size + 1 + words[0]
    rows = np.frombuffer(sections["UNIT"], "u1", words[1] * size, 2 * (numbers_at + size**2))
    own = rows.reshape(-1, size)[words[numbers_at:][: size**2].reshape(size, size)]
    return Tying((own + firsts[:, None, None]).transpose(1, 0, 2))


def network_of(model: Model) -> Network:
    section = bytes(sections_of(model.image)["NETW"])
    network = Network(len(tying_of(model).graphemes))
    shape = network_shape(network)
    if not section.startswith(shape):
        raise GraphemeError("the model's network has a shape that this release cannot train")
    deviations, offset = section[len(shape) :], NETWORK_HEADER_BYTES

    def load(module: nn.Linear | nn.Conv2d, input_step: float, output_step: float) -> None:
        nonlocal offset
        count, columns = module.weight.flatten(1).shape
        rows = padded_rows(count)
        biases, multipliers = np.frombuffer(section, "<i4", 2 * rows, offset).reshape(2, rows)
        integers = np.frombuffer(section, "i1", rows * columns, offset + 8 * rows)
        offset += rows * (8 + columns)
        is_depthwise = isinstance(module, nn.Conv2d)
        integers = integers.reshape(rows, columns, order="F" if is_depthwise else "C")
        gains = multipliers / 2**32 * output_step
        weights = torch.tensor((integers * gains[:, None] / input_step)[:count])
        module.weight.data.copy_(weights.reshape(module.weight.shape))
        if module.bias is not None:
            module.bias.data.copy_(torch.tensor((biases * gains - output_step / 2)[:count]))

    load(network.stem, PATCH_SCALE, _ACTIVATION_STEP)
    load(network.entry, _ACTIVATION_STEP, _STREAM_STEP)
    for block, deviation in zip(network.blocks, deviations, strict=False):
        assert isinstance(block, Block)
        load(block.depthwise, 1 / deviation, _ACTIVATION_STEP)
        load(block.expand, _ACTIVATION_STEP, _ACTIVATION_STEP)
        load(block.project, _ACTIVATION_STEP, _STREAM_STEP)
    load(network.units, 1 / deviations[len(LOOKAHEADS)], 1 / NAT)
    load(network.speech, 1 / deviations[LOOKAHEADS.count(0)], 1 / NAT)
    return network
