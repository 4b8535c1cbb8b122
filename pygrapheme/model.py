"""An opened model image."""

from functools import cache
from importlib import import_module
from pathlib import Path

from pygrapheme.errors import GraphemeError
from pygrapheme.files import PathLike
from pygrapheme.image import Image, map_file
from pygrapheme.native import check, ffi, lib

SHIPPED = Path(import_module("pygrapheme.models").__path__[0])


class Model:
    """Alphabet, spelling rules and acoustic scorer. Any number of recognisers can share one."""

    def __init__(self, source: PathLike | bytes = "de") -> None:
        """`source` is the language of a shipped model, the path of a model, or its bytes."""
        if isinstance(source, bytes):
            self.image: Image = source
        else:
            shipped = SHIPPED / f"{source}.model"
            path = shipped if shipped.is_file() else Path(source)
            if not path.suffix and not path.exists():
                known = ", ".join(sorted(model.stem for model in SHIPPED.glob("*.model")))
                raise GraphemeError(f"{source}: no such file; the shipped models are {known}")
            self.image = map_file(path)
        self._memory = ffi.from_buffer(self.image)
        self.handle = ffi.new("gr_model *")
        status = lib.gr_model_open(self.handle, self._memory, len(self.image))
        check(status, "the model" if isinstance(source, bytes) else source)

    @property
    def arena_bytes(self) -> int:
        """Enough memory for a C recogniser with the default settings, on any processor."""
        return int(lib.gr_recognizer_size(self.handle, ffi.NULL))


ModelLike = Model | PathLike | None


@cache
def _default_model() -> Model:
    return Model()


def as_model(model: ModelLike) -> Model:
    if model is None:
        return _default_model()
    return model if isinstance(model, Model) else Model(model)
