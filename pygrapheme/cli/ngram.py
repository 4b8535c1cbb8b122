from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pygrapheme.cli import options
from pygrapheme.cli.compile import write_image
from pygrapheme.errors import GraphemeError
from pygrapheme.files import read_text, refuse_overwriting, write_atomically
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.model import Model, as_model
from pygrapheme.native import lib
from pygrapheme.progress import note, timed

if TYPE_CHECKING:
    from pygrapheme.lm import Estimate, NGram


class Kind(StrEnum):
    NAMES = "names"
    TEXT = "text"
    ARPA = "arpa"


def ngram(
    source: Annotated[
        Path, Argument(help="A name list, text with one sentence a line, or an ARPA file.")
    ],
    output: Annotated[
        Path | None,
        Option("-o", "--output", help="The image, or a .arpa or .c file. Default: SOURCE.ngram."),
    ] = None,
    kind: Annotated[
        Kind | None,
        Option(
            "--from", help="What SOURCE is. Default: arpa by its name, text for words, else names."
        ),
    ] = None,
    words: Annotated[
        bool, Option("--words", help="Over words, not graphemes; for ARPA files too.")
    ] = False,
    order: Annotated[
        int | None,
        Option(
            min=1, max=lib.GR_MAX_NGRAM_ORDER, help="Default: 8 for names, 5 for text, 2 for words."
        ),
    ] = None,
    max_bytes: Annotated[
        int | None, Option(min=1, help="Prune until the image is no larger.")
    ] = None,
    cap: Annotated[
        str | None, Option(metavar="NAME", help="No name counts more than this one.")
    ] = None,
    perplexity: Annotated[
        Path | None,
        Option(
            metavar="TEXT", help="Print the perplexity of this file's lines. Only -o writes then."
        ),
    ] = None,
    column: options.Columns = None,
    model: options.ModelName = None,
) -> None:
    """Estimate, prune, convert or measure an n-gram over graphemes or words."""
    from pygrapheme import lm
    from pygrapheme.lm.sources import grapheme_vocabulary

    unpacked = Path(str(source).removesuffix(".gz"))
    if unpacked.suffix == ".ngram":
        if output or order or max_bytes or cap or not perplexity:
            raise GraphemeError(f"{source}: an image can only be measured, with --perplexity")
        _measure(lm.NGram(source), perplexity, as_model(model))
        return
    is_arpa = unpacked.suffix.lower() in (".arpa", ".lm")
    kind = kind or (Kind.ARPA if is_arpa else Kind.TEXT if words else Kind.NAMES)
    if (cap and kind != Kind.NAMES) or (words and kind == Kind.NAMES):
        raise GraphemeError("--cap is only for names, and --words only for text or ARPA")
    if order and kind == Kind.ARPA:
        raise GraphemeError(f"{source}: an ARPA file keeps its order; --max-bytes makes it smaller")
    if output is None and perplexity is None:
        output = unpacked.with_suffix(".ngram")
    refuse_overwriting(output, source, perplexity, model)

    opened, chosen = as_model(model), {"order": order} if order else {}
    with timed("Estimating"):
        if kind == Kind.ARPA:
            found = lm.read_arpa(
                source, None if words else grapheme_vocabulary(Speller(opened.image))
            )
        elif kind == Kind.NAMES:
            found = lm.from_names(
                NameList(source, opened, options.headings(column)), cap=cap, **chosen
            )
        else:
            lines = read_text(source).splitlines()
            found = (
                lm.from_words(lines, **chosen) if words else lm.from_text(lines, opened, **chosen)
            )
        found = found.pruned(max_bytes) if max_bytes else found
    if perplexity:
        _measure(lm.NGram(found), perplexity, opened)
    if output:
        _write(found, output)


def _measure(ngram: "NGram", text: Path, model: Model) -> None:
    from pygrapheme.lm.sources import sentences_for

    sentences, left_out = sentences_for(ngram.vocabulary, read_text(text).splitlines(), model)
    if left_out:
        note(f"Left out {left_out:,} lines with unknown words")
    print(f"perplexity {ngram.perplexity(sentences):.2f} on {len(sentences):,} lines")


def _write(found: "Estimate", output: Path) -> None:
    what = f"{len(found):,} n-grams up to order {found.order}"
    if output.suffix.lower() in (".arpa", ".lm"):
        write_atomically(output, found.arpa().encode())
        note(f"{output}: {what}")
    else:
        write_image(found.image(), output, what)
