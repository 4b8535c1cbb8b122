from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pygrapheme.errors import GraphemeError
from pygrapheme.files import refuse_overwriting


def train(
    sources: Annotated[
        list[Path],
        Argument(metavar="MANIFEST...", help="Manifests, corpus folders, or one recipe.toml."),
    ],
    output: Annotated[Path, Option("-o", "--output", help="The model image.")] = Path(
        "trained.model"
    ),
    work: Annotated[
        Path | None, Option(help="For caches and checkpoints. Default: OUTPUT.work.")
    ] = None,
    base: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Adapt this model, such as de.")
    ] = None,
    language: Annotated[str | None, Option(help="de, en, or the path of a language file.")] = None,
    steps: Annotated[int | None, Option(min=1, help="Each takes 72 s of audio.")] = None,
    noise: Annotated[Path | None, Option(help="A folder of noise recordings.")] = None,
    impulses: Annotated[Path | None, Option(help="A folder of impulse responses.")] = None,
    dev: Annotated[Path | None, Option(help="A manifest to measure progress on.")] = None,
    dev_names: Annotated[Path | None, Option(help="Its list. Default: its own texts.")] = None,
    teacher: Annotated[str | None, Option(help="Such as openai/whisper-small.")] = None,
) -> None:
    """Train a model. Run the same command again to go on from the last checkpoint."""
    from pygrapheme.training.recipe import ADAPTATION, Recipe, Source, read_recipe

    if any(path.suffix == ".toml" for path in sources) and len(sources) > 1:
        raise GraphemeError("give one recipe, or manifests, but not both")
    is_recipe = sources[0].suffix == ".toml"
    recipe = read_recipe(sources[0]) if is_recipe else Recipe(tuple(map(Source, sources)))
    if base:
        recipe = replace(recipe, base=base, **ADAPTATION)
    given: dict[str, Any] = {
        "language": language,
        "steps": steps,
        "noise": noise,
        "impulses": impulses,
        "dev": dev,
        "dev_names": dev_names,
        "teacher": teacher,
    }
    recipe = replace(recipe, **{key: value for key, value in given.items() if value is not None})
    manifests = [source.manifest for source in recipe.sources]
    refuse_overwriting(
        output, *sources, *manifests, recipe.dev, recipe.dev_names, recipe.start, recipe.language
    )

    from pygrapheme.training.run import run

    run(recipe, output, work or output.with_suffix(".work"))
