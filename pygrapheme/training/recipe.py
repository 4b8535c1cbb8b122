"""What to train on, and how."""

import math
import tomllib
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, get_args

from pygrapheme.errors import GraphemeError
from pygrapheme.files import read_text


@dataclass(frozen=True)
class Source:
    manifest: Path
    share: float | None = None
    """Of the training time, relative to the others. By default, its hours of audio."""
    transcribed: bool = True
    """False for speech in another language: only the teacher says what it sounds like."""
    synthetic: bool = False
    """Synthetic speech is neither aligned nor shown to the teacher."""
    skip_speakers: tuple[str, ...] = ()
    """Patterns such as "cv_0*", for speakers who are held out. Their words are scored."""


@dataclass(frozen=True)
class Recipe:
    sources: tuple[Source, ...]
    language: str = "de"
    scorer: str = "network"
    """Or "classic": the paper's semi-continuous HMMs, which use no teacher and no steps."""
    base: str | None = None
    """A model to adapt. Its language, units and confidence are kept."""
    start: Path | None = None
    """The weights.npz of an earlier run, in any language, in place of random weights."""
    keep_units: bool = False
    """Take the tied units from `start` too, which then has to be of this language."""
    start_share: float = 0
    """With keep_units, how much of `start` is blended back into the result."""
    noise: Path | None = None
    impulses: Path | None = None
    quiet_share: float = 0.35
    """Of the clips, how many get little noise or none."""
    dev: Path | None = None
    dev_names: Path | None = None
    teacher: str | None = None
    teacher_layer: int = 9
    teacher_weight: float = 1.0
    units: int = 384
    steps: int = 20_000
    batch_frames: int = 2400
    learning_rate: float = 2e-3
    seed: int = 0


ADAPTATION: dict[str, Any] = {"steps": 300, "learning_rate": 1e-4}
"""Few and small steps, so that the model does not forget other voices."""


_POSITIVE = ("share", "teacher_layer", "units", "steps", "batch_frames", "learning_rate")
_PATHS = ("manifest", "start", "noise", "impulses", "dev", "dev_names")


def _value(key: str, value: Any, kind: Any, folder: Path) -> Any:
    """As the field's type wants it."""
    if key == "skip_speakers":
        return tuple(map(str, value)) if isinstance(value, list) else (str(value),)
    wanted = str if key in _PATHS else (get_args(kind) or [kind])[0]
    if type(value) not in ((int, float) if wanted is float else (wanted,)):
        raise ValueError(f"{key} must be of the type {wanted.__name__}, not {value!r}")
    if wanted in (int, float) and not (
        0 < value < math.inf or (value == 0 and key not in _POSITIVE)
    ):
        raise ValueError(f"{key} must be {'above 0' if key in _POSITIVE else '0 or more'}")
    return folder / value if key in _PATHS else value


def _settings(table: dict[str, Any], of: type[Source | Recipe], folder: Path) -> dict[str, Any]:
    kinds = {field.name: field.type for field in fields(of) if field.name != "sources"}
    if unknown := table.keys() - kinds:
        raise ValueError(f"{min(unknown)!r} is not one of the keys {', '.join(kinds)}")
    return {key: _value(key, value, kinds[key], folder) for key, value in table.items()}


def read_recipe(path: Path) -> Recipe:
    """Reads a TOML recipe. Its paths are relative to it."""
    try:
        table = tomllib.loads(read_text(path))
        given, settings = table.pop("source", None), _settings(table, Recipe, path.parent)
        if not (given and isinstance(given, list) and all("manifest" in each for each in given)):
            raise ValueError("it needs one [[source]] or more, each with a manifest")
        sources = tuple(Source(**_settings(each, Source, path.parent)) for each in given)
        recipe = Recipe(sources, **settings)
        if recipe.start_share > recipe.keep_units:
            raise ValueError("start_share needs keep_units, and lies between 0 and 1")
        if (path.parent / recipe.language).is_file():
            return replace(recipe, language=str(path.parent / recipe.language))
        return recipe
    except (ValueError, TypeError, AttributeError) as error:
        raise GraphemeError(f"{path}: {error}") from error
