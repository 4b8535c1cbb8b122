"""Targets from Whisper's frozen encoder, whose features depend little on the speaker.

Linear discriminant analysis keeps the directions that tell the aligned units apart. The network
learns to predict them, which works for speech in any language and needs no text.
"""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scipy.linalg
import torch
from numpy.typing import NDArray

from pygrapheme.audio import RATE
from pygrapheme.progress import tracked
from pygrapheme.training.alignment import SILENCE, STATES, state_chain
from pygrapheme.training.corpus import Clip, fingerprint
from pygrapheme.training.hardware import best_device, fast_dtype
from pygrapheme.training.network import TEACHER_SIZE
from pygrapheme.training.preparation import Corpus
from pygrapheme.training.store import ArrayStore

TEACHER_HOP = 320
_PASS_FRAMES = 600
_MOST_FRAMES = 1500
_ANALYSIS_CLIPS = 2000


class _Encoder:
    def __init__(self, name: str, layer: int) -> None:
        from transformers import WhisperFeatureExtractor, WhisperModel

        self.device = best_device()
        self.dtype = fast_dtype(self.device)
        self.extractor = WhisperFeatureExtractor.from_pretrained(name)
        self.encoder = WhisperModel.from_pretrained(name).encoder.to(self.device, self.dtype).eval()
        self.layers = self.encoder.layers[:layer]

    def _log_mel(self, clip: Clip) -> torch.Tensor:
        audio = np.pad(clip.pcm, (0, -len(clip.pcm) % TEACHER_HOP)).astype(np.float32)
        audio *= 0.5 / max(np.abs(audio).max(), 1)
        features = self.extractor(audio, sampling_rate=RATE, padding="longest", truncation=False)
        return torch.from_numpy(np.asarray(features.input_features[0]))

    @torch.no_grad()
    def _encode(self, log_mel: torch.Tensor) -> torch.Tensor:
        """The encoder's own forward pass insists on 30 s, which would mostly be padding."""
        gelu = torch.nn.functional.gelu
        hidden = gelu(self.encoder.conv1(log_mel[None].to(self.device, self.dtype)))
        hidden = gelu(self.encoder.conv2(hidden)).transpose(1, 2)
        hidden = hidden + self.encoder.embed_positions.weight[: hidden.shape[1]]
        for layer in self.layers:
            hidden = layer(hidden, None)
        return torch.nn.functional.layer_norm(hidden[0].float(), hidden.shape[-1:]).cpu()

    def features(self, clips: list[Clip], what: str) -> Iterator[tuple[Clip, torch.Tensor]]:
        """Short clips go through together, which is faster and closer to what Whisper knows."""
        groups: list[list[Clip]] = []
        frames = _PASS_FRAMES
        for clip in clips:
            frames += len(clip.pcm) // TEACHER_HOP
            if frames > _PASS_FRAMES:
                groups.append([])
                frames = len(clip.pcm) // TEACHER_HOP
            groups[-1].append(clip)
        for group in tracked(groups, what, len(groups)):
            mels = [self._log_mel(clip) for clip in group]
            pieces = torch.cat(mels, dim=1).split(2 * _MOST_FRAMES, dim=1)
            hidden = torch.cat([self._encode(piece) for piece in pieces])
            yield from zip(group, hidden.split([mel.shape[1] // 2 for mel in mels]), strict=True)


def _discriminants(encoder: _Encoder, corpus: Corpus) -> NDArray[np.float32]:
    """The mean, then the projection, scaled to an average variance of one."""
    aligned = [clip for clip in corpus.clips if clip.record.name in corpus.paths]
    clips = random.Random(0).sample(aligned, min(len(aligned), _ANALYSIS_CLIPS))
    width, classes = encoder.encoder.config.d_model, STATES * len(corpus.tying.graphemes)
    counts, sums = torch.zeros(classes), torch.zeros(classes, width)
    products = torch.zeros(width, width, dtype=torch.float64)
    for clip, hidden in encoder.features(clips, "Teacher analysis"):
        chain = state_chain(clip.words)
        units = np.repeat(corpus.tying.units_of(clip.words), STATES)
        chain[chain != SILENCE] = STATES * units + chain[chain != SILENCE] % STATES
        owners = torch.from_numpy(chain[corpus.paths[clip.record.name][::2]][: len(hidden)])
        kept = (owners != SILENCE) | (torch.arange(len(owners)) % 4 == 0)
        owners, hidden = owners[kept], hidden[: len(kept)][kept]
        counts += torch.bincount(owners, minlength=classes)
        sums.index_add_(0, owners, hidden)
        products += hidden.T @ hidden
    mean = (sums.sum(dim=0) / counts.sum()).numpy()
    between = ((sums.T / counts.clamp(min=1)) @ sums / counts.sum()).numpy() - np.outer(mean, mean)
    within = (products / counts.sum()).numpy() - np.outer(mean, mean) - between
    within += 0.02 * np.median(within.diagonal()) * np.eye(width)
    gains, directions = scipy.linalg.eigh(between, within)
    projection = directions[:, -TEACHER_SIZE:] / np.sqrt(1 + gains[-TEACHER_SIZE:].mean())
    return np.column_stack([mean, projection]).astype(np.float32)


def attach_teacher(corpus: Corpus, name: str, layer: int, work: Path) -> None:
    """Gives each real clip, and each altered copy of one, its targets."""
    store = ArrayStore(work / f"teacher-{fingerprint(name, layer)}", np.float16)
    keys = {
        clip.record.name: fingerprint(Path(clip.record.name), len(clip.pcm))
        for clip in corpus.clips
        if clip.is_real_original
    }
    todo = [c for c in corpus.clips if c.is_real_original and keys[c.record.name] not in store]
    if todo:
        encoder = _Encoder(name, layer)
        analysis = ArrayStore(work / f"analysis-{fingerprint(name, layer)}", np.float32)
        if "projection" not in analysis:
            analysis.add("projection", _discriminants(encoder, corpus))
        table = analysis["projection"].reshape(-1, TEACHER_SIZE + 1)
        random.Random(0).shuffle(todo)
        for clip, hidden in encoder.features(todo, "Teacher"):
            store.add(keys[clip.record.name], (hidden.numpy() - table[:, 0]) @ table[:, 1:])
    for clip in corpus.clips:
        if key := keys.get(clip.record.original_name):
            clip.teacher = store[key].reshape(-1, TEACHER_SIZE)
