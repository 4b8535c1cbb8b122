"""Phrases, addresses, and names inside other speech."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_sim.emulator import event, run, spoken
from firmware_sim.material import speak
from firmware_sim.scenarios.phrases import run_phrases
from pygrapheme import Anywhere, Grammar, GraphemeError, Name, NameList, Phrases, Recognizer, Tie
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.native import ffi, lib
from pygrapheme.training.restore import tying_of
from tests import reference
from tests.conftest import ROOT, names_of

STREETS = [
    Name(street, group=town)
    for town, streets in {
        "Köln": ["Aachener Straße", "Hauptstraße", "Domplatz"],
        "Kassel": ["Hauptstraße", "Lindenweg"],
        "Frankfurt am Main": ["Zeil", "Hauptstraße"],
        "Frankfurt (Oder)": ["Oderallee", "Lindenweg"],
    }.items()
    for street in streets
]


def hear(recognizer, text):
    return recognizer.recognize(speak(text), 16_000)


def listening_for(rules, **options):
    return Recognizer(method=Phrases(Grammar(text=rules), **options))


@pytest.fixture(scope="module")
def car():
    return Recognizer(method=Phrases(slots={"contact": ["Meier, Peter", "Anna Schmidt"]}))


@pytest.fixture(scope="module")
def addresses():
    return Recognizer(method=Phrases(slots={"street": STREETS}))


WORDS = st.lists(st.sampled_from(["al", "en", "sche", "lo"]), min_size=1, max_size=2).map("".join)


@settings(max_examples=40)
@given(st.lists(WORDS, min_size=10, max_size=10), st.integers(0, 2**32), st.sampled_from([3, None]))
def test_the_search_equals_an_exhaustive_one(model, words, seed, penalty):
    """Each slot's names get the cost of their best phrase, in both orders of a tie."""
    rng = np.random.default_rng(seed)
    logits = rng.normal(0, 60, (45, 384)).astype(np.int16)
    logits[:, 0] += 300
    (first, last), towns = words[:2], [word + "t" for word in words[2:6]]
    streets = [Name(word, group=towns[rng.integers(4)]) for word in words[6:]]
    rules = f"public <a> = /2/ [{first}] <town> <street> | /1/ <street> <town> [{last} {{t}}];"
    method = Phrases(
        Grammar(text=rules),
        {"town": towns, "street": streets},
        ties={"street": Tie("town", penalty)},
    )
    stream = Recognizer(method=method, max_tokens=20_000, beam=200).stream(n=100)
    costs, _ = reference.core_search(stream, logits)

    phrases = []
    for (t, town), (s, street) in product(enumerate(towns), enumerate(streets)):
        if street.group == town or penalty:
            prior = 2 * 36 + (0 if street.group == town else 64 * penalty)
            phrases += [(f"{a} {town} {street.text}", prior, t, s) for a in ("", first)]
            phrases += [(f"{street.text} {town} {b}", prior + 44, t, s) for b in ("", last)]
    forms = [Speller(model.image).forms(text)[0] for text, *_ in phrases]
    totals = reference.ExhaustiveSearch(forms, tying_of(model))(costs)
    for column, slot in ((2, "town"), (3, "street")):
        expected = {}
        for phrase, total in zip(phrases, totals, strict=True):
            expected[phrase[column]] = min(total + phrase[1], expected.get(phrase[column], np.inf))
        assert {r.id: r.cost for r in stream.partial().slots[slot].results} == expected


@pytest.mark.parametrize(
    ("said", "intent", "tags", "slots"),
    [
        ("navigiere nach Kassel", "navigate", (), {"town": "Kassel"}),
        ("rufe Anna Schmidt im Büro an", "call", ("work",), {"contact": "Anna Schmidt"}),
        ("nach Passau in Bayern", "navigate", (), {"town": "Passau", "state": "Bayern"}),
        ("Nummer zwei", "choose", ("2",), {}),
        ("nein danke", "no", (), {}),
    ],
)
def test_the_car_grammar(car, said, intent, tags, slots):
    found = hear(car, said)
    assert (found.text, found.intent, found.tags, found.accepted) == (said, intent, tags, True)
    assert {name: slot.results[0].name for name, slot in found.slots.items()} == slots
    assert all(slot.accepted for slot in found.slots.values())
    assert found.results[0].name == next(iter(slots.values()), said)


