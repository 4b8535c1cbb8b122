import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Argument, Option

from pygrapheme.audio import RATE, open_audio, to_mono
from pygrapheme.cli import options
from pygrapheme.cli.output import json_line, label_of, numbered_list
from pygrapheme.cli.search import Search, with_search
from pygrapheme.cli.sources import Chunks, from_file, from_microphone, from_stdin
from pygrapheme.stream import Stream

_METER_WIDTH = 24
_METER_RANGE_DB = 60


def _with_meter(chunks: Chunks, stream: Stream) -> Chunks:
    """Keeps one line on the terminal: the level, and the best name so far."""
    for chunk in chunks:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        yield chunk
        decibels = 20 * np.log10(np.abs(to_mono(chunk)).max(initial=1e-6))
        filled = round(_METER_WIDTH * float(np.clip(1 + decibels / _METER_RANGE_DB, 0, 1)))
        results = stream.partial().results
        words = label_of(results[0])[:48] if results else "..." if stream.hearing else "listening"
        print(f"[{'#' * filled:{_METER_WIDTH}}] {words}", end="", file=sys.stderr, flush=True)
    print("\r\x1b[K", end="", file=sys.stderr, flush=True)


@with_search
def listen(
    search: Search,
    audio: Annotated[
        Path | None,
        Argument(
            help="A recording, or - for raw PCM on stdin. Default: a pipe, or the microphone."
        ),
    ] = None,
    rate: Annotated[int, Option(help="Of the microphone or the raw PCM (mono, 16-bit LE).")] = RATE,
    n: options.Count = 5,
    group: options.Group = None,
    group_penalty: options.GroupPenalty = None,
    json: options.Json = False,
) -> None:
    """Listen as a head unit does: find each utterance, and show the driver's list."""
    recognizer = search.open()
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        file = stack.enter_context(open_audio(audio)) if audio and str(audio) != "-" else None
        rate = rate if file is None else file.samplerate
        stream = recognizer.stream(
            rate, recognizer.endpointing(wait=0), n=n, group=group, group_penalty=group_penalty
        )
        if file is not None:
            chunks = from_file(file)
        elif audio or not sys.stdin.isatty():
            chunks = from_stdin(rate)
        else:
            chunks = from_microphone(rate, stream.report_dropped)
        for found in stream.utterances(
            _with_meter(chunks, stream) if sys.stderr.isatty() else chunks
        ):
            start, end = round(found.start or 0, 2), round(found.end or 0, 2)
            if json:
                text = json_line({"start": start, "end": end}, found, len(recognizer.lists) > 1)
            else:
                text = numbered_list(f"{start:.2f} s to {end:.2f} s", found)
            print(text, flush=True)
