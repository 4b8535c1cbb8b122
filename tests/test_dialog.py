"""Whole dialogues, with every answer as synthesised audio."""

import json
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
import soxr

from benchmarks.callers import Caller
from firmware_sim.material import speak
from firmware_sim.scenarios.directory import run_dialogue
from pygrapheme import GraphemeError
from pygrapheme.cli.dialog import dialog as dialog_command
from pygrapheme.dialog import Dialog, Directory
from pygrapheme.dialog.wording import shipped_file
from pygrapheme.native import ffi, lib
from tests.conftest import cli
from tests.test_microphone import install

PEOPLE = {
    "Nachname": ["Wagner"] * 6
    + ["Schulze"] * 3
    + ["Becker", "Hoffmann", "Koch", "Richter", "Wolf", "Braun"],
    "Vorname": ["Anna"] * 3 + ["Jürgen"] * 3 + ["Sabine", "Peter", "Monika"] + ["Anna"] * 6,
    "Straße": ["Bergweg", "Hauptstraße", "Marktplatz", "Seeufer", "Lindenallee", "Talweg"]
    + ["Bergweg"] * 9,
}


@pytest.fixture(scope="module")
def people():
    return Directory(PEOPLE)


@pytest.fixture
def dialog(people):
    return Dialog(people)


def say(dialog, *texts):
    return [dialog.answer(np.pad(speak(text), (4000, 0)), 16_000) for text in texts][-1]


def test_a_clear_town_needs_one_turn_and_a_yes():
    dialog = Dialog()
    assert say(dialog, "Kassel").text == "Meinten Sie Kassel, Hessen?"
    assert say(dialog, "ja").chosen.cells == {"name": "Kassel", "group": "Hessen"}
    with pytest.raises(GraphemeError, match="has ended"):
        say(dialog, "ja")


def test_namesakes_are_told_apart_by_their_state():
    dialog = Dialog(
        {
            "Ort": ["Neustadt"] * 4 + ["Kiel", "Ulm", "Bonn", "Jena"],
            "Bundesland": ["Hessen", "Bayern", "Sachsen", "Thüringen"] * 2,
        }
    )
    assert say(dialog, "Neustadt").text == "Bitte sagen Sie das Bundesland."
    assert str(say(dialog, "Bayern", "ja").chosen) == "Neustadt, Bayern"


def test_it_asks_for_the_field_that_narrows_most(dialog, people):
    assert dialog.prompt.text == "Bitte sagen Sie den Nachnamen."
    assert say(dialog, "Wagner").field == "Straße"
    assert [row.row for row in say(dialog, "Seeufer").rows] == [3]
    assert Dialog(people, first_field="vorname").prompt.field == "Vorname"


def test_a_field_that_is_not_known_is_passed_over(dialog):
    assert say(dialog, "Wagner", "weiß ich nicht").field == "Vorname"
    assert [row.row for row in say(dialog, "Jürgen").rows] == [3, 4, 5]


def test_three_are_confirmed_in_order(dialog):
    assert say(dialog, "Schulze").text == "Nummer 1: Schulze, Sabine, Bergweg?"
    assert say(dialog, "nein").text == "Nummer 2: Schulze, Peter, Bergweg?"
    assert say(dialog, "eins").misses == 1
    assert say(dialog, "ja").chosen.row == 7
    for number, word in enumerate(["eins", "zwei", "drei"]):
        dialog.start()
        assert say(dialog, "Schulze", word).chosen.row == 6 + number


def test_a_refused_row_does_not_come_back_and_the_search_reopens(dialog):
    assert say(dialog, "Schulze", "nein", "nein", "nein").kind != "confirm"
    offered = []
    while not dialog.prompt.is_final:
        if (prompt := dialog.prompt).kind == "confirm":
            offered.append(prompt.rows[prompt.current].row)
            say(dialog, "ja" if offered[-1] == 11 else "nein")
        else:
            text = PEOPLE[prompt.field][11]
            say(dialog, ", ".join(text.upper()) if prompt.kind == "spell" else text)
    assert dialog.prompt.chosen.row == 11
    assert len(set(offered) - {6, 7, 8}) == len(offered)


def test_the_name_may_be_said_again_in_place_of_a_confirmation(dialog):
    assert say(dialog, "Koch", "Hoffmann", "Hoffmann").rows[0].cells["Nachname"] == "Hoffmann"


def test_more_than_three_identical_rows_are_all_offered():
    dialog = Dialog({"name": ["Kassel"] * 5 + ["Bonn"]})
    assert say(dialog, "Kassel", "nein", "nein", "nein", "zwei").chosen.row == 4


def test_spelling_going_back_and_cancelling(dialog):
    first = dialog.prompt
    spelling = say(dialog, "buchstabieren")
    assert spelling.text == "Bitte buchstabieren Sie den Nachnamen."
    offer = say(dialog, "W, O, L, F")
    assert offer.rows[0].cells["Nachname"] == "Wolf"
    assert say(dialog, "nein", "zurück") == offer
    assert say(dialog, "zurück") == spelling
    assert say(dialog, "zurück") == first == say(dialog, "zurück")
    assert say(dialog, "Koch").rows[0].cells["Nachname"] == "Koch"
    assert say(dialog, "abbrechen").kind == "cancelled"


