"""Names on their way to a screen."""

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))}


def printable(text: object) -> str:
    """Names come from anywhere, and must not steer the terminal."""
    return str(text).translate(_CONTROLS)
