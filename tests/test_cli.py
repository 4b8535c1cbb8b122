import json
import os
import subprocess
import sys
import tomllib

import numpy as np
import pytest
import soundfile
import soxr

from firmware_sim.material import speak
from tests.conftest import ROOT, cli


def test_the_demo_clip():
    status, out, _ = cli("recognize", ROOT / "models" / "de-demo-synthesised.flac")
    assert status == 0
    assert out.splitlines()[1].startswith("  1. Bad Tölz, Bayern")


def test_bad_files_do_not_stop_a_batch(wav, tmp_path):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "broken.wav").write_text("RIFF and no more")
    bad = [tmp_path / name for name in ("missing.wav", "empty.wav", "broken.wav", "")]
    files = [wav("Kassel"), *bad, wav("München")]
    status, out, err = cli("recognize", *files, "--json", "-n", "3")
    lines = [json.loads(line) for line in out.splitlines()]
    assert status == 1
    assert [line["audio"] for line in lines] == list(map(str, files))
    assert [len(line["results"]) for line in lines[1:-1]] == [0, 0, 0, 0]
    assert lines[-1]["results"][0] | {"probability": 1} == {
        "name": "München",
        "id": 2,
        "probability": 1,
        "group": "Bayern",
    }
    assert [line.split(": ")[1] for line in err.splitlines()] == list(map(str, bad))


def test_compile_show_and_use(wav, tmp_path):
    source = tmp_path / "names.txt"
    source.write_text("St. Wendel\n\n❤\nB 27\x1b[2J\n")
    status, out, err = cli("compile", source, "--show")
    assert (status, out.splitlines()[0]) == (0, "St. Wendel\tsankt wendel")
    assert "\x1b" not in out
    assert f"{source}:3: left out '❤'" in err
    assert not source.with_suffix(".lex").exists()
    assert cli("compile", source)[0] == 0
    status, out, _ = cli("recognize", wav("Sankt Wendel"), "--names", source.with_suffix(".lex"))
    assert "1. St. Wendel" in out


def test_compile_keeps_its_input(tmp_path):
    source = tmp_path / "names.txt"
    source.write_text("Ulm\n")
    assert cli("compile", source, "-o", source)[0] == 1
    assert source.read_text() == "Ulm\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["recognize", "a.wav", "--names", "nowhere.txt"],
        ["recognize", "a.wav", "--model", "nowhere.model"],
        ["compile", ROOT / "models" / "de-towns.lex", "-o", "nowhere/a.lex"],
        ["evaluate", "nowhere.tsv"],
        ["listen", "nowhere.wav"],
    ],
)
def test_errors_are_one_line(arguments):
    status, out, err = cli(*arguments)
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert "nowhere" in err


def test_evaluate(wav, tmp_path):
    rows = [("Kassel", "kassel", "a"), ("München", "München", "a"), ("Hannover", "Rom", "b")]
    lines = "".join(f"{wav(said).name}\t{text}\t{speaker}\n" for said, text, speaker in rows)
    (tmp_path / "test.tsv").write_text("path\ttext\tspeaker\n" + lines)
    (tmp_path / "train.tsv").write_text("path\ttext\nx.wav\tNach Kassel, in Romanen.\n")
    report = json.loads(cli("evaluate", tmp_path / "test.tsv", "--json")[1])
    assert report["all"]["top1"] == {"percent": 66.7, "low": 20.8, "high": 93.9}
    assert (report["unseen"]["clips"], report["unseen"]["top1"]["percent"]) == (2, 50)
    assert [part["top10"]["percent"] for part in report["speakers"].values()] == [100, 0]


@pytest.fixture
def drive():
    pause = np.zeros(16_000, np.int16)
    return np.concatenate([pause, speak("Kassel"), pause, speak("Bad Tölz")])


