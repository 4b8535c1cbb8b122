"""Targets from Whisper's frozen encoder, whose features depend little on the speaker.

Linear discriminant analysis keeps the directions that tell the aligned units apart. The network
learns to predict them, which works for speech in any language and needs no text.
"""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import scipy.linalg
import torch
from numpy.typing import NDArray

from pygrapheme.audio import RATE
from pygrapheme.disk_dict import DiskDict
from pygrapheme.progress import tracked
from pygrapheme.training.alignment import SILENCE, STATES, state_chain
from pygrapheme.training.clips import Clip, Clips, chunks
from pygrapheme.training.corpus import fingerprint
from pygrapheme.training.hardware import best_device, fast_dtype
from pygrapheme.training.network import TEACHER_SIZE
from pygrapheme.training.preparation import Corpus
from pygrapheme.training.store import ArrayStore

TEACHER_HOP = 320
_PASS_FRAMES = 600
_MOST_FRAMES = 1500
_ANALYSIS_CLIPS = 2000
_SHUFFLED_CLIPS = 2000


def _groups(clips: Iterable[Clip]) -> Iterator[list[Clip]]:
    """Short clips go through together, which is faster and closer to what Whisper knows."""
    for many in chunks(clips, _SHUFFLED_CLIPS):
        random.Random(0).shuffle(many)
        group: list[Clip] = []
        for clip in many:
            if group and sum(len(c.pcm) for c in [*group, clip]) > _PASS_FRAMES * TEACHER_HOP:
                yield group
                group = []
            group.append(clip)
        yield group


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

    def features(self, clips: Clips | list[Clip], what: str) -> Iterator[tuple[Clip, torch.Tensor]]:
        for group in _groups(tracked(clips, what, len(clips))):
            mels = [self._log_mel(clip) for clip in group]
            pieces = torch.cat(mels, dim=1).split(2 * _MOST_FRAMES, dim=1)
            hidden = torch.cat([self._encode(piece) for piece in pieces])
            yield from zip(group, hidden.split([mel.shape[1] // 2 for mel in mels]), strict=True)


def _discriminants(encoder: _Encoder, corpus: Corpus) -> NDArray[np.float32]:
    """The mean, then the projection, scaled to an average variance of one."""
    clips = corpus.clips.where(lambda c: c.alignment and c.is_real_original).sample(_ANALYSIS_CLIPS)
    width, classes = encoder.encoder.config.d_model, STATES * len(corpus.tying.graphemes)
    counts, sums = torch.zeros(classes), torch.zeros(classes, width)
    products = torch.zeros(width, width, dtype=torch.float64)
    for clip, hidden in encoder.features(clips, "Teacher analysis"):
        assert clip.alignment
        chain = state_chain(clip.words)
        units = np.repeat(corpus.tying.units_of(clip.words), STATES)
        chain[chain != SILENCE] = STATES * units + chain[chain != SILENCE] % STATES
        owners = torch.from_numpy(chain[clip.alignment.array[::2]][: len(hidden)])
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

    def key(clip: Clip) -> str:
        return fingerprint(Path(clip.record.name), len(clip.pcm))

    real = corpus.clips.where(lambda clip: clip.is_real_original)
    if todo := real.where(lambda clip: not store.find(key(clip))):
        encoder = _Encoder(name, layer)
        analysis = ArrayStore(work / f"analysis-{fingerprint(name, layer)}", np.float32)
        projection = analysis.find("projection") or analysis.add(
            "projection", _discriminants(encoder, corpus)
        )
        table = projection.array.reshape(-1, TEACHER_SIZE + 1)
        for clip, hidden in encoder.features(todo, "Teacher"):
            store.add(key(clip), (hidden.numpy() - table[:, 0]) @ table[:, 1:])
    keys = DiskDict((clip.record.name, key(clip)) for clip in real)

    def taught(clip: Clip) -> Clip:
        clip.teacher = store.find(keys.get(clip.record.original_name, ""))
        return clip

    corpus.clips = Clips(map(taught, corpus.clips), work)
