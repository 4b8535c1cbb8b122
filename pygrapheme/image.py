"""The container that all images share (docs/formats.md)."""

import mmap
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path

from pygrapheme.files import file_error

Image = bytes | mmap.mmap

MODEL_MAGIC = b"GRMD"
LIST_MAGIC = b"GRLS"

_HEADER = struct.Struct("<4sIIHH")
_SECTION = struct.Struct("<4sII")
_ALIGNMENT = 16


def pack(magic: bytes, sections: Mapping[str, bytes | memoryview], version: int = 1) -> bytes:
    image = bytearray(_HEADER.size + _SECTION.size * len(sections))
    for index, (tag, data) in enumerate(sections.items()):
        image += bytes(-len(image) % _ALIGNMENT)
        entry = _HEADER.size + _SECTION.size * index
        _SECTION.pack_into(image, entry, tag.encode(), len(image), len(data))
        image += data
    _HEADER.pack_into(image, 0, magic, 0, len(image), version, len(sections))
    struct.pack_into("<I", image, 4, zlib.adler32(memoryview(image)[8:]))
    return bytes(image)


def sections_of(image: Image) -> dict[str, memoryview]:
    """The sections of an image that the core has checked."""
    count = _HEADER.unpack_from(image)[-1]
    table = _SECTION.iter_unpack(image[_HEADER.size : _HEADER.size + _SECTION.size * count])
    view = memoryview(image)
    sections: dict[str, memoryview] = {}
    for tag, start, size in table:  # like the core, take the first of each tag
        sections.setdefault(tag.decode("latin-1"), view[start : start + size])
    return sections


def map_file(path: Path) -> Image:
    try:
        with path.open("rb") as file:
            if not path.stat().st_size:
                return file.read()
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise file_error(path, error) from error


def as_c_source(image: Image, symbol: str) -> str:
    """Words, not bytes, so that every compiler aligns the array as the core needs it."""
    padded = bytes(image) + bytes(-len(image) % 4)
    words = [f"0x{word:08X}U," for (word,) in struct.iter_unpack("<I", padded)]
    lines = (" ".join(words[start : start + 8]) for start in range(0, len(words), 8))
    return (
        "/* Written by `pygrapheme compile`. */\n#include <stddef.h>\n#include <stdint.h>\n\n"
        f"extern const size_t {symbol}_size;\nextern const uint32_t {symbol}[];\n\n"
        f"const size_t {symbol}_size = {len(image)}U;\nconst uint32_t {symbol}[] = {{\n"
        + "".join(f"    {line}\n" for line in lines)
        + "};\n"
    )
