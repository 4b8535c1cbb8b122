"""What the export has to know of the training data."""

from collections.abc import Iterator

import numpy as np
import torch

from pygrapheme.audio import RATE, window_powers
from pygrapheme.image import MODEL_MAGIC, pack
from pygrapheme.training.batches import Batches
from pygrapheme.training.clips import Clips
from pygrapheme.training.export import Floats
from pygrapheme.training.frontend import HOP, frontend_section, patches_of

_BATCHES = 12
_CLEAN_CLIPS = 300
_LONGEST = 2 * RATE
_SILENCE = 10**-3.5
_FIRST_FRAMES = (2, 12)


def _clean_patches(clips: Clips) -> Iterator[torch.Tensor]:
    frontend = pack(MODEL_MAGIC, {"FRNT": frontend_section()})
    for clip in clips.sample(_CLEAN_CLIPS):
        powers = window_powers(clip.pcm.astype(np.float32), HOP)
        onset = HOP * int(np.argmax(powers > _SILENCE * powers.max()))
        whole, tight = (patches_of(frontend, clip.pcm[at:][:_LONGEST]) for at in (0, onset))
        for patches in whole, *(tight[:frames] for frames in _FIRST_FRAMES):
            if len(patches):
                yield torch.from_numpy(patches)[None]


def calibration_of(batches: Batches) -> tuple[list[torch.Tensor], Floats]:
    """Patches for the ranges, and how often each unit occurs.

    Clean and tightly cut speech goes further than training's rooms and noise, and would clip.
    """
    sample = list(batches.draw(0))
    patches = [*(batch.patches for batch in sample[:_BATCHES]), *_clean_patches(batches.clips)]
    units = torch.cat([batch.units for batch in sample])
    return patches, np.bincount(units, minlength=len(batches.corpus.tying.graphemes)).astype(float)