@pytest.mark.parametrize("state", ["Bayern", "Thüringen"])
def test_a_state_tells_namesakes_apart(state):
    towns = [Name("Steinbach", group=group) for group in ("Hessen", "Bayern", "Thüringen")]
    found = hear(Recognizer(towns, method=Phrases()), f"nach Steinbach in {state}")
    assert (found.results[0].group, found.advice) == (state, "accept")


def test_a_preferred_group_holds_in_a_slot():
    towns = [Name("Steinbach", group=group) for group in ("Hessen", "Bayern")]
    recognizer = Recognizer(towns, method=Phrases())
    found = recognizer.recognize(speak("nach Steinbach"), 16_000, group="Bayern")
    assert [result.group for result in found.results] == ["Bayern"]


def test_a_wrong_state_does_not_lose_the_town(car):
    right, wrong = (hear(car, f"nach Kassel in {state}") for state in ("Hessen", "Bayern"))
    assert wrong.text == "nach Kassel in Bayern"
    assert wrong.confidence < right.confidence


@pytest.mark.parametrize("said", ["spiele Deutschlandfunk", "rufe Hildegard Kowalski an"])
def test_an_unbound_slot_or_an_unlisted_name_is_not_accepted(car, said):
    found = hear(car, said)
    assert found.intent != "play"
    assert not found.accepted


def test_other_speech_is_not_a_command():
    recognizer = listening_for("public <a> = ja {yes} | nein {no} | weiter {next};")
    assert [hear(recognizer, said).accepted for said in ("nein", "Kartoffelsalat")] == [True, False]


@pytest.mark.parametrize(
    ("said", "slots"),
    [
        ("Köln, Aachener Straße zwölf", ["Köln", "Aachener Straße", "12"]),
        ("Hauptstraße 112 a in Kassel", ["Hauptstraße", "112a", "Kassel"]),
        ("Frankfurt, Lindenweg", ["Frankfurt (Oder)", "Lindenweg"]),
        ("Hauptstraße, Frankfurt", ["Hauptstraße", "Frankfurt am Main"]),
    ],
)
def test_an_address_in_either_order(addresses, said, slots):
    found = hear(addresses, said)
    assert [slot.results[0].name for slot in found.slots.values()] == slots
    assert found.results == found.slots["street"].results
    assert found.results[0].group == found.slots["town"].results[0].name


def test_a_street_keeps_its_weight_in_each_town():
    towns = {"Köln": 10_000, "Kassel": 1, "Leipzig": 1}
    streets = [Name("Hauptstraße", weight=w, group=town) for town, w in towns.items()]
    weighed, alike = (
        hear(Recognizer(method=Phrases(slots={"street": names})), "Leipzig, Hauptstraße").results[0]
        for names in (streets, [Name("Hauptstraße", group=town) for town in towns])
    )
    assert (weighed.id, alike.id) == (2, 2)
    assert weighed.cost - alike.cost == pytest.approx(64 * 0.3 * np.log(10_000), abs=4)


@pytest.mark.parametrize("said", ["Kassel, Domplatz", "Domplatz in Kassel"])
def test_only_pairs_that_exist_come_back(said):
    rules = "public <a> = <town> <street> | <street> in <town>;"
    method = Phrases(Grammar(text=rules), {"street": STREETS})
    found = hear(Recognizer(method=method, beam=200), said)
    assert found.results
    assert all(Name(result.name, group=result.group) in STREETS for result in found.results)
    assert not found.accepted


def test_a_slot_can_be_filled_again():
    recognizer = listening_for("public <a> = nach <town> (über <town>)*;")
    found = hear(recognizer, "nach Berlin über Kassel über Leipzig")
    names = {name: slot.results[0].name for name, slot in found.slots.items()}
    assert names == {"town": "Berlin", "town#2": "Kassel", "town#3": "Leipzig"}


