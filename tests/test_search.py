import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_sim.material import speak
from pygrapheme import GraphemeError, Name, NameList, Recognizer
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lexicon.builder import entries_of
from pygrapheme.training.restore import tying_of
from tests import reference
from tests.conftest import names_of

WORDS = st.lists(
    st.sampled_from(["a", "e", "ll", "n", "sch", "en", "berg"]), min_size=2, max_size=4
)
TEXTS = st.lists(WORDS.map("".join), min_size=1, max_size=2).map(" ".join)
NAMES = st.builds(
    Name,
    st.one_of(TEXTS, TEXTS.map("{} (Saale)".format)),
    weight=st.sampled_from([1, 50, 9000]),
    group=st.sampled_from("xy"),
)


@settings(max_examples=150)
@given(
    st.lists(st.lists(NAMES, min_size=1, max_size=20), min_size=1, max_size=2),
    st.integers(0, 2**32),
    st.sampled_from([0, 3, None]),
)
def test_the_search_equals_an_exhaustive_one(model, tables, seed, penalty):
    rng = np.random.default_rng(seed)
    logits = rng.normal(0, 60, (rng.integers(45, 60), 384)).astype(np.int16)
    logits[:, 0] += 300
    lists = [NameList(table) for table in tables]
    group = tables[0][0].group
    recognizer = Recognizer(lists, max_tokens=5000, beam=200)
    stream = recognizer.stream(n=100, group=group, group_penalty=penalty)
    costs, results = reference.core_search(stream, logits)

    expected = {}
    for index, (names, table) in enumerate(zip(lists, tables, strict=True)):
        entries = entries_of(names.handle).tolist()
        forms = [names.labels_at(handle) for handle, _, _ in entries]
        totals = reference.ExhaustiveSearch(forms, tying_of(model))(costs)
        for (_, row, prior), total in zip(entries, totals, strict=True):
            outside = table[row].group != group and names.find_group(group) is not None
            cost = total + 4 * prior + (outside and (np.inf if penalty is None else 64 * penalty))
            expected[index, row] = min(cost, expected.get((index, row), np.inf))
    ranking = sorted((cost, *key) for key, cost in expected.items() if cost < np.inf)
    assert [(result.cost, result.list_index, result.id) for result in results] == ranking
    probabilities = np.exp((ranking[0][0] - np.array(ranking)[:, 0]) / 64)
    found = [result.probability for result in results]
    assert found == pytest.approx(probabilities / probabilities.sum(), abs=1e-3)


def test_all_who_share_a_name_come_back_with_their_ids():
    names = [Name("Neustadt", id=number) for number in range(100, 130)]
    results = Recognizer([*names, Name("Nauen", id=7)]).recognize(speak("Neustadt"), 16_000, n=30)
    assert [result.id for result in results.results] == list(range(100, 130))
    assert results.results[0].probability == pytest.approx(1 / 30, abs=1e-3)


def test_names_that_sound_alike_all_come_back():
    found = Recognizer(["Meier", "Maier", "Mayer", "Schulze"]).recognize(speak("Meier"), 16_000)
    assert set(names_of(found)[:3]) == {"Meier", "Maier", "Mayer"}


def test_a_full_match_outranks_a_shortened_one_whatever_the_weights():
    names = [
        Name("Halle (Saale)", weight=1e9),
        Name("Halle (Westf.)", weight=5e4),
        Name("Halle", weight=1),
    ]
    found = Recognizer(names).recognize(speak("Halle"), 16_000)
    assert names_of(found) == ["Halle", "Halle (Saale)", "Halle (Westf.)"]


def test_a_village_beats_a_city_that_sounds_different():
    names = [Name("Berlin", weight=3_700_000), Name("Barlin", weight=90), Name("Bernau", weight=20)]
    assert names_of(Recognizer(names).recognize(speak("Bernau"), 16_000))[0] == "Bernau"


def test_a_pause_between_words_is_optional(towns):
    paused = np.concatenate([speak("Bad"), np.zeros(8000, np.int16), speak("Kissingen")])
    for pcm in (paused, speak("Bad Kissingen")):
        assert names_of(towns.recognize(pcm, 16_000))[0] == "Bad Kissingen"


def test_a_group_limits_or_biases_the_search(towns):
    def states(**options):
        return [r.group for r in towns.recognize(speak("Stuttgart"), 16_000, **options).results]

    assert states()[0] == states(group="Sachsen", group_penalty=1)[0] == "Baden-Württemberg"
    assert set(states(group="Sachsen")) == {"Sachsen"}
    with pytest.raises(GraphemeError, match="Tirol"):
        states(group="Tirol")


def test_clear_speech_still_gets_a_full_list(towns):
    assert len(towns.recognize(speak("Bad Tölz"), 16_000).results) == 10
    few = Recognizer(["Köln", "Kölleda", "Bad Tölz"]).recognize(speak("Bad Tölz"), 16_000)
    assert len(few.results) == 3


def test_a_name_comes_back_even_if_nothing_fits():
    recognizer = Recognizer(["Donaudampfschifffahrtsgesellschaftskapitän"], max_tokens=16, beam=1)
    for pcm in (speak("Ulm"), np.zeros(10, np.int16), np.zeros(16_000, np.int16)):
        assert len(recognizer.recognize(pcm, 16_000).results) == 1


def test_every_context_has_a_unit_of_its_own_grapheme(model):
    tying = tying_of(model)
    graphemes = Speller(model.image).graphemes
    assert graphemes == [*"abcdefghijklmnopqrstuvwxyzäöüß", "sch", "ch", "ck"]
    assert (tying.graphemes[tying.units] == np.arange(34)[None, :, None]).all()
