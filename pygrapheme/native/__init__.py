"""The C core. cffi releases the GIL during every call."""

from typing import Any

from pygrapheme.errors import GraphemeError
from pygrapheme.native._core import ffi, lib

__all__ = ["check", "ffi", "lib", "status_text", "text_of"]


def status_text(status: int) -> str:
    return str(ffi.string(lib.gr_status_text(status)).decode())


def text_of(string: Any) -> str:
    """From a gr_string."""
    return str(ffi.unpack(string.text, string.size).decode(errors="replace")) if string.text else ""


def check(status: int, subject: object) -> None:
    if status != lib.GR_OK:
        raise GraphemeError(f"{subject}: {status_text(status)}")
