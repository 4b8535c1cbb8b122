"""The reading check's three rates, with one layer and two."""

import argparse
import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve

from benchmarks.task import CORPUS
from pygrapheme import Model, Recognizer
from pygrapheme.files import read_text
from pygrapheme.frames import record, replay
from pygrapheme.manifest import Record, read_manifest
from pygrapheme.methods.reading import Reading
from pygrapheme.native import ffi, lib

_MISREAD_UP_TO = 5
_HELD_OUT = ("5", "7")  # the ends of the speakers that the English recipe skips
_FALSE_ALARMS = 0.1

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Word:
    doubt: float
    is_flagged: bool
    signs: list[int] | None
    """If it was the classifier that judged it."""


def split_of(name: str) -> tuple[list[Record], Flags]:
    """The records, and for each of their words whether the raters found it misread."""
    records = read_manifest(CORPUS / "en" / f"reading-{'test' if name == 'test' else 'train'}.tsv")
    if name != "test":
        records = [one for one in records if one.speaker.endswith(_HELD_OUT) == (name == "dev")]
    rows = read_text(CORPUS / "en" / "reading-scores.tsv").splitlines()
    misread = defaultdict(list)
    for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE):
        misread[Path(row["path"]).name].append(float(row["accuracy"]) <= _MISREAD_UP_TO)
    return records, np.concatenate([misread[one.path.name] for one in records])


def words_of(marks: ffi.CData) -> list[Word]:
    found, signs = [], ffi.new("int32_t[]", lib.BRIDGE_SIGN_COUNT)
    for index, mark in enumerate(marks):
        lib.bridge_signs(marks, len(marks), index, signs)
        is_flagged = mark.verdict != lib.GR_WORD_CORRECT
        found.append(Word(mark.doubt_q15 / 2**15, is_flagged, [*signs] if mark.is_whole else None))
    return found


def checked(model: Model, records: list[Record]) -> dict[str, list[Word]]:
    words: dict[str, list[Word]] = defaultdict(list)
    for one in records:
        reading = Reading(one.text)
        methods = {"one layer": reading, "two layers": reading.in_two_layers()}
        frames = record(Recognizer(model=model, method=reading).stream(), one.audio())
        for name, method in methods.items():
            stream = Recognizer(model=model, method=method).stream()
            replay(stream, frames)
            words[name] += words_of(reading.core_marks(stream))
    return words


def threshold_of(doubts: NDArray[np.float64], misread: Flags) -> float:
    """The lowest one that keeps to the share of false alarms."""
    false_alarms, _, thresholds = roc_curve(misread, doubts, drop_intermediate=False)
    return float(thresholds[false_alarms <= _FALSE_ALARMS][-1])


def rates(flagged: Flags, misread: Flags) -> str:
    shares = flagged[misread].mean(), flagged[~misread].mean(), 1 - misread[flagged].mean()
    return "".join(f"{100 * share:16.1f}" for share in shares)


def print_fit(words: list[Word], misread: Flags) -> None:
    signs = np.array([word.signs for word in words if word.signs]) / 256
    judged = misread[[word.signs is not None for word in words]]
    fitted = LogisticRegression().fit(signs, judged)
    weights, bias = (
        np.rint(256 * x).astype(int).tolist() for x in (fitted.coef_, fitted.intercept_)
    )
    print(f"For csrc/tutor/doubt.c: weights_q8 {weights[0]}, bias_q8 {bias[0]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model", default="en")
    parser.add_argument(
        "--fit", action="store_true", help="fit the regression, on all training speakers but dev"
    )
    args = parser.parse_args()
    if not CORPUS.is_dir():
        print("The reading check needs the corpus; set CORPUS.")
        return
    split = "train" if args.fit else args.split
    records, misread = split_of(split)
    print(f"Reading {split}: {len(misread):,} words, {misread.sum():,} misread; in per cent")
    print(f"{'':36}{'errors found':>16}{'false alarms':>16}{'wrong feedback':>16}")
    found = checked(Model(args.model), records)
    for name, words in found.items():
        doubts = np.array([word.doubt for word in words])
        threshold = threshold_of(doubts, misread)
        print(f"{f'{name}, threshold {threshold:.3f}':36}{rates(doubts >= threshold, misread)}")
        print(f"{f'{name}, default':36}{rates(np.array([w.is_flagged for w in words]), misread)}")
    if args.fit:
        print_fit(found["one layer"], misread)


if __name__ == "__main__":
    main()
