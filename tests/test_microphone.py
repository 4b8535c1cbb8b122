"""`listen` with a stand-in for the sound card."""

import sys
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest

from firmware_sim.material import speak
from pygrapheme import GraphemeError
from pygrapheme.cli.listen import listen


def install(monkeypatch, open_stream):
    module = SimpleNamespace(InputStream=open_stream, PortAudioError=ConnectionError)
    monkeypatch.setitem(sys.modules, "sounddevice", module)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))


def test_it_listens_until_interrupted(monkeypatch, capsys):
    pcm = np.pad(speak("Kassel"), 16_000)[:, None]
    chunks = np.split(pcm, range(1600, len(pcm), 1600))

    def read(frames):
        if not chunks:
            raise KeyboardInterrupt
        return chunks.pop(0), len(chunks) == 25

    install(monkeypatch, lambda rate, **_: nullcontext(SimpleNamespace(read=read)))
    listen()
    assert "  1. Kassel, Hessen" in capsys.readouterr().out


def test_a_missing_device_is_a_clear_error(monkeypatch):
    def refuse(rate, **_):
        raise ConnectionError("Error querying device -1")

    install(monkeypatch, refuse)
    with pytest.raises(GraphemeError, match="no microphone: Error querying"):
        listen()
