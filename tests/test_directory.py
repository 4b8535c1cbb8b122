"""Compiling a directory, and the joint decision on it."""

import numpy as np
import pytest

from firmware_sim import material
from firmware_sim.material import speak
from pygrapheme import GraphemeError, Name, NameList, Recognizer
from pygrapheme.dialog import Directory, JointDecision
from pygrapheme.lexicon.name_list import LeftOutWarning
from pygrapheme.native import ffi, lib
from tests.conftest import ROOT

TABLE = """Telefonbuch
Nachname;Vorname;Straße;Telefon;Notiz;Häufigkeit
Müller;Anna;"Weg; alter";030 1;x;1.000
Müller;;Hauptstr.;030 2;y;10

Çelik;Jürgen;Hauptstr.;030 3;z;10
"""
LAST = ["Meier", "Maier", "Meyer", "Beier", "Schulze", "Scholz", "Wagner", "Wegner"]
FIRST = ["Anna", "Hanna", "Jürgen", "Peter", "Petra", "Sabine"]


def say(decision, field, text, spelled=False):
    assert decision.add(field, speak(text), 16_000, spelled)
    return [str(row) for row in decision.best()]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_as_a_spreadsheet_saves_it(tmp_path, encoding):
    path = tmp_path / "book.csv"
    path.write_text(TABLE, encoding, newline="\r\n")
    Directory(path, columns={"id": "Telefon"}).save(tmp_path / "book.dir")
    directory = Directory(tmp_path / "book.dir")
    assert [[*directory.cells_of(row).values()] for row in range(len(directory))] == [
        ["Müller", "Anna", "Weg; alter"],
        ["Müller", "", "Hauptstr."],
        ["Çelik", "Jürgen", "Hauptstr."],
    ]
    decision = JointDecision(directory)
    say(decision, "nachname", "Müller")
    first, second = decision.best(2)
    assert (first.id, second.id) == ("030 1", "030 2")
    assert first.probability / second.probability == pytest.approx(100**0.3, rel=0.05)
    assert Directory(path, fields=["Notiz", "vorname"]).fields == ["Notiz", "Vorname"]


@pytest.mark.parametrize("kind", ["txt", "tsv", "lex"])
def test_a_name_list_is_a_table_too(tmp_path, kind):
    source = tmp_path / ("names.txt" if kind == "txt" else "names.tsv")
    table = "name\talias\nKassel\t\nKöln\t\nAachen\tOche\nKöln\t"
    source.write_text("Kassel\nKöln\nAachen\nKöln" if kind == "txt" else table, "utf-8")
    NameList(source).save(tmp_path / "names.lex")
    decision = JointDecision(tmp_path / f"names.{kind}")
    say(decision, "name", "Köln")
    assert [row.id for row in decision.best(2)] == [1, 3]
    decision.reset()
    say(decision, "name", "Aachen" if kind == "txt" else "Oche")
    assert decision.best()[0].probability > 0.99
    assert decision.best()[0].id == 2


def test_a_compiled_list_keeps_its_priors_ids_and_groups():
    names = [Name("Neustadt", 7, 1, "Hessen"), Name("Neustadt", 8, 1000, "Bayern"), "Kiel"]
    decision = JointDecision(NameList(names))
    say(decision, "name", "Neustadt")
    plain = Recognizer(names).recognize(speak("Neustadt"), 16_000).results
    first, second = decision.best(2)
    assert second.cost - first.cost == plain[1].cost - plain[0].cost > 0
    assert say(decision, "group", "Hessen")[0] == "Neustadt, Hessen"


def test_version_1_still_opens():
    decision = JointDecision(ROOT / "tests" / "data" / "version-1.dir")
    say(decision, "Nachname", "Schulze")
    assert [(str(row), row.id) for row in decision.best(2)] == [
        ("Schulze, Anna", "c"),
        ("Schulze", "d"),
    ]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ({"a": ["x"], "b": []}, {}, "one length"),
        ({"a": ["x"], "b": [""]}, {}, "'b' is empty"),
        ({"a": ["x"]}, {"fields": ["b"]}, "no column is headed 'b'"),
        ({"id": [1]}, {}, "no names"),
        ({"a": ["x"], "weight": [-1]}, {}, "a weight must be"),
        ({heading: ["x"] for heading in "abcdefg"}, {}, "6 fields"),
        (ROOT / "tests" / "data" / "version-1.dir", {"fields": ["a"]}, "its fields already"),
    ],
)
def test_bad_tables_are_named(source, options, message):
    with pytest.raises(GraphemeError, match=message):
        Directory(source, **options)


