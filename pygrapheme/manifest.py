"""Which recording says what: our manifests, and the usual corpora as they are downloaded."""

import csv
import io
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pygrapheme.audio import Pcm, read_audio
from pygrapheme.disk_dict import DiskDict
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
    return list(records_of(path))


def records_of(path: Path) -> Iterator[Record]:
    """The same, one at a time."""
    file, reader = _layout(path)
    return reader(file)


def count_records(path: Path) -> int:
    """Roughly, for a progress bar."""
    return sum(1 for _ in _lines(_layout(path)[0]))


def _layout(path: Path) -> tuple[Path, Callable[[Path], Iterator[Record]]]:
    """The file that has a line for each record, and its reader."""
    if not path.is_dir():
        return path, _table
    readers = {
        "wav.scp": _kaldi,
        "transcripts.txt": _multilingual_librispeech,
        "train/transcripts.txt": _multilingual_librispeech,
        "train.tsv": _table,
    }
    for name, reader in readers.items():
        if (path / name).is_file():
            return path / ("text" if reader is _kaldi else name), reader
    raise GraphemeError(f"{path}: the folder has none of {', '.join(readers)}")


def _lines(path: Path) -> Iterator[str]:
    """Large corpora come in UTF-8, which is read in pieces. Any other text is read whole."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            if file.seekable() and not any("\0" in line for line in file):
                file.seek(0)
                yield from file
                return
    except (OSError, UnicodeError):
        pass
    yield from io.StringIO(read_text(path), newline=None)


def _rows(path: Path) -> "csv.DictReader[Any]":
    """Common Voice quotes nothing, and its sentences may begin with a quotation mark."""
    lines = _lines(path)
    header = next(lines, "")
    delimiter = next((mark for mark in "\t;," if mark in header), "\t")
    headings = [
        cell.strip().lower() for cell in next(csv.reader([header], delimiter=delimiter), [])
    ]
    is_quoted = delimiter != "\t" or header.startswith('"')
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    return csv.DictReader(
        lines, headings, restval="", delimiter=delimiter, quoting=quoting, strict=True
    )


def _file(folder: Path, written: str) -> Path:
    """The manifest may come from Windows."""
    path = folder / written.strip()
    if "\\" in written and not path.exists():
        return folder / written.strip().replace("\\", "/")
    return path


def _span(row: Mapping[str, str]) -> tuple[float, float] | None:
    start, end = (
        row.get(f"{edge}_seconds", "").strip().replace(",", ".") for edge in ("start", "end")
    )
    span = float(start or 0), float(end or math.inf)
    if not 0 <= span[0] < span[1]:
        raise ValueError(f"{start} to {end} is no span of time")
    return span if start or end else None


def _own_records(path: Path, rows: "csv.DictReader[Any]") -> Iterator[Record]:
    folder = path.parent.resolve()
    for row in (row for row in rows if row["path"].strip()):
        try:
            if rows.reader.dialect.delimiter != "\t" and "".join(row.get(None, "")).strip():
                raise ValueError("more cells than the header has; quote the text")
            span = _span(row)
        except ValueError as error:
            note(f"Left out {path}, line {rows.line_num + 1}: {error}")
            continue
        original = _file(folder, row["original"]) if row.get("original") else None
        text, speaker = row["text"].strip(), row.get("speaker", "").strip()
        yield Record(_file(folder, row["path"]), text, speaker, original, span)


def _table(path: Path) -> Iterator[Record]:
    rows = _rows(path)
    columns, clips = set(rows.fieldnames or ()), path.parent.resolve() / "clips"
    try:
        if {"path", "sentence", "client_id"} <= columns:
            yield from (Record(clips / r["path"], r["sentence"], r["client_id"]) for r in rows)
        elif {"path", "text"} <= columns:
            yield from _own_records(path, rows)
        else:
            raise GraphemeError(f"{path}: the first row needs the headings 'path' and 'text'")
    except csv.Error as error:
        raise GraphemeError(f"{path}:{rows.line_num + 2}: {error}") from error


def _keyed_lines(path: Path) -> Iterator[tuple[str, str]]:
    lines = (line.split(maxsplit=1) for line in _lines(path))
    return ((parts[0], "".join(parts[1:]).strip()) for parts in lines if parts)


def _multilingual_librispeech(transcripts: Path) -> Iterator[Record]:
    audio = transcripts.parent.resolve() / "audio"
    suffix = ".opus" if next(audio.glob("*/*/*.opus"), None) else ".flac"
    for key, text in _keyed_lines(transcripts):
        yield Record(audio.joinpath(*key.split("_")[:2], key + suffix), text, key.split("_")[0])


def _kaldi(texts: Path) -> Iterator[Record]:
    """As in Kaldi, paths are relative to the working folder. Commands in wav.scp are not run."""
    folder = texts.parent
    files, speakers, segments = (
        DiskDict(_keyed_lines(folder / name) if (folder / name).exists() else ())
        for name in ("wav.scp", "utt2spk", "segments")
    )
    has_segments = (folder / "segments").exists()
    for key, text in _keyed_lines(texts):
        try:
            recording, *times = segments.get(key, "").split() if has_segments else [key]
            span = (float(times[0]), float(times[1])) if has_segments else None
            file = files.get(recording)
        except (LookupError, ValueError):
            file = None
        if not file:
            note(f"Left out {folder}: {key} has no sound entry in segments or wav.scp")
        elif file.endswith("|"):
            note(f"Left out {folder}: {key} comes from a command; give its file instead")
        else:
            yield Record(Path(file).resolve(), text, speakers.get(key, ""), span=span)
