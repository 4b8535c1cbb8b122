"""The cffi description of the extension. setup.py builds it."""

import re
import sys
from pathlib import Path

from cffi import FFI

HEADERS = [Path("csrc/include/grapheme.h"), Path("pygrapheme/native/bridge.h")]


def declarations(header: Path) -> str:
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", header.read_text("utf-8"), flags=re.DOTALL)
    return re.sub(r"^#(?!define \w+ \d).*$", "", text, flags=re.MULTILINE)


def files(pattern: str) -> list[str]:
    found = [*Path("csrc").rglob(pattern), *Path("pygrapheme/native").glob(pattern)]
    return sorted(path.as_posix() for path in found)


ffibuilder = FFI()
ffibuilder.cdef("\n".join(declarations(header) for header in HEADERS))
ffibuilder.set_source(
    "pygrapheme.native._core",
    '#include "bridge.h"',
    sources=files("*.c"),
    depends=files("*.h"),
    include_dirs=["csrc", "csrc/include", "pygrapheme/native"],
    extra_compile_args=[] if sys.platform == "win32" else ["-O3", "-g0", "-fvisibility=hidden"],
)
