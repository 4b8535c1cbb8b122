"""What each ingredient is worth: short runs from random weights, each with one left out.

It takes the speech and the caches that `make model` leaves in build/de.
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from pygrapheme.audio import read_audio
from pygrapheme.evaluation.accuracy import Accuracy, run_trials
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.lexicon.reader import read_table
from pygrapheme.manifest import read_manifest
from pygrapheme.model import Model
from pygrapheme.recognizer import Recognizer
from pygrapheme.training.batches import Batches
from pygrapheme.training.calibration import calibration_of
from pygrapheme.training.export import Scoring
from pygrapheme.training.loop import fit
from pygrapheme.training.network import Network
from pygrapheme.training.preparation import Corpus
from pygrapheme.training.recipe import Recipe, read_recipe
from pygrapheme.training.run import corpus_of
from pygrapheme.training.weights import Weights

_BUILD = Path("build/de")
_STEPS, _BATCH_FRAMES = 3000, 2400
_SNR = 5


@dataclass(frozen=True)
class Variant:
    without: tuple[str, ...] = ()
    """How the names of the manifests begin that are left out."""
    noise: bool = True
    teacher: bool = True
    seed: int = 0


VARIANTS = {
    "everything": Variant(),
    "no-noise": Variant(noise=False),
    "no-altered": Variant(("altered",)),
    "no-pico": Variant(("pico",)),
    "no-kokoro": Variant(("kokoro",)),
    "no-espeak": Variant(("espeak",)),
    "no-teacher": Variant(teacher=False),
    "no-synthesisers": Variant(("pico", "kokoro", "espeak")),
    "another-seed": Variant(seed=1),
}


def trained(recipe: Recipe, corpus: Corpus, variant: Variant, work: Path) -> Model:
    short = replace(
        recipe,
        start=None,
        start_share=0,
        steps=_STEPS,
        batch_frames=_BATCH_FRAMES,
        quiet_share=recipe.quiet_share if variant.noise else 1,
        teacher_weight=recipe.teacher_weight * variant.teacher,
        seed=variant.seed,
    )
    clips = corpus.clips.where(
        lambda clip: (
            (clip.words or variant.teacher)
            and not clip.source.manifest.name.startswith(variant.without)
        )
    )
    batches = Batches(replace(corpus, clips=clips), short)
    patches, counts = calibration_of(batches)
    work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(variant.seed)
    network = fit(Network(len(counts)), batches, work, lambda _: None)
    return Model(Weights(network, corpus.tying, counts).image(recipe.language, patches, Scoring()))


def main() -> None:
    recipe = read_recipe(Path("models/recipes/de/recipe.toml"))
    assert recipe.dev and recipe.dev_names and recipe.noise
    corpus = corpus_of(recipe, None, _BUILD / "work")
    dev, names = read_manifest(recipe.dev), read_table(recipe.dev_names).texts
    noise = np.concatenate([read_audio(path) for path in sorted(recipe.noise.iterdir())])
    trials = (dev, Condition()), (dev, Condition(noise, _SNR)), (corpus.held_out, Condition())
    print(f"Top-1 %: dev, dev at {_SNR} dB, {len(corpus.held_out)} words of held-out speakers")
    for title in sys.argv[1:] or VARIANTS:
        model = trained(recipe, corpus, VARIANTS[title], _BUILD / "ablations" / title)
        recognizer = Recognizer([*names, *(record.text for record in corpus.held_out)], model)
        found = (Accuracy.of(run_trials(recognizer, *trial)).top1.percent for trial in trials)
        print(title, *found, sep="\t", flush=True)


if __name__ == "__main__":
    main()
