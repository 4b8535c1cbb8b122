"""The C core. cffi releases the GIL during every call."""

from pygrapheme.errors import GraphemeError
from pygrapheme.native._core import ffi, lib

__all__ = ["check", "ffi", "lib", "status_text"]


def status_text(status: int) -> str:
    return str(ffi.string(lib.gr_status_text(status)).decode())


def check(status: int, subject: object) -> None:
    if status != lib.GR_OK:
        raise GraphemeError(f"{subject}: {status_text(status)}")