def test_a_damaged_image_is_refused(tmp_path):
    (tmp_path / "a.dir").write_bytes(Directory({"a": ["x"]}).image[:-1])
    with pytest.raises(GraphemeError, match="damaged"):
        Directory(tmp_path / "a.dir")


def test_an_unspeakable_cell_is_reported_with_its_line(tmp_path):
    (tmp_path / "a.csv").write_text("name,city\nAnna,Kiel\nAnna,Kiel\nEva,???\n")
    with pytest.warns(LeftOutWarning, match=r"a.csv:4: left out '\?\?\?'"):
        assert Directory(tmp_path / "a.csv").cells_of(2) == {"name": "Eva", "city": ""}


@pytest.mark.parametrize("seed", range(6))
def test_the_decision_equals_scoring_every_row(seed):
    rng = np.random.default_rng(seed)
    columns = {"last": rng.choice(LAST, 90).tolist(), "first": rng.choice(FIRST, 90).tolist()}
    weights = rng.integers(1, 1000, 90)
    decision = JointDecision({**columns, "weight": weights.tolist()}, mask_size=0)
    nats = -0.3 * np.log(weights / weights.max())
    for field in rng.choice([*columns], 3):
        pcm, values = speak(rng.choice(columns[field])), [*dict.fromkeys(columns[field])]
        decision.add(field, pcm, 16_000)
        heard = Recognizer(values).recognize(pcm, 16_000)
        odds = np.log(max(heard.confidence, 2**-15) / max(1 - heard.confidence, 2**-15))
        floor = np.log(len(values)) + np.clip(4 + odds, 0, 8)
        costs = {r.name: (r.cost - heard.results[0].cost) / 64 for r in heard.results}
        nats += [min(costs.get(cell, floor), floor) for cell in columns[field]]
    decision.refuse(int(nats.argmin()))
    nats[nats.argmin()] = np.inf
    best = decision.best(8)
    assert [row.cost / 64 for row in best] == pytest.approx(nats[[r.row for r in best]], abs=0.15)
    assert [row.cost / 64 for row in best] == pytest.approx(np.sort(nats)[:8], abs=0.15)
    expected = np.exp(-nats) / np.exp(-nats).sum()
    assert best[0].probability == pytest.approx(expected[best[0].row], rel=0.1)


def test_spelling_settles_names_that_sound_alike():
    decision = JointDecision({"last": LAST})
    assert set(say(decision, "last", "Meier")[:3]) == {"Meier", "Maier", "Meyer"}
    assert say(decision, "last", "M, E, Ypsilon, E, R", spelled=True)[0] == "Meyer"


def test_one_bad_turn_does_not_lose_the_row():
    towns = material.towns().texts[:500]
    decision = JointDecision({"town": towns, "street": material.streets(500)})
    assert "Kassel" not in "".join(say(decision, "town", "Dortmund"))
    say(decision, "street", material.streets(500)[towns.index("Kassel")])
    assert say(decision, "town", "Kassel")[0].startswith("Kassel, ")


def test_a_turn_listens_for_what_the_surviving_rows_allow_until_a_refusal():
    towns = [*dict.fromkeys(material.towns().texts)][:3000]
    decision = JointDecision({"town": towns, "owner": ["Anna"] * 2999 + ["Jürgen"]})
    recognizer, found = decision._stream.handle, ffi.new("gr_result[1]")

    def penalty_of_kassel():
        decision.add("town", speak("Kassel"), 16_000)
        assert lib.gr_results(recognizer, found, 1)
        return found[0].prior if found[0].row == towns.index("Kassel") else None

    for is_refused in (False, True):
        decision.reset()
        say(decision, "owner", "Jürgen")
        if is_refused:
            decision.refuse(0)
        assert (penalty_of_kassel() == 0) == is_refused


def test_it_knows_which_field_narrows_most():
    decision = JointDecision(
        {"last": ["Wagner"] * 4 + ["Scholz"] * 2, "first": FIRST, "town": "aabbcd"}
    )
    say(decision, "last", "Wagner")
    expected = {"last": 0, "first": np.log(4), "town": np.log(2)}
    assert decision.narrowing() == pytest.approx(expected, abs=0.06)


def test_limits_and_silence():
    decision = JointDecision({"last": LAST})
    assert not decision.add("last", np.zeros(8000, np.int16), 16_000)
    assert decision.best() == []
    for _ in range(lib.GR_MAX_TURNS):
        say(decision, "last", "Scholz")
    assert lib.gr_joint_add(decision._handle, decision._stream.handle) == lib.GR_ERROR_ORDER
    with pytest.raises(GraphemeError, match="12 turns at most"):
        say(decision, "last", "Scholz")
    with pytest.raises(GraphemeError, match="no row 8"):
        decision.refuse(8)
