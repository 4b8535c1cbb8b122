"""What all plots share. It needs the `plot` extra."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from pygrapheme.errors import GraphemeError
from pygrapheme.files import write_atomically

_FORMATS = (".png", ".svg", ".pdf")


@contextmanager
def figure_in(path: Path, width: float, height: float) -> Iterator[Figure]:
    """Saves the figure when the block ends. Its texts are never read as formulas."""
    if path.suffix.lower() not in _FORMATS:
        raise GraphemeError(f"{path}: a plot's name ends in {', '.join(_FORMATS)}")
    with matplotlib.rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((width, height), layout="constrained")
        yield figure
        data = io.BytesIO()
        figure.savefig(data, format=path.suffix[1:].lower())
    write_atomically(path, data.getvalue())
