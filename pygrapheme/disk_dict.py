"""A dictionary that lives in a temporary file."""

import json
import sqlite3
import weakref
from collections.abc import Iterable
from typing import Any


class DiskDict:
    """From text to what JSON can hold."""

    def __init__(self, items: Iterable[tuple[str, Any]] = ()) -> None:
        self._base = sqlite3.connect("", check_same_thread=False)  # any thread may collect it
        weakref.finalize(self, self._base.close)
        self._base.execute("CREATE TABLE items (key PRIMARY KEY, value) WITHOUT ROWID")
        for key, value in items:
            self[key] = value

    def __setitem__(self, key: str, value: Any) -> None:
        self._base.execute("REPLACE INTO items VALUES (?, ?)", (ascii(key), json.dumps(value)))

    def get(self, key: str, default: Any = None) -> Any:
        row = self._base.execute("SELECT value FROM items WHERE key = ?", (ascii(key),)).fetchone()
        return json.loads(row[0]) if row else default
