"""Manifests: which recording says what."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from pygrapheme.errors import GraphemeError
from pygrapheme.files import read_text


@dataclass(frozen=True, slots=True)
class Record:
    path: Path
    text: str
    speaker: str
    original: Path | None = None
    """The recording that this one is an altered copy of, with the same timing."""


def read_manifest(path: Path) -> list[Record]:
    """Reads a TSV with `path` and `text`, and perhaps `speaker` and `original`."""
    lines = io.StringIO(read_text(path), newline=None)
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if not {"path", "text"} <= set(rows.fieldnames or ()):
        raise GraphemeError(f"{path}: a manifest needs tab-separated columns 'path' and 'text'")
    folder = path.parent.resolve()
    return [
        Record(
            folder / row["path"],
            row["text"].strip(),
            row.get("speaker", ""),
            folder / row["original"] if row.get("original") else None,
        )
        for row in rows
        if row["path"].strip()
    ]
