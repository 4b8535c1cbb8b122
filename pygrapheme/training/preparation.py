"""Everything before the network: clips, their alignment, and the tied units."""

import io
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pygrapheme.errors import GraphemeError
from pygrapheme.files import write_atomically
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.manifest import Record
from pygrapheme.progress import note, tracked
from pygrapheme.training.alignment import (
    SILENCE,
    STATES,
    Features,
    Gaussians,
    Indices,
    align,
    cepstra,
    state_chain,
    train_monographemes,
)
from pygrapheme.training.corpus import Clip, fingerprint, load_clips
from pygrapheme.training.frontend import HOP
from pygrapheme.training.held_out import cut_words
from pygrapheme.training.recipe import Recipe
from pygrapheme.training.store import ArrayStore
from pygrapheme.training.tying import ContextStatistics, Tying, contexts_of, tie
from pygrapheme.training.weights import Weights

_FLAT_START_CLIPS = 2000
_TYING_CLIPS = 12_000
_CHUNK = 256


@dataclass(frozen=True)
class Corpus:
    clips: list[Clip]
    tying: Tying
    paths: dict[str, Indices]
    """For each real recording, the position in its state chain at each 10 ms."""
    held_out: list[Record]
    """Single words of the speakers who are held out."""


def _save(path: Path, array: Features | Indices) -> None:
    data = io.BytesIO()
    np.save(data, array)
    write_atomically(path, data.getvalue())


def _sample(clips: list[Clip], count: int) -> list[Clip]:
    return random.Random(0).sample(clips, min(count, len(clips)))


def _aligned(
    models: Gaussians, clips: list[Clip], what: str
) -> Iterator[tuple[Clip, Features, Indices]]:
    clips = sorted(clips, key=lambda clip: clip.seconds)
    starts = range(0, len(clips), _CHUNK)
    for start in tracked(starts, what, len(starts)):
        chunk = clips[start : start + _CHUNK]
        features = [cepstra(clip) for clip in chunk]
        paths = align(models, features, [state_chain(clip.words) for clip in chunk])
        yield from zip(chunk, features, paths, strict=True)


def _tie_units(models: Gaussians, clips: list[Clip], graphemes: int, units: int) -> Tying:
    statistics = ContextStatistics(models.means.shape[1])
    for clip, frames, path in _aligned(models, clips, "Tying"):
        chain = state_chain(clip.words)
        states = np.split(frames, np.searchsorted(path, np.arange(1, len(chain))))
        spoken = [state for state, model in zip(states, chain, strict=True) if model != SILENCE]
        for index, context in enumerate(contexts_of(clip.words)):
            statistics.add(context, spoken[STATES * index : STATES * (index + 1)])
    return tie(statistics, graphemes, units)


def _word_spans(words: list[bytes], path: Indices) -> Indices:
    pauses = np.flatnonzero(state_chain(words) == SILENCE)
    frames = np.searchsorted(path, np.stack([pauses[:-1] + 1, pauses[1:]], axis=1))
    return frames * HOP + HOP


def _earlier_units(recipe: Recipe, graphemes: int) -> Indices:
    units = Weights.load(recipe.start).tying.units if recipe.start else None
    if units is None or len(units) != graphemes + 1:
        raise GraphemeError("keep_units needs a start with this language's graphemes")
    return units


def prepare(recipe: Recipe, speller: Speller, work: Path, tying: Tying | None = None) -> Corpus:
    """Each stage is kept in `work`, and is not done again."""
    clips = [clip for source in recipe.sources for clip in load_clips(source, speller, work)]
    held_out = [c for c in clips if c.is_held_out and c.words and c.is_real_original]
    clips = [clip for clip in clips if not clip.is_held_out]
    labelled = [clip for clip in clips if clip.words and clip.record.original is None]
    if not labelled:
        raise GraphemeError("training needs recordings with texts")
    real = [clip for clip in labelled if clip.is_real_original]
    graphemes = len(speller.graphemes)
    note(f"{len(clips):,} clips, {sum(clip.seconds for clip in clips) / 3600:.1f} hours")

    if tying is not None:  # a few clips of one speaker would align too poorly to be cut
        return Corpus(clips, tying, {}, [])
    models_file, tying_file = work / "monographemes.npy", work / "tying.npy"
    if not models_file.exists():
        models = train_monographemes(_sample(real or labelled, _FLAT_START_CLIPS), graphemes)
        _save(models_file, np.stack([models.means, models.variances]))
    models = Gaussians(*np.load(models_file))
    if recipe.keep_units and not tying_file.exists():
        _save(tying_file, _earlier_units(recipe, graphemes))
    if not tying_file.exists():
        # Synthetic speech adds the contexts of names, which the real texts lack.
        synthetic = [clip for clip in labelled if not clip.is_real_original]
        chosen = _sample(real, _TYING_CLIPS) + _sample(synthetic, _TYING_CLIPS // 2)
        _save(tying_file, _tie_units(models, chosen, graphemes, recipe.units).units)
    tying = Tying(np.load(tying_file))

    def key(clip: Clip) -> str:
        return fingerprint(Path(clip.record.name), clip.words, len(clip.pcm))

    store = ArrayStore(work / "alignments", np.int32)
    todo = [clip for clip in real + held_out if key(clip) not in store]
    for clip, _, path in _aligned(models, todo, "Aligning"):
        store.add(key(clip), path)
    paths = {clip.record.name: store[key(clip)] for clip in real}
    for clip in clips:
        known = paths.get(clip.record.original_name)
        if known is not None and clip.words:
            clip.word_spans = _word_spans(clip.words, known)
    for clip in held_out:
        clip.word_spans = _word_spans(clip.words, store[key(clip)])
    return Corpus(clips, tying, paths, cut_words(held_out, speller, work / "held-out.tsv"))
