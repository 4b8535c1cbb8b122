"""A whole training run: manifests in, model image out."""

import os
from pathlib import Path

import torch
from torch import distributed

from pygrapheme.audio import Samples
from pygrapheme.errors import GraphemeError
from pygrapheme.evaluation.accuracy import Accuracy, run_trials
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.files import file_error, write_atomically
from pygrapheme.image import MODEL_MAGIC, pack, sections_of
from pygrapheme.languages.compiler import compile_language
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lexicon.reader import read_table
from pygrapheme.manifest import read_manifest
from pygrapheme.model import Model
from pygrapheme.progress import note
from pygrapheme.recognizer import Recognizer
from pygrapheme.training.batches import Batches
from pygrapheme.training.calibration import calibration_of
from pygrapheme.training.classic.run import train_classic
from pygrapheme.training.confidence import with_confidence
from pygrapheme.training.corpus import fingerprint
from pygrapheme.training.edit_costs import with_edit_costs
from pygrapheme.training.export import Scoring, network_section
from pygrapheme.training.loop import CHECKPOINT, fit
from pygrapheme.training.network import Network
from pygrapheme.training.preparation import Corpus, prepare
from pygrapheme.training.recipe import Recipe
from pygrapheme.training.restore import network_of, tying_of
from pygrapheme.training.teacher import attach_teacher
from pygrapheme.training.weights import Weights


def _claim(work: Path, recipe: Recipe, speller: Speller) -> None:
    """Going on from another run's checkpoint would give a model of the wrong data."""
    manifests = sorted(str(source.manifest.resolve()) for source in recipe.sources)
    identity = fingerprint(
        manifests, speller.graphemes, recipe.units, recipe.start or recipe.base
    ).encode()
    marker = work / "identity"
    try:
        work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise file_error(work, error) from error
    has_learnt = any(work.glob("*.npy")) or (work / CHECKPOINT).exists()
    if has_learnt and marker.exists() and marker.read_bytes() != identity:
        raise GraphemeError(f"{work}: it holds a run on other data; choose another --work folder")
    write_atomically(marker, identity)


def _check(recipe: Recipe, base: Model | None) -> None:
    if recipe.scorer not in ("network", "classic"):
        raise GraphemeError(f'the scorer must be "network" or "classic", not {recipe.scorer!r}')
    if recipe.scorer == "classic" and (base or recipe.start or recipe.teacher):
        raise GraphemeError("the classic scorer learns from nothing but its recordings")
    if base and (recipe.teacher or not {"RULE", "NETW"} <= sections_of(base.image).keys()):
        raise GraphemeError("adapting takes a network with its spelling rules, and no teacher")


def corpus_of(recipe: Recipe, base: Model | None, work: Path) -> Corpus:
    speller = Speller(base.image if base else pack(MODEL_MAGIC, compile_language(recipe.language)))
    _claim(work, recipe, speller)
    corpus = prepare(recipe, speller, work, tying_of(base) if base else None)
    if recipe.teacher:
        attach_teacher(corpus, recipe.teacher, recipe.teacher_layer, work)
    return corpus


def run(recipe: Recipe, output: Path, work: Path) -> None:
    """Until the run ends, the latest model and its float weights lie in `work`."""
    dev = read_manifest(recipe.dev) if recipe.dev else []
    names = (
        read_table(recipe.dev_names).texts if recipe.dev_names else sorted({r.text for r in dev})
    )
    base = Model(recipe.base) if recipe.base else None
    _check(recipe, base)
    if not output.parent.is_dir():
        raise GraphemeError(f"{output.parent}: no such folder")
    if int(os.environ.get("WORLD_SIZE", "1")) > 1:
        distributed.init_process_group()
    rank = distributed.get_rank() if distributed.is_initialized() else 0
    if rank:  # the first process fills the caches in `work`, which all share
        distributed.barrier()
    corpus = corpus_of(recipe, base, work)
    if distributed.is_initialized() and not rank:
        distributed.barrier()

    scored = {"Dev": dev, "Held-out speakers": corpus.held_out}
    names = list(dict.fromkeys([*names, *(record.text for record in corpus.held_out)]))

    def finish(image: bytes, noises: Samples) -> None:
        for add in with_edit_costs, with_confidence:
            image = add(image, dev or corpus.held_out, names, noises)
        write_atomically(output, image)
        note(f"{output}: {len(image):,} bytes")

    if recipe.scorer == "classic":
        finish(*train_classic(corpus, recipe))
        return
    batches = Batches(corpus, recipe, rank)
    patches, counts = calibration_of(batches)

    def save(network: Network) -> bytes:
        weights = Weights(network, corpus.tying, counts)
        weights.save(work / "weights.npz")
        if base:
            adapted = network_section(network, patches)
            image = pack(MODEL_MAGIC, {**sections_of(base.image), "NETW": adapted})
        else:
            image = weights.image(recipe.language, patches, Scoring())
        write_atomically(work / "latest.model", image)
        for title, records in scored.items():
            if records:
                found = Accuracy.of(
                    run_trials(Recognizer(names, Model(image)), records, Condition())
                )
                note(f"{title}: top-1 {found.top1.percent}%, top-10 {found.top10.percent}%")
        return image

    torch.manual_seed(recipe.seed)
    network = fit(network_of(base) if base else Network(len(counts)), batches, work, save)
    if not rank:
        finish(save(network), batches.noises)
    if distributed.is_initialized():
        distributed.destroy_process_group()
