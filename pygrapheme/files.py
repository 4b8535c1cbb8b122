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


def _replace(target: Path, data: bytes) -> None:
    partial = target.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    """Leaves either the old file or the whole new one. A link, pipe or device stays what it is."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise file_error(path, error) from error


def refuse_overwriting(output: Path | None, *inputs: PathLike | None) -> None:
    for given in map(Path, filter(None, inputs)):
        if output and output.is_file() and given.exists() and output.samefile(given):
            raise GraphemeError(f"{output}: this is the input; name another output")


def file_error(path: PathLike, error: Exception) -> GraphemeError:
    return GraphemeError(f"{path}: {getattr(error, 'strerror', None) or error}")
