"""The acoustic network, in floats. csrc/acoustic/network.c runs its int8 export."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pygrapheme.training.frontend import BANDS, PATCH_SPECTRA

WIDTH = 128
HIDDEN = 256
TAPS = 7
LOOKAHEADS = (0, 0, 0, 2, 2, 2, 2, 2)
"""Frames that each block looks ahead. Speech is detected before the first that does."""
STEM_BANDS, STEM_STRIDE, STEM_CHANNELS = 8, 2, 32
STEM_POSITIONS = (BANDS - STEM_BANDS) // STEM_STRIDE + 1
PATCH_SCALE = 1 / 40
TEACHER_SIZE = 64


class Outputs(NamedTuple):
    units: Tensor
    speech: Tensor
    teacher: Tensor


class Normalise(nn.Module):
    def forward(self, stream: Tensor) -> Tensor:
        return functional.layer_norm(stream, (WIDTH,))


class Block(nn.Module):
    """Mixes each channel over time, then the channels with each other."""

    def __init__(self, lookahead: int) -> None:
        super().__init__()
        self.lookahead = lookahead
        self.normalise = Normalise()
        self.depthwise = nn.Conv2d(WIDTH, WIDTH, (1, TAPS), groups=WIDTH, bias=False)
        self.expand = nn.Linear(WIDTH, HIDDEN)
        self.project = nn.Linear(HIDDEN, WIDTH)
        with torch.no_grad():
            self.depthwise.weight[..., TAPS - 1 - lookahead] += 0.5

    def forward(self, stream: Tensor) -> Tensor:
        padding = (0, 0, TAPS - 1 - self.lookahead, self.lookahead)
        padded = functional.pad(self.normalise(stream), padding)
        # As a channels-last image, the convolution needs no copy.
        mixed = self.depthwise(padded.transpose(1, 2)[:, :, None])[:, :, 0].transpose(1, 2)
        return stream + torch.as_tensor(self.project(self.expand(mixed).relu_()))


class Network(nn.Module):
    def __init__(self, units: int) -> None:
        super().__init__()
        self.stem = nn.Linear(STEM_BANDS * PATCH_SPECTRA, STEM_CHANNELS)
        self.entry = nn.Linear(STEM_POSITIONS * STEM_CHANNELS, WIDTH)
        self.blocks = nn.ModuleList(Block(lookahead) for lookahead in LOOKAHEADS)
        self.normalise = Normalise()
        self.speech = nn.Linear(WIDTH, 1)
        self.units = nn.Linear(WIDTH, units)
        self.teacher = nn.Sequential(
            nn.Linear(WIDTH, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, TEACHER_SIZE)
        )
        with torch.no_grad():
            self.stem.weight -= 0.8 * self.stem.weight.mean(dim=1, keepdim=True)
            self.stem.weight *= 3
            self.units.bias[0] = 5

    def forward(self, patches: Tensor) -> Outputs:
        """`patches` is [clip, frame, patch], scaled by PATCH_SCALE."""
        windows = patches.unfold(2, STEM_BANDS * PATCH_SPECTRA, STEM_STRIDE * PATCH_SPECTRA)
        stream = self.entry(self.stem(windows.contiguous()).relu_().flatten(2))
        for index, block in enumerate(self.blocks):
            if index == LOOKAHEADS.count(0):
                speech = self.speech(self.normalise(stream))[..., 0]
            stream = block(stream)
        final = self.normalise(stream)
        return Outputs(self.units(final), speech, self.teacher(final))
