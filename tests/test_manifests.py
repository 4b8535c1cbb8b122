import numpy as np
import pytest
import soundfile

from pygrapheme import GraphemeError
from pygrapheme.manifest import read_manifest

RAMP = np.arange(32_000, dtype=np.int16)


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            soundfile.write(folder / name, RAMP, 16_000)
        else:
            (folder / name).write_text(text)
    return [(r.text, r.speaker, len(r.audio())) for r in read_manifest(folder)]


def test_common_voice(tmp_path):
    table = 'client_id\tpath\tsentence\tup_votes\nabc\ta.mp3\t"Ja", sagte er.\t2\n'
    assert lay_out(tmp_path, {"train.tsv": table, "clips/a.mp3": None}) == [
        ('"Ja", sagte er.', "abc", 32_000)
    ]


def test_multilingual_librispeech(tmp_path):
    files = {
        "train/transcripts.txt": "12_7_000001\tguten tag\n",
        "train/audio/12/7/12_7_000001.flac": None,
    }
    assert lay_out(tmp_path, files) == [("guten tag", "12", 32_000)]


def test_kaldi_with_segments_and_bad_records(tmp_path, capsys):
    files = {
        "a.wav": None,
        "wav.scp": f"rec {tmp_path}/a.wav\npiped touch {tmp_path}/ran |\n",
        "segments": "u1 rec 0.5 1.25\nu2 piped 0 1\n",
        "text": "u1 guten tag\nu2 nein\nu3 ja\n",
        "utt2spk": "u1 anna\n",
    }
    assert lay_out(tmp_path, files) == [("guten tag", "anna", 12_000)]
    assert capsys.readouterr().err.count("Left out") == 2
    assert read_manifest(tmp_path)[0].audio()[0] == 8000
    assert not (tmp_path / "ran").exists()


def test_another_folder_is_an_error(tmp_path):
    with pytest.raises(GraphemeError, match=r"none of wav\.scp"):
        read_manifest(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_spans_in_any_encoding(tmp_path, capsys, encoding):
    rows = ["path\ttext\tstart_seconds\tend_seconds", "a\tKöln\t0.5\t1", "a\tUlm", "a\tAue\t2\tnan"]
    (tmp_path / "a.tsv").write_bytes("\r\n".join(rows).encode(encoding))
    found = [(record.text, record.span) for record in read_manifest(tmp_path / "a.tsv")]
    assert found == [("Köln", (0.5, 1)), ("Ulm", None)]
    assert "line 4" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "path\ttext\nclips/a.wav\tMeier, Anna\n",
        '"path"\t"text"\n"clips/a.wav"\t"Meier, Anna"\n',
        "Path \t Text\r\nclips\\a.wav \tMeier, Anna\r\n\t\r\n",
        'path,text\nclips/a.wav,"Meier, Anna"\n',
        "path;text\nclips/a.wav;Meier, Anna\n",
    ],
)
def test_a_manifest_as_other_programs_save_it(tmp_path, text):
    (tmp_path / "a.tsv").write_text(text, newline="")
    found = [(record.path, record.text) for record in read_manifest(tmp_path / "a.tsv")]
    assert found == [(tmp_path.resolve() / "clips" / "a.wav", "Meier, Anna")]


def test_a_cut_or_swallowed_text_is_named(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("path,text\na.wav,Meier, Anna\n")
    assert read_manifest(tmp_path / "a.csv") == []
    assert "line 2: more cells" in capsys.readouterr().err
    (tmp_path / "a.csv").write_text('path,text\na.wav,"Ulm\nb.wav,Aue\n')
    with pytest.raises(GraphemeError, match=r"a\.csv:2"):
        read_manifest(tmp_path / "a.csv")


def test_a_start_needs_no_end(tmp_path):
    files = {"a.wav": None, "train.tsv": "path\ttext\tstart_seconds\na.wav\tUlm\t0,5\n"}
    assert lay_out(tmp_path, files) == [("Ulm", "", 24_000)]