def test_it_gives_up_on_silence(dialog):
    prompts = dialog.feed(np.zeros(16_000 * 60, np.int16))
    assert [prompt.kind for prompt in prompts] == ["say", "spell", "spell", "spell", "gave up"]
    assert prompts[0].text == "Das habe ich nicht verstanden. Bitte sagen Sie den Nachnamen."


def test_buttons_give_commands_too(dialog):
    with pytest.raises(GraphemeError, match="does not fit"):
        dialog.command("yes")
    say(dialog, "Schulze")
    assert dialog.command("third").chosen.row == 8


@pytest.mark.parametrize("word", ["ja", None])
@pytest.mark.parametrize("item", range(3))
def test_the_driver_interrupts_a_read_out_that_is_left_in_the_signal(dialog, item, word):
    driver = Caller({}, bool, speak, {}, None, 0, np.random.default_rng(item))
    dialog.answer(driver.heard(speak("Schulze")), 16_000)
    word = word or ["eins", "zwei", "drei"][item]
    assert driver.interrupt(dialog, item, word, echo_db=-20).chosen.row == 6 + item


def test_what_is_left_of_the_playback_is_no_answer(dialog):
    echo = np.pad(speak("zwei") // 10, (4000, 16_000))
    say(dialog, "Schulze")
    assert dialog.playing()
    assert (dialog.feed(echo), dialog.interrupted) == ([], False)
    dialog.played()
    assert dialog.feed(echo)[0].chosen.row == 7


def test_no_refuses_all_that_was_read_out(dialog):
    say(dialog, "Schulze")
    dialog.playing(1)
    dialog.played()
    assert say(dialog, "nein").current == 2
    assert say(dialog, "eins").misses == 1


@pytest.mark.parametrize("rate", [8_000, 48_000])
def test_chunk_sizes_do_not_matter(people, rate):
    answers = [np.pad(speak(text), 16_000) for text in ("Wagner", "Hauptstraße", "ja")]
    pcm = soxr.resample(np.concatenate(answers), 16_000, rate)
    whole, split = (
        list(Dialog(people, rate=rate).listen(np.split(pcm, range(size, len(pcm), size))))
        for size in (len(pcm), 77)
    )
    assert whole == split
    assert whole[-1].chosen.row == 1


def test_too_little_memory_and_wrong_order_are_errors(dialog, people):
    recognizer, handle = dialog._stream.handle, ffi.new("gr_dialog **")
    memory = ffi.new("uint8_t[]", lib.gr_dialog_size(recognizer, ffi.NULL))

    def init(size, commands=dialog.commands.handle):
        return lib.gr_dialog_init(
            handle, memory, size, recognizer, people.handle, commands, ffi.NULL
        )

    assert init(len(memory) - 1) == lib.GR_ERROR_MEMORY
    assert init(len(memory), people.handle.lists + 1) == lib.GR_ERROR_ARGUMENT
    assert init(len(memory)) == lib.GR_OK
    assert lib.gr_dialog_finish(handle[0]) == lib.GR_ERROR_ORDER


def test_words_and_prompts_are_data(people, tmp_path):
    text = shipped_file("de").read_text("utf-8")
    path = tmp_path / "own.toml"
    path.write_text(text.replace('"ja|', '"natürlich|').replace("Gewählt", "Ziel"), "utf-8")
    assert say(Dialog(people, language=path), "Koch", "natürlich").text.startswith("Ziel: Koch")
    assert Dialog(people, language="en").prompt.text == "Please say the Nachname."
    path.write_text(text.replace("cancel =", "stop ="), "utf-8")
    with pytest.raises(GraphemeError, match="needs a text for 'cancel'"):
        Dialog(people, language=path)


def test_the_command_takes_files(wav, tmp_path):
    table, image = tmp_path / "book.csv", tmp_path / "book.dir"
    table.write_text("Nachname;Vorname;Telefon\nKoch;Anna;0 1\nKoch;Peter\x1b[2J;0 2\n", "utf-8")
    assert cli("dialog", "--names", table, "--column", "id=Telefon", "--save", image)[0] == 0
    asking = "dialog", "--directory", image, "--first", "Nachname"
    status, out, _ = cli(*asking, "--json", wav("Koch"), wav("eins"))
    lines = [json.loads(line) for line in out.splitlines()]
    assert (status, [line["prompt"] for line in lines]) == (0, ["say", "confirm", "done"])
    assert lines[-1]["chosen"]["id"] == "0 1"
    status, out, _ = cli(*asking, wav("Koch"))
    assert (status, "  2. Koch, Peter\\x1b[2J" in out) == (3, True)


def test_the_command_listens_to_the_microphone(monkeypatch, capsys):
    pcm = np.concatenate([np.pad(speak(text), 16_000) for text in ("Kassel", "ja")])[:, None]
    chunks = iter(np.split(pcm, range(1600, len(pcm), 1600)))
    microphone = SimpleNamespace(read=lambda _: (next(chunks), False))
    install(monkeypatch, lambda rate, **_: nullcontext(microphone))
    dialog_command()
    assert "Gewählt: Kassel, Hessen." in capsys.readouterr().out


def test_the_firmware_holds_the_same_dialogue(dialog, target):
    answers = iter(
        ["Koch", "ja"]
        if target == "cortex-m55"
        else ["Wagner", "buchstabieren", "T, A, L, W, E, G", "ja"]
    )
    result = run_dialogue(target, dialog, lambda _: next(answers))
    assert dialog.prompt.chosen.row == (11 if target == "cortex-m55" else 5)
    assert ["interrupted"] in result.utterances[-1].lines
