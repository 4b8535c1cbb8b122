"""A language's command words and prompts, from its dialogue file."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pygrapheme import languages
from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike, read_text
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.lexicon.reader import plain_heading
from pygrapheme.lexicon.table import Name
from pygrapheme.model import Model

# In the order of gr_command and gr_prompt_kind.
COMMANDS = ("yes", "no", "spell", "back", "cancel", "first", "second", "third")
KINDS = ("say", "spell", "confirm", "done", "cancelled", "gave up")
_PROMPTS = (*KINDS, "item", "again", "other field")


def shipped_file(language: PathLike) -> Path | None:
    path = Path(languages.__path__[0], f"{Path(language).name}-dialog.toml")
    return path if path.is_file() else None


class Wording:
    def __init__(self, language: PathLike) -> None:
        """`language` is the code of a shipped dialogue file, or the path of another."""
        self._path = shipped_file(language) or Path(language)
        try:
            data = tomllib.loads(read_text(self._path))
        except tomllib.TOMLDecodeError as error:
            raise GraphemeError(f"{self._path}: {error}") from error
        self._commands = self._texts(data, "commands", COMMANDS)
        self._prompts = self._texts(data, "prompts", _PROMPTS)
        self._labels = {
            plain_heading(heading): label
            for label, headings in self._texts(data, "fields", ()).items()
            for heading in headings.split()
        }

    def _texts(self, data: Mapping[str, Any], name: str, keys: tuple[str, ...]) -> dict[str, str]:
        table = data.get(name, {})
        if not isinstance(table, dict):
            raise GraphemeError(f"{self._path}: {name} must be a table")
        for key in (*keys, *table):
            if not isinstance(table.get(key), str):
                raise GraphemeError(f"{self._path}: [{name}] needs a text for {key!r}")
        return table

    def commands(self, model: Model) -> NameList:
        """The list that gr_dialog_init takes."""
        parts = (self._commands[command].partition("|") for command in COMMANDS)
        return NameList([Name(word, spoken=others) for word, _, others in parts], model)

    def text(self, prompt: str, **values: object) -> str:
        return re.sub(
            r"{(\w+)}", lambda slot: str(values.get(slot[1], slot[0])), self._prompts[prompt]
        )

    def label(self, heading: str) -> str:
        """How a question names the field."""
        return self._labels.get(plain_heading(heading)) or self.text("other field", heading=heading)
