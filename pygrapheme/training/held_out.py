"""A second dev set: words cut out of what the held-out speakers say."""

from collections.abc import Iterable
from pathlib import Path

from pygrapheme.audio import RATE
from pygrapheme.files import write_atomically
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.manifest import Record, read_manifest
from pygrapheme.training.clips import Clip

_MOST_WORDS = 1500
_LEAST_LETTERS = 5
_LEAST_SECONDS = 0.35
_MARGIN_SECONDS = 0.03


def cut_words(clips: Iterable[Clip], speller: Speller, manifest: Path) -> list[Record]:
    """Writes a manifest, for `pygrapheme evaluate` too. Only words as long as a name are taken."""
    rows: dict[str, str] = {}
    for clip in clips:
        assert clip.word_spans is not None
        offset = clip.record.span[0] if clip.record.span else 0
        for word, (start, end) in zip(clip.words, offset + clip.word_spans / RATE, strict=True):
            text = speller.written(word)
            if len(text) >= _LEAST_LETTERS and end - start >= _LEAST_SECONDS:
                span = f"{max(start - _MARGIN_SECONDS, 0):.2f}\t{end + _MARGIN_SECONDS:.2f}"
                rows.setdefault(
                    text, f"{clip.record.path}\t{text}\t{clip.record.speaker}\t{span}\n"
                )
        if len(rows) >= _MOST_WORDS:
            break
    header = "path\ttext\tspeaker\tstart_seconds\tend_seconds\n"
    write_atomically(manifest, (header + "".join(rows.values())).encode())
    return read_manifest(manifest)