@pytest.mark.parametrize("rate", [8000, 16_000, 44_100, 48_000])
def test_listen_on_stdin(drive, rate):
    pcm = soxr.resample(drive, 16_000, rate).tobytes()
    status, out, _ = cli("listen", "--json", "--rate", rate, stdin=pcm)
    lines = [json.loads(line) for line in out.splitlines()]
    assert (status, [line["results"][0]["name"] for line in lines]) == (0, ["Kassel", "Bad Tölz"])
    assert lines[0]["start"] == pytest.approx(1, abs=0.1)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_listen_shows_a_meter_and_partial_results_on_a_terminal(drive, tmp_path):
    soundfile.write(tmp_path / "a.flac", drive, 16_000)
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "pygrapheme", "listen", tmp_path / "a.flac"]
    out = subprocess.check_output(command, stderr=terminal, text=True)
    shown = os.read(screen, 100_000).decode()
    assert "[####" in shown and "] Kassel, Hessen" in shown
    assert "  1. Bad Tölz, Bayern" in out


def test_recognition_needs_no_training_library(wav):
    code = (
        "import sys, pygrapheme.cli; pygrapheme.Recognizer(['Ulm']).recognize(sys.argv[1]);"
        "print({'torch', 'scipy', 'hmmlearn', 'python_speech_features'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, wav("Ulm")], text=True) == "set()\n"


def test_rejection_by_list_size_with_a_plot(wav, tmp_path):
    towns = ["Kassel", "Hannover", "Wolfenbüttel", "Paderborn"]
    manifest, plot = tmp_path / "a.tsv", tmp_path / "a.png"
    rows = "".join(f"{wav(town).name}\t{town}\n" for town in towns)
    manifest.write_text("path\ttext\n" + rows, "utf-8")
    status, out, _ = cli("evaluate", manifest, "--list-size", 20, "--plot", plot, "--json")
    figures = json.loads(out)
    assert (status, figures["right_accepted"], figures["unlisted_accepted"]) == (0, 100, 0)
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--anywhere --grammar de-car", "--grammar and --anywhere do not go together"),
        ("--anywhere --method typewriter", "--anywhere and --method typewriter do not"),
        ("--slot town=a.txt", "need a --grammar"),
        ("--grammar de-car --slot town", "NAME=LIST"),
        ("--ngram a.arpa", "needs --method typewriter"),
        ("--save-lattices .", "needs --method lattice"),
    ],
)
def test_options_that_would_be_ignored_are_refused(options, message):
    status, out, err = cli("recognize", "a.wav", *options.split())
    assert (status, out) == (1, "") and message in err


def test_version():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert cli("--version")[:2] == (0, f"pygrapheme {declared}\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdin")
def test_a_piped_file_is_not_taken_for_raw_pcm(drive, tmp_path):
    soundfile.write(tmp_path / "a.wav", soxr.resample(drive, 16_000, 44_100), 44_100)
    piped = (tmp_path / "a.wav").read_bytes()
    status, out, err = cli("listen", stdin=piped)
    assert (status, out) == (1, "") and "/dev/stdin" in err
    assert cli("listen", "/dev/stdin", stdin=piped) == cli("listen", tmp_path / "a.wav")


def test_json_stays_one_harmless_line(wav, tmp_path):
    name = "Kassel\x9b\u2028\x85\x7f."
    (tmp_path / "a.txt").write_text(name, "utf-8")
    out = cli("recognize", wav("Kassel"), "--names", tmp_path / "a.txt", "--json")[1]
    assert out.rstrip("\n").isprintable()
    assert json.loads(out)["results"][0]["name"] == name


def test_a_header_gets_source_code(tmp_path):
    (tmp_path / "a.txt").write_text("Ulm\n")
    assert cli("compile", tmp_path / "a.txt", "-o", tmp_path / "a.h")[0] == 0
    assert "const uint32_t a_image[] = {" in (tmp_path / "a.h").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("evaluate a.tsv --snr 0", "--snr needs --noise"),
        ("evaluate a.tsv --rejection", "two texts or more"),
        ("evaluate a.tsv --model fr", "the shipped models are de, de-classic, en"),
        ("train a.tsv -o a.tsv", "this is the input"),
        ("ngram a.tsv -o a.tsv", "this is the input"),
        ("dialog --names a.tsv --save a.tsv", "this is the input"),
    ],
)
def test_what_would_mislead_or_destroy_is_refused(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.tsv").write_text("path\ttext\na.wav\tUlm\n")
    status, out, err = cli(*options.split())
    assert (status, out) == (1, "") and message in err
    assert (tmp_path / "a.tsv").read_text() == "path\ttext\na.wav\tUlm\n"
