"""The cffi description of the extension. setup.py builds it."""

import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path

from cffi import FFI

PUBLIC = Path("csrc/include")


def headers() -> list[Path]:
    """The public headers and the bridges, each after those that it includes."""
    paths = [*PUBLIC.rglob("*.h"), *Path("pygrapheme/native").glob("*.h")]
    by_name = {path.name: path for path in sorted(paths)}
    included = re.compile(r'#include "(?:\w+/)?([\w.]+)"')
    needs = {name: included.findall(path.read_text("utf-8")) for name, path in by_name.items()}
    return [by_name[name] for name in TopologicalSorter(needs).static_order()]


def declarations(header: Path) -> str:
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", header.read_text("utf-8"), flags=re.DOTALL)
    return re.sub(r"^#(?!define \w+ \d).*$", "", text, flags=re.MULTILINE)


def files(pattern: str) -> list[str]:
    found = [*Path("csrc").rglob(pattern), *Path("pygrapheme/native").glob(pattern)]
    return sorted(path.as_posix() for path in found)


ffibuilder = FFI()
ffibuilder.cdef("\n".join(declarations(header) for header in headers()))
ffibuilder.set_source(
    "pygrapheme.native._core",
    "\n".join(f'#include "{header.as_posix()}"' for header in headers()),
    sources=files("*.c"),
    depends=files("*.h"),
    include_dirs=[".", "csrc", "csrc/include", "pygrapheme/native"],
    extra_compile_args=[] if sys.platform == "win32" else ["-O3", "-g0", "-fvisibility=hidden"],
)
