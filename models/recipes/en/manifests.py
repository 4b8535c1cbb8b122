"""Sorts the English recordings into one manifest for each kind of speech.

Clips with a misread word are left out, since their text is not what was said.
"""

import argparse
import csv
import re
from pathlib import Path

from pygrapheme.manifest import Record, read_manifest

_MISREAD_UP_TO = 5


def write_manifest(path: Path, records: list[Record]) -> None:
    def text(record: Record) -> str:
        # AN4 has no article: its "A" is the letter.
        return re.sub(r"\bA\b", "AY", record.text) if path.stem == "an4" else record.text

    rows = (f"{record.path}\t{text(record)}\t{record.speaker}\n" for record in records)
    path.write_text("path\ttext\tspeaker\n" + "".join(rows), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="folder with train.tsv")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()

    with (args.corpus / "reading-scores.tsv").open(encoding="utf-8") as file:
        scores = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        misread = {Path(s["path"]).name for s in scores if float(s["accuracy"]) <= _MISREAD_UP_TO}
    native = read_manifest(args.corpus / "train.tsv")
    learners = read_manifest(args.corpus / "reading-train.tsv")
    kinds = {
        "an4": [record for record in native if record.path.parent.name == "an4"],
        "librispeech": [record for record in native if record.path.parent.name != "an4"],
        "learners": [record for record in learners if record.path.name not in misread],
    }
    args.out.mkdir(parents=True, exist_ok=True)
    for kind, records in kinds.items():
        write_manifest(args.out / f"{kind}.tsv", records)


if __name__ == "__main__":
    main()
