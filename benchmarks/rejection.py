"""Rejection on the test split, with half of its texts off the list. It needs the corpus."""

import sys
from dataclasses import astuple
from functools import partial

import numpy as np

from benchmarks.task import CORPUS, load_task
from pygrapheme import Model, Recognizer
from pygrapheme.audio import RATE, read_audio
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.evaluation.rejection import Rejection, rejection_trials
from pygrapheme.image import MODEL_MAGIC, pack, sections_of
from pygrapheme.manifest import read_manifest
from pygrapheme.training.classifier import Classifier
from pygrapheme.training.confidence import CENTRES, examples_of
from pygrapheme.training.noise import noise_bank, read_folder

# Places in gr_feature.
SCORE = [12]
PAPERS_SIX = [*SCORE, 2, 3, 8, 9, 10]


def main() -> None:
    if not CORPUS.is_dir():
        print("Rejection is not measured: there is no corpus.", file=sys.stderr)
        return
    model, records = Model(), read_manifest(CORPUS / "de" / "test.tsv")
    names, driving = load_task("test").names, read_audio(CORPUS / "noise/test/driving.opus")

    def measured(model: Model, condition: Condition, size: int | None = None) -> Rejection:
        recognizer_for = partial(Recognizer, model=model)
        return Rejection.of(*rejection_trials(recognizer_for, records, names, condition, size))

    print("In %: equal error rate, calibration error, right accepted, unlisted accepted")
    for title, condition in ("clean", Condition()), ("10 dB", Condition(driving, 10)):
        for size in 20, 1000, 10_000, None:
            figures = "".join(f"{value:8}" for value in astuple(measured(model, condition, size)))
            print(f"{title:6}{size or 'all':>7} names{figures}")

    background = [record.audio() for record in read_manifest(CORPUS / "de" / "background.tsv")]
    hours = sum(map(len, background)) / RATE / 3600
    for title, recognizer in ("default towns", Recognizer()), ("test list", Recognizer(names)):
        accepted = [found.accepted for pcm in background for found in recognizer.listen([pcm])]
        print(
            f"A story read aloud, {title}: {sum(accepted)} of {len(accepted)} utterances accepted,"
            f" {sum(accepted) / hours:.0f} an hour"
        )

    dev = load_task("dev")
    clips = list(zip(dev.texts, dev.clips, strict=True))
    recordings = read_folder(CORPUS / "noise" / "train")
    noises = noise_bank(np.random.default_rng(0), recordings, dev.clips, 100)
    (examples,) = examples_of(model, clips, dev.names, noises)
    features, right = np.array(examples.features, float), np.array(examples.right)
    print("Equal error rate of classifiers that are fitted on dev, clean, in %:")
    for title, centres, only in [
        ("the score alone", 0, SCORE),
        ("the paper's six features, linear", 0, PAPERS_SIX),
        ("the paper's six features, SVM", CENTRES, PAPERS_SIX),
        ("all features, linear", 0, None),
        ("all features, SVM", CENTRES, None),
    ]:
        section = Classifier.fit(features, right, centres, only).section()
        other = Model(pack(MODEL_MAGIC, sections_of(model.image) | {examples.tag: section}))
        print(f"  {title:36}{measured(other, Condition()).equal_error_rate:6}")


if __name__ == "__main__":
    main()
