"""Names as they are compared and shown."""

import json
import re
import unicodedata

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))}
_RAW_IN_JSON = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}


def composed(text: str) -> str:
    """macOS may save ü as u and two dots."""
    return unicodedata.normalize("NFC", text)


def plain(text: str) -> str:
    """Case and punctuation are not heard, so they do not count."""
    return " ".join(re.findall(r"\w+", composed(text).lower()))


def printable(text: object) -> str:
    """Names come from anywhere, and must not steer the terminal."""
    return str(text).translate(_CONTROLS)


def as_json(value: object) -> str:
    """One line, whatever a reader takes for a line's end, that cannot steer a terminal either."""
    return json.dumps(value, ensure_ascii=False).translate(_RAW_IN_JSON)
