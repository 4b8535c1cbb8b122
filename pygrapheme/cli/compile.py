import re
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pygrapheme.cli import options
from pygrapheme.errors import GraphemeError
from pygrapheme.files import refuse_overwriting, write_atomically
from pygrapheme.grammar.grammar import GRAMMAR_SUFFIX, Grammar, is_grammar
from pygrapheme.grammar.slots import groups_as_list
from pygrapheme.image import MODEL_MAGIC, Image, as_c_source, pack, sections_of
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.model import Model
from pygrapheme.progress import note, timed
from pygrapheme.text import printable

_SOURCE_SUFFIXES = (".c", ".h", ".cc", ".cpp")


def compile(
    names: Annotated[
        Path, Argument(metavar="LIST", help="A list, a JSGF grammar, or a .model file.")
    ],
    output: Annotated[
        Path | None,
        Option(
            "-o", "--output", help="The image, or C source if it ends in .c. Default: LIST.lex."
        ),
    ] = None,
    show: Annotated[bool, Option("--show", help="Print each name's spoken forms.")] = False,
    groups: Annotated[
        bool, Option("--groups", help="Compile the list's groups, such as its states, as a list.")
    ] = False,
    no_rules: Annotated[
        bool,
        Option(
            "--no-rules", help="Leave a model's spelling rules out: the device builds no lists."
        ),
    ] = False,
    column: options.Columns = None,
    model: options.ModelName = None,
) -> None:
    """Compile a list or grammar to an image, or write an image as C source."""
    if output is None and not show:
        stem = Path(str(names).removesuffix(".gz")).with_suffix("")
        suffix = GRAMMAR_SUFFIX if is_grammar(names) else "-groups.lex" if groups else ".lex"
        output = Path(f"{stem}{suffix}")
    refuse_overwriting(output, names, model)
    if names.suffix == ".model":
        if output is None or output.suffix == ".lex":
            raise GraphemeError(
                f"{names}: this is a model; name its copy with -o, as in -o model.c"
            )
        sections = sections_of(Model(names).image)
        kept = {tag: data for tag, data in sections.items() if not (no_rules and tag == "RULE")}
        write_image(pack(MODEL_MAGIC, kept), output, "the model")
        return
    if is_grammar(names):
        grammar = Grammar(names, model)
        compiled: NameList = grammar.words
        what = f"a grammar with the slots {', '.join(grammar.slots) or '(none)'}"
    else:
        with timed("Compiling"):
            compiled = NameList(names, model, options.headings(column))
        compiled = groups_as_list(compiled, model) if groups else compiled
        what = f"{len(compiled) - len(compiled.left_out):,} names"
    if show:
        sys.stdout.writelines(
            f"{printable(name)}\t{printable(form)}\n" for name, form in compiled.spoken_forms()
        )
    if output:
        write_image(compiled.image, output, what)


def write_image(image: Image, output: Path, what: str) -> None:
    if output.suffix.lower() in _SOURCE_SUFFIXES:
        symbol = re.sub(r"\W|^(?=\d)", "_", output.stem, flags=re.ASCII) + "_image"
        write_atomically(output, as_c_source(image, symbol).encode())
    else:
        write_atomically(output, bytes(image))
    note(f"{output}: {what} in {len(image):,} bytes")
