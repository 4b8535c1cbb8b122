"""Rare names in two passes."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_sim.material import speak
from firmware_sim.scenarios.two_pass import run_two_passes
from pygrapheme import Grammar, GraphemeError, Lattice, Name, NameList, Phrases, Recognizer
from pygrapheme.lexicon.builder import entries_of
from pygrapheme.methods.two_pass import PRIORS, TwoPass, known_names
from pygrapheme.native import ffi, lib
from tests.conftest import cli, names_of


def heard_by(method, text, names=None):
    """The partial result just before the end, the final one, and the short list."""
    stream = Recognizer(names, method=method).stream()
    stream.feed(np.pad(speak(text), (0, 8000)))
    return stream.partial(), stream.finish(), list(method.short_list(stream))


def phrases(rules, **options):
    return Phrases(Grammar(text=rules), **options)


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.sampled_from(["a", "l", "sch", "en", " o"]), min_size=1), min_size=1),
    st.integers(0, 5),
)
def test_the_first_pass_knows_the_largest_and_the_very_short(model, pieces, largest):
    texts = [*dict.fromkeys("a" + "".join(name[:6]) for name in pieces)][:12]
    names = NameList([Name(text, weight=2**row) for row, text in enumerate(texts)], model)
    wanted = [
        handle
        for handle, row, _ in entries_of(names.handle).tolist()
        if row >= len(texts) - largest or len(names.labels_at(handle).replace(b"\0", b"")) <= 3
    ]
    assert list(known_names(names, largest)) == wanted


def test_a_rare_town_is_unknown_until_the_second_pass():
    first, final, short = heard_by(TwoPass(), "navigiere nach Oberammergau in Bayern")
    assert first.text == "navigiere nach <unknown> in Bayern"
    assert final.text == "navigiere nach Oberammergau in Bayern"
    assert final.confidence > 0 and final.confidence == final.slots["town"].confidence
    assert short[0].name == "Oberammergau" and len(short) <= 500
    assert [result.cost for result in short] == sorted(result.cost for result in short)


@pytest.mark.parametrize("text", ["Kassel", "Ulm", "nach Hause", "Zielführung abbrechen"])
def test_the_first_pass_is_enough_for_large_towns_and_commands(text):
    first, final, _ = heard_by(TwoPass(), text)
    assert first.text == final.text and text.startswith(final.text)


def test_the_second_pass_keeps_to_the_short_list():
    method = TwoPass(phrases("public <a> = nach <town>;"), largest=0, short_list=3)
    _, final, short = heard_by(method, "nach Hinterzarten")
    assert names_of(final)[0] == "Hinterzarten"
    assert set(names_of(final)) <= {result.name for result in short} and len(short) <= 3


def test_each_prior_decides_between_namesakes():
    towns = [
        Name("Steinbach", "first", 100, "Sachsen"),
        Name("Steinbach", "largest", 300, "Bayern"),
        Name("Steinbach", "in the state", 200, "Hessen"),
    ]
    methods = (TwoPass(largest=0, short_list=1, prior=prior) for prior in PRIORS)
    chosen = [heard_by(method, "nach Steinbach in Hessen", towns)[2] for method in methods]
    assert [result.id for (result,) in chosen] == ["first", "largest", "in the state"]


def test_a_wrong_state_does_not_lose_the_town():
    _, final, _ = heard_by(TwoPass(), "nach Hinterzarten in Hamburg")
    assert final.text == "nach Hinterzarten in Hamburg"


def test_a_slot_that_is_filled_twice_shares_the_short_list():
    method = TwoPass(phrases("public <a> = fahre von <town> weiter bis <town>;"), short_list=10)
    _, final, short = heard_by(method, "fahre von Hinterzarten weiter bis Oberammergau")
    assert final.text == "fahre von Hinterzarten weiter bis Oberammergau"
    assert {"Hinterzarten", "Oberammergau"} <= {result.name for result in short}


def test_the_penalty_decides_what_is_unknown():
    texts = [heard_by(TwoPass(unknown_penalty=p), "nach Kölleda")[0].text for p in (1, 50)]
    assert "<unknown>" in texts[0] and "<unknown>" not in texts[1]


def test_other_slots_are_searched_whole():
    method = TwoPass(Phrases(slots={"contact": ["Anna Schmidt", "Peter Meier"]}))
    _, final, short = heard_by(method, "rufe Peter Meier im Büro an")
    assert (final.intent, final.tags, names_of(final)[0]) == ("call", ("work",), "Peter Meier")
    assert not short


def test_a_preferred_group_is_kept():
    towns = [Name("Steinbach", "large", 9000, "Bayern"), Name("Steinbeck", "small", 1, "Hessen")]
    recognizer, pcm = Recognizer(towns, method=TwoPass()), speak("nach Steinbach")
    assert recognizer.recognize(pcm, 16_000).results[0].id == "large"
    assert names_of(recognizer.recognize(pcm, 16_000, group="Hessen")) == ["Steinbeck"]


def test_a_stream_forgets_the_last_short_list():
    method = TwoPass()
    recognizer = Recognizer(method=method)
    pcms = speak("Oberammergau"), speak("Hinterzarten"), speak("Oberammergau")
    first, _, again = (recognizer.recognize(pcm, 16_000) for pcm in pcms)
    assert first == again and names_of(first)[0] == "Oberammergau"
    assert not recognizer.recognize(np.zeros(16_000, np.int16), 16_000).accepted
    assert not list(method.short_list(recognizer.stream()))


def test_it_runs_behind_a_first_layer():
    found = Recognizer(method=Lattice(TwoPass())).recognize(speak("nach Oberammergau"), 16_000)
    assert found.text == "nach Oberammergau"


def test_too_little_memory_is_an_error_or_leaves_the_first_pass(monkeypatch):
    monkeypatch.setattr("pygrapheme.methods.two_pass._LONGEST_MS", 1)
    _, final, short = heard_by(method := TwoPass(), "navigiere nach Oberammergau")
    assert (final.text, short) == ("navigiere nach <unknown>", [])
    assert not final.slots["town"].accepted

    stream, default = Recognizer().stream(), ffi.new("gr_two_pass_settings *")
    assert lib.gr_two_pass_size(stream.handle, default) == 0
    default[0] = lib.gr_default_two_pass()
    memory = ffi.new("uint8_t[]", lib.gr_two_pass_size(stream.handle, default))
    bound = method.phrases.grammar.handle, method.phrases.binding().slots, default
    assert lib.gr_use_two_pass(stream.handle, memory, len(memory), *bound) == lib.GR_ERROR_ORDER
    lib.gr_cancel(stream.handle)
    assert lib.gr_use_two_pass(stream.handle, memory, 1000, *bound) == lib.GR_ERROR_MEMORY


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"short_list": 0}, "short_list 1 to"),
        ({"largest": -1}, "largest must be"),
        ({"unknown_penalty": 51}, "1 to 50"),
        ({"prior": "bigram"}, "zerogram, unigram"),
        ({"slot": "contact"}, "a list for the slot <contact>"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(GraphemeError, match=message):
        Recognizer(method=TwoPass(**options))


def test_a_grammar_needs_a_slot():
    with pytest.raises(GraphemeError, match="a slot with a list"):
        Recognizer(method=TwoPass(phrases("public <a> = ja | nein;")))


def test_the_command_line(wav, tmp_path):
    names = tmp_path / "names.txt"
    names.write_text("Oberammergau\nUnterhaching\n")
    for options in ([], ["--names", names], ["--grammar", "de-car", "--slot", f"town={names}"]):
        status, out, _ = cli(
            "recognize", wav("Oberammergau"), "--method", "two-pass", "--json", *options
        )
        assert status == 0 and json.loads(out)["results"][0]["name"] == "Oberammergau"


def test_every_processor_agrees_with_the_desktop(target):
    (shown,) = run_two_passes(target, [np.pad(speak("nach Usedom"), 4800)]).utterances
    assert shown.names[0][-1] == "Usedom"
