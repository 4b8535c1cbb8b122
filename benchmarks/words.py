"""Word error on AN4 under a bigram of its training texts, beside PocketSphinx."""

import argparse
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import pocketsphinx

from benchmarks.task import CORPUS
from pygrapheme import Model, Recognizer, lm
from pygrapheme.audio import RATE, Pcm
from pygrapheme.evaluation.graphemes import error_rate
from pygrapheme.manifest import Record, read_manifest
from pygrapheme.methods import Method
from pygrapheme.methods.lattice import Lattice
from pygrapheme.methods.words import Words

Decode = Callable[[Pcm], str]

_HELD_OUT = ("fj", "mm")  # the speakers that the English recipe skips
_SPHINX_WEIGHTS = {"lw": 10, "fwdflatlw": 12, "bestpathlw": 13, "wip": 0.01}  # beat its own on dev


def split_of(name: str) -> tuple[list[Record], list[Record]]:
    """The records for the bigram, and those to recognise."""
    everything = read_manifest(CORPUS / "en" / "train.tsv")
    an4 = [record for record in everything if record.path.parent.name == "an4"]
    if name == "test":
        return an4, read_manifest(CORPUS / "en" / "an4-test.tsv")
    dev = [record for record in an4 if record.speaker.startswith(_HELD_OUT)]
    return [record for record in an4 if record not in dev], dev


def sphinx(bigram: Path, vocabulary: Sequence[str]) -> Decode:
    """With its own English model, and CMUdict's pronunciations."""
    entries = Path(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict")).read_text().upper()
    known = [line for line in entries.splitlines() if line.split()[0].split("(")[0] in vocabulary]
    lacking = {"RUBOUT": "R AH B AW T"}
    known += [f"{word} {phones}" for word, phones in lacking.items() if f"\n{word} " not in entries]
    bigram.with_suffix(".dict").write_text("\n".join(known) + "\n")
    engine = pocketsphinx.Decoder(
        loglevel="FATAL", **_SPHINX_WEIGHTS, lm=str(bigram), dict=str(bigram.with_suffix(".dict"))
    )
    if unknown := [word for word in vocabulary if engine.lookup_word(word) is None]:
        print(f"  PocketSphinx cannot say {unknown}")

    def decode(pcm: Pcm) -> str:
        engine.start_utt()
        engine.process_raw(pcm.tobytes(), full_utt=True)
        engine.end_utt()
        return str(engine.hyp().hypstr) if engine.hyp() else ""

    return decode


def ours(model: Model, method: Method) -> Decode:
    recognizer = Recognizer(model=model, method=method)
    return lambda pcm: recognizer.recognize(pcm, RATE).text or ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model", default="en")
    args = parser.parse_args()
    if not CORPUS.is_dir():
        print("Word error needs the corpus; set CORPUS.")
        return
    training, records = split_of(args.split)
    clips, said = [record.audio() for record in records], [r.text.split() for r in records]
    estimate, model = lm.from_words(record.text for record in training), Model(args.model)
    print(
        f"AN4 {args.split}: {sum(map(len, said))} words, {len(estimate.vocabulary)} in the bigram"
    )
    with tempfile.TemporaryDirectory() as folder:
        bigram = Path(folder, "an4.arpa")
        bigram.write_text(estimate.arpa())
        words = Words(bigram, model)
        decoders = {
            "one layer": ours(model, words),
            "two layers": ours(model, Lattice(words)),
            "PocketSphinx": sphinx(bigram, estimate.vocabulary),
        }
    for name, decode in decoders.items():
        before = time.process_time()
        heard = [decode(pcm).split() for pcm in clips]
        speed = 1000 * (time.process_time() - before) * RATE / sum(map(len, clips))
        print(
            f"  {name:14}{error_rate(said, heard):6.2f}% word error{speed:7.1f} ms of CPU a second"
        )


if __name__ == "__main__":
    main()