def test_unknown_words_fill_a_slot_and_their_frames_are_known():
    rules = "public <a> = navigiere nach <town> bitte;"
    recognizer = listening_for(rules, slots={"town": ["Köln", "Kassel"]}, unknown={"town": 5})
    assert hear(recognizer, "navigiere nach Kassel bitte").text == "navigiere nach Kassel bitte"
    pieces = [
        np.pad(speak(text), (0, 3200)) for text in ("navigiere nach", "Oberammergau", "bitte")
    ]
    stream, part = recognizer.stream(), ffi.new("gr_phrase_part *")
    stream.feed(np.concatenate(pieces))
    assert stream.finish().text == "navigiere nach <unknown> bitte"
    assert lib.gr_phrase_part_at(stream.handle, 2, part) == lib.GR_OK
    starts = np.cumsum([len(piece) / 480 for piece in pieces[:2]])
    assert [part.first_frame, part.end_frame] == pytest.approx(starts, abs=6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"slots": {"whom": ["Anna"]}}, "has no slot 'whom'; it has who"),
        ({}, "every phrase needs a list for one of <who>"),
        ({"unknown": {"who": 51}}, "0 to 50"),
    ],
)
def test_a_wrong_binding_is_refused(options, message):
    with pytest.raises(GraphemeError, match=message):
        listening_for("public <a> = rufe <who> an;", **options)


def test_the_released_format_is_searched():
    recognizer = Recognizer(method=Phrases(ROOT / "tests" / "data" / "version-1.grammar"))
    assert hear(recognizer, "nach Kassel in Hessen").text == "nach Kassel in Hessen"


def test_wrong_calls_give_error_codes(car):
    stream, memory = Recognizer(["Köln"]).stream(), ffi.new("uint8_t[]", lib.gr_phrases_size())
    arguments = car.method.grammar.handle, car.method.binding().slots
    assert lib.gr_use_phrases(stream.handle, memory, len(memory), *arguments) == lib.GR_ERROR_ORDER
    stream.finish()
    assert lib.gr_phrase_of(stream.handle).part_count == 0
    assert lib.gr_use_phrases(stream.handle, memory, 1000, *arguments) == lib.GR_ERROR_MEMORY
    assert lib.gr_use_anywhere(stream.handle, memory, 10) == lib.GR_ERROR_MEMORY


@pytest.mark.parametrize(
    ("said", "town"),
    [
        ("äh, nach Kassel bitte", "Kassel"),
        ("wir erreichen jetzt Mönchengladbach, der Zug endet dort", "Mönchengladbach"),
        ("Bad Tölz", "Bad Tölz"),
    ],
)
def test_a_name_anywhere(said, town):
    found = hear(Recognizer(method=Anywhere()), said)
    assert (found.results[0].name, found.accepted) == (town, True)


def test_a_name_that_is_nowhere_still_comes_back():
    found = hear(Recognizer(["Mönchengladbach"], method=Anywhere()), "ja")
    assert (names_of(found), found.accepted) == (["Mönchengladbach"], False)


def test_a_syllable_does_not_beat_a_name():
    recognizer = Recognizer(["Ulm", "Hof", "Bahn", "Land", "Kiel"], method=Anywhere())
    assert names_of(hear(recognizer, "vom Hauptbahnhof in Deutschland nach Ulm"))[0] == "Ulm"
    assert not hear(recognizer, "das Wetter wird besser").accepted


def test_every_processor_agrees_with_the_desktop(target, addresses):
    _, (found,) = run_phrases(target, addresses.method, [np.pad(speak("Zeil 3, Frankfurt"), 4800)])
    assert found.text == "Zeil 3 Frankfurt am Main"

    names, pcm = NameList(STREETS), speak("zur Zeil bitte")
    events = event("M", names.image) + event("W") + spoken(pcm, push_to_talk=True)
    (shown,) = run(target, events, "phrases").utterances
    found = Recognizer(names, method=Anywhere()).recognize(pcm, 16_000)
    assert [(cost, name) for _, _, cost, _, name in shown.names] == [
        (result.cost, result.name) for result in found.results
    ]
    assert shown.confidence_q15 == found.confidence * 2**15
