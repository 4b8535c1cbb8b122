"""Reading text and writing files, the same way everywhere."""

import gzip
import os
import zlib
from pathlib import Path

from pygrapheme.errors import GraphemeError

PathLike = str | os.PathLike[str]


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16 or cp1252 file, unpacked if its name ends in .gz."""
    from charset_normalizer import from_bytes

    try:
        data = path.read_bytes()
        if path.suffix.lower() == ".gz":
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise file_error(path, error) from error
    # Names are too odd for its measure of mess, so the first encoding that fits is taken.
    found = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best()
    if found is None or "\0" in (text := str(found)):
        raise GraphemeError(f"{path}: not a UTF-8, UTF-16 or Windows-1252 text file")
    return text


def write_atomically(path: Path, data: bytes) -> None:
    """Leaves either the old file or the whole new one."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise file_error(path, error) from error


def file_error(path: PathLike, error: Exception) -> GraphemeError:
    return GraphemeError(f"{path}: {getattr(error, 'strerror', None) or error}")
