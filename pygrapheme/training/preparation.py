"""Everything before the network: clips, their alignment, and the tied units."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pygrapheme.disk_dict import DiskDict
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
from pygrapheme.training.clips import Clip, Clips, chunks
from pygrapheme.training.corpus import fingerprint, load_clips
from pygrapheme.training.frontend import HOP
from pygrapheme.training.held_out import cut_words
from pygrapheme.training.recipe import Recipe
from pygrapheme.training.store import ArrayStore
from pygrapheme.training.tying import ContextStatistics, Tying, contexts_of, tie
from pygrapheme.training.weights import Weights

_FLAT_START_CLIPS = 2000
_TYING_CLIPS = 12_000
_CHUNK = 256
_SORTED_CLIPS = 8 * _CHUNK


@dataclass
class Corpus:
    clips: Clips
    tying: Tying
    held_out: list[Record]
    """Single words of the speakers who are held out."""


def _save(path: Path, array: Features | Indices) -> None:
    data = io.BytesIO()
    np.save(data, array)
    write_atomically(path, data.getvalue())


def _aligned(
    models: Gaussians, clips: Clips | list[Clip], what: str
) -> Iterator[tuple[Clip, Features, Indices]]:
    for many in chunks(tracked(clips, what, len(clips)), _SORTED_CLIPS):
        for chunk in chunks(sorted(many, key=lambda clip: clip.seconds), _CHUNK):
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


def _with_alignments(clips: Clips, models: Gaussians, work: Path) -> Iterator[Clip]:
    def key(clip: Clip) -> str:
        return fingerprint(Path(clip.record.name), clip.words, len(clip.pcm))

    store = ArrayStore(work / "alignments", np.int32)
    real = clips.where(lambda clip: clip.words and clip.is_real_original)
    todo = real.where(lambda clip: not store.find(key(clip)))
    for clip, _, path in _aligned(models, todo, "Aligning"):
        store.add(key(clip), path)
    keys = DiskDict((clip.record.name, key(clip)) for clip in real)
    for clip in clips:
        if clip.words and (known := keys.get(clip.record.original_name)):
            clip.alignment = store.find(known)
            assert clip.alignment
            clip.word_spans = _word_spans(clip.words, clip.alignment.array)
        yield clip


def prepare(recipe: Recipe, speller: Speller, work: Path, tying: Tying | None = None) -> Corpus:
    """Each stage is kept in `work`, and is not done again."""
    work.mkdir(parents=True, exist_ok=True)
    loaded = Clips(
        (c for source in recipe.sources for c in load_clips(source, speller, work)), work
    )
    if not any(c.words and not c.is_held_out and not c.record.original for c in loaded):
        raise GraphemeError("training needs recordings with texts")
    note(f"{len(loaded):,} clips, {loaded.seconds / 3600:.1f} hours")
    if tying is not None:  # a few clips of one speaker would align too poorly to be cut
        return Corpus(loaded.where(lambda clip: not clip.is_held_out), tying, [])

    def sample(count: int, synthetic: bool) -> list[Clip]:
        labelled = (c for c in loaded if c.words and not c.is_held_out and not c.record.original)
        return Clips((c for c in labelled if c.source.synthetic == synthetic), work).sample(count)

    graphemes = len(speller.graphemes)
    models_file, tying_file = work / "monographemes.npy", work / "tying.npy"
    if recipe.keep_units and not tying_file.exists():
        _save(tying_file, _earlier_units(recipe, graphemes))
    if not models_file.exists():
        chosen = sample(_FLAT_START_CLIPS, False) or sample(_FLAT_START_CLIPS, True)
        models = train_monographemes(chosen, graphemes)
        _save(models_file, np.stack([models.means, models.variances]))
    models = Gaussians(*np.load(models_file))
    if not tying_file.exists():
        # Synthetic speech adds the contexts of names, which the real texts lack.
        chosen = sample(_TYING_CLIPS, False) + sample(_TYING_CLIPS // 2, True)
        _save(tying_file, _tie_units(models, chosen, graphemes, recipe.units).units)

    clips = Clips(_with_alignments(loaded, models, work), work)
    held_out = (c for c in clips if c.is_held_out and c.alignment and c.is_real_original)
    words = cut_words(held_out, speller, work / "held-out.tsv")
    return Corpus(clips.where(lambda clip: not clip.is_held_out), Tying(np.load(tying_file)), words)
