"""Which recording says what: our manifests, and the usual corpora as they are downloaded."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from pygrapheme.audio import Pcm, read_audio
from pygrapheme.errors import GraphemeError
from pygrapheme.files import read_text
from pygrapheme.progress import note


@dataclass(frozen=True, slots=True)
class Record:
    path: Path
    text: str
    speaker: str
    original: Path | None = None
    """The recording that this one is an altered copy of, with the same timing."""
    span: tuple[float, float] | None = None
    """In seconds, if only a part of the file is meant."""

    @property
    def name(self) -> str:
        return f"{self.path} at {self.span} s" if self.span else str(self.path)

    @property
    def original_name(self) -> str:
        return str(self.original) if self.original else self.name

    def audio(self) -> Pcm:
        return read_audio(self.path, span=self.span)


def read_manifest(path: Path) -> list[Record]:
    """Reads a TSV of ours or of Common Voice, or a folder of Common Voice, Kaldi or MLS."""
    if not path.is_dir():
        return _table(path)
    readers = {
        "wav.scp": _kaldi,
        "transcripts.txt": _multilingual_librispeech,
        "train/transcripts.txt": _multilingual_librispeech,
        "train.tsv": _table,
    }
    for name, reader in readers.items():
        if (path / name).is_file():
            return reader(path / name)
    raise GraphemeError(f"{path}: the folder has none of {', '.join(readers)}")


def _table(path: Path) -> list[Record]:
    lines = io.StringIO(read_text(path), newline=None)
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    columns, folder = set(rows.fieldnames or ()), path.parent.resolve()
    if {"path", "sentence", "client_id"} <= columns:
        return [Record(folder / "clips" / r["path"], r["sentence"], r["client_id"]) for r in rows]
    has_spans = {"start_seconds", "end_seconds"} <= columns
    if not {"path", "text"} <= columns:
        raise GraphemeError(f"{path}: a manifest needs tab-separated columns 'path' and 'text'")
    try:
        return [
            Record(
                folder / row["path"],
                row["text"].strip(),
                row.get("speaker", ""),
                folder / row["original"] if row.get("original") else None,
                (float(row["start_seconds"]), float(row["end_seconds"]))
                if has_spans and row["end_seconds"]
                else None,
            )
            for row in rows
            if row["path"].strip()
        ]
    except ValueError as error:
        raise GraphemeError(f"{path}, line {rows.line_num}: {error}") from error


def _keyed_lines(path: Path) -> dict[str, str]:
    lines = (line.split(maxsplit=1) for line in read_text(path).splitlines())
    return {parts[0]: "".join(parts[1:]).strip() for parts in lines if parts}


def _multilingual_librispeech(transcripts: Path) -> list[Record]:
    audio = transcripts.parent.resolve() / "audio"
    suffix = ".opus" if next(audio.glob("*/*/*.opus"), None) else ".flac"
    return [
        Record(audio.joinpath(*key.split("_")[:2], key + suffix), text, key.split("_")[0])
        for key, text in _keyed_lines(transcripts).items()
    ]


def _kaldi(scp: Path) -> list[Record]:
    """As in Kaldi, paths are relative to the working folder. Commands in wav.scp are not run."""
    files, texts = _keyed_lines(scp), _keyed_lines(scp.with_name("text"))
    speakers, segments = (
        _keyed_lines(path) if path.exists() else {}
        for path in (scp.with_name("utt2spk"), scp.with_name("segments"))
    )
    records = []
    for key, text in texts.items():
        try:
            recording, *times = segments[key].split() if segments else [key]
            span = (float(times[0]), float(times[1])) if segments else None
            file = files[recording]
        except (LookupError, ValueError):
            note(f"Left out {scp.parent}: {key} has no sound entry in segments or wav.scp")
            continue
        if file.endswith("|"):
            note(f"Left out {scp.parent}: {key} comes from a command; give its file instead")
        else:
            records.append(Record(Path(file).resolve(), text, speakers.get(key, ""), span=span))
    return records
