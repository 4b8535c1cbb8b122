"""Phonebooks in vCard 2.1, 3 and 4."""

import io
from typing import Any

import vobject

from pygrapheme.errors import GraphemeError
from pygrapheme.lexicon.table import Table


def _field(card: Any, name: str) -> str:
    value = card.getChildValue(name, "")
    return " ".join((" ".join(value) if isinstance(value, list) else str(value)).split())


def read_vcards(text: str, source: str) -> Table:
    """A contact's nicknames and phonetic name are further ways to say it."""
    lines = list(io.StringIO(text, newline=None))
    starts = [n for n, line in enumerate(lines) if line.rstrip().upper() == "BEGIN:VCARD"]
    texts, spoken = [], []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        try:
            card = vobject.readOne(
                "".join(lines[start:end]).strip(), allowQP=True, ignoreUnreadable=True
            )
        except (vobject.base.VObjectError, ValueError, LookupError) as error:
            raise GraphemeError(f"{source}:{start + 1}: this vCard is broken") from error
        phonetic = " ".join(_field(card, f"x-phonetic-{part}-name") for part in ("first", "last"))
        texts.append(_field(card, "fn") or _field(card, "n") or _field(card, "org"))
        spoken.append(f"{_field(card, 'nickname').replace(',', '|')}|{phonetic}")
    return Table(source, texts, [start + 1 for start in starts], spoken=spoken)
