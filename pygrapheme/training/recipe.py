"""What to train on, and how."""

import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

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


def _patterns(source: Source) -> tuple[str, ...]:
    patterns: str | tuple[str, ...] = source.skip_speakers
    return (patterns,) if isinstance(patterns, str) else tuple(patterns)


def read_recipe(path: Path) -> Recipe:
    """Reads a TOML recipe. Its paths are relative to it."""
    try:
        settings = tomllib.loads(read_text(path))
        sources = [Source(**source) for source in settings.pop("source", [])]
        for key in ("start", "noise", "impulses", "dev", "dev_names"):
            if key in settings:
                settings[key] = path.parent / settings[key]
        placed = (
            replace(source, manifest=path.parent / source.manifest, skip_speakers=_patterns(source))
            for source in sources
        )
        recipe = Recipe(tuple(placed), **settings)
        if not 0 <= recipe.start_share <= recipe.keep_units:
            raise ValueError("start_share needs keep_units, and lies between 0 and 1")
        return recipe
    except (ValueError, TypeError) as error:
        raise GraphemeError(f"{path}: {error}") from error
