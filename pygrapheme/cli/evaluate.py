from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from pygrapheme.audio import RATE, checked_rate, read_audio
from pygrapheme.cli import options
from pygrapheme.cli.output import complain
from pygrapheme.cli.search import Search, with_search
from pygrapheme.errors import GraphemeError
from pygrapheme.evaluation.accuracy import Accuracy, Trial, by_speaker, run_trials, unseen
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.evaluation.rejection import Rejection, rejection_trials
from pygrapheme.manifest import Record, read_manifest
from pygrapheme.recognizer import Recognizer
from pygrapheme.text import as_json, printable

_MOST_DECIBELS = 200


@with_search
def evaluate(
    manifest: Annotated[Path, Argument(help="A TSV with path, text and speaker.")],
    search: Search,
    noise: Annotated[Path | None, Option(help="Mix this recording in.")] = None,
    snr: Annotated[float | None, Option(help="Speech over that noise, in dB. Default: 10.")] = None,
    rate: Annotated[int, Option(help="Resample to this rate first, such as 8000.")] = RATE,
    endpointer: Annotated[bool, Option("--endpointer", help="Go through the endpointer.")] = False,
    rejection: Annotated[
        bool, Option("--rejection", help="Measure confidence, with half of the texts off the list.")
    ] = False,
    list_size: Annotated[
        int | None, Option(min=1, help="Measure confidence on lists of this many of the names.")
    ] = None,
    plot: Annotated[Path | None, Option(help="Plot confidence's errors and calibration.")] = None,
    trained_on: Annotated[
        Path | None,
        Option(
            help="The training manifest, to find unseen texts. Default: train.tsv beside MANIFEST."
        ),
    ] = None,
    max_tokens: Annotated[int | None, Option(help="The search's cap on tokens.")] = None,
    beam: Annotated[int | None, Option(help="The search's beam, in nats.")] = None,
    json: options.Json = False,
) -> None:
    """Measure top-1, top-5 and top-10 accuracy, with 95% intervals."""
    if snr is not None and not (noise and abs(snr) <= _MOST_DECIBELS):
        raise GraphemeError(f"--snr needs --noise, and lies within {_MOST_DECIBELS} dB of 0")
    records = read_manifest(manifest)
    if not records:
        raise GraphemeError(f"{manifest}: there are no recordings in it")
    trained_on = trained_on or next(manifest.parent.glob("train.tsv"), None)
    training = read_manifest(trained_on) if trained_on else None
    snr = Condition.snr if snr is None else snr
    condition = Condition(read_audio(noise) if noise else None, snr, checked_rate(rate), endpointer)
    recognizer = search.open(max_tokens, beam)
    if rejection := rejection or bool(list_size or plot):
        if not recognizer.lists:
            raise GraphemeError("measuring confidence needs a list to take texts off: give --names")
        listed = [name for names in recognizer.lists for name in dict(names.spoken_forms())]
        recognizer_for = partial(
            Recognizer,
            model=recognizer.model,
            method=recognizer.method,
            max_tokens=max_tokens,
            beam=beam,
        )
        trials, unlisted = rejection_trials(recognizer_for, records, listed, condition, list_size)
    else:
        trials = run_trials(recognizer, records, condition)
    errors = [trial.error for trial in trials if trial.error]
    for error in errors:
        complain(f"{error}; counted as a miss")

    if rejection:
        figures = asdict(Rejection.of(trials, unlisted))
        lines = (f"{name.replace('_', ' '):20}{value:6.1f}%" for name, value in figures.items())
        print(as_json(figures) if json else "\n".join(lines))
        if plot:
            from pygrapheme.evaluation.rejection_plot import plot_rejection

            plot_rejection(trials, plot)
    else:
        _report_accuracy(trials, training, json)
    raise Exit(int(bool(errors)))


def _report_accuracy(trials: list[Trial], training: list[Record] | None, json: bool) -> None:
    parts = {"all": Accuracy.of(trials)}
    if training and (new := unseen(trials, training)):
        parts["unseen texts"] = Accuracy.of(new)
    speakers = by_speaker(trials)
    if json:
        report = {name.split()[0]: asdict(part) for name, part in parts.items()}
        report["speakers"] = {name: asdict(part) for name, part in speakers.items()}
        print(as_json(report))
    else:
        print(
            f"{'':24} {'clips':>6}" + "".join(f"  {f'top-{n} %':19}" for n in (1, 5, 10)).rstrip()
        )
        for name, part in [*parts.items(), *speakers.items()]:
            shares = part.top1, part.top5, part.top10
            cells = (f"  {f'{s.percent:5.1f} ({s.low:.1f}-{s.high:.1f})':19}" for s in shares)
            print(f"{printable(name)[:24]:24} {part.clips:6}{''.join(cells)}".rstrip())
