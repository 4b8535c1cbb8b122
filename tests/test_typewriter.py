import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_sim.material import speak, towns
from firmware_sim.scenarios.typewriter import run_exactly
from pygrapheme import Mapper, Model, NameList, NGram, Recognizer, Typewriter
from pygrapheme.image import sections_of
from pygrapheme.manifest import read_manifest
from pygrapheme.training import edit_costs
from pygrapheme.training.edit_costs import with_edit_costs
from pygrapheme.training.edit_matrix import KINDS, count_edits, learn_matrix
from tests.conftest import names_of


@pytest.fixture(scope="module")
def ngram():
    return NGram.of_names(NameList(), 100_000)


def test_the_names_are_the_mappers_for_the_chain(ngram):
    recognizer = Recognizer(NameList(), method=Typewriter(ngram))
    for options in ({}, {"n": 30}, {"group": "Sachsen"}):
        found = recognizer.recognize(speak("Hamburg"), 16_000, **options)
        assert found.heard == "hamburg"
        assert found.results == Mapper().match(found.heard, **options)


def test_the_default_n_gram_is_the_lists_own():
    method = Typewriter()
    for name in ("Maier", "Meyer"):
        found = Recognizer([name, "Schulze"], method=method).recognize(speak("Meier"), 16_000)
        assert (found.heard, names_of(found)) == (name.lower(), [name, "Schulze"])


def test_with_no_list_there_is_only_the_chain():
    found = Recognizer(method=Typewriter()).recognize(speak("Hamburg"), 16_000)
    assert (found.heard[:3], found.results, found.accepted) == ("ham", [], False)


def test_the_firmware_is_bit_exact(target, ngram):
    assert run_exactly(target, ngram, [speak("Bad Tölz")]).utterances[0].names[0][-1] == "Bad Tölz"


def alignments(heard, said):
    if not heard and not said:
        yield []
    for i, j in {(1, 1), (1, 0), (0, 1)}:
        if i <= len(heard) and j <= len(said):
            edit = (heard[0] if i else 0, said[0] if j else 0)
            yield from ([edit, *rest] for rest in alignments(heard[i:], said[j:]))


CHAINS = st.lists(st.integers(1, 3), max_size=4).map(bytes)


@settings(max_examples=60)
@given(st.lists(st.tuples(CHAINS, CHAINS), min_size=1, max_size=4), st.integers(0, 2**32))
def test_edits_are_counted_over_all_the_best_alignments(pairs, seed):
    matrix = np.random.default_rng(seed).integers(-1, 3, (4, 4)).astype(np.int8)
    expected = np.zeros((4, 4))
    for pair in pairs:
        scored = [(sum(int(matrix[e]) for e in edits), edits) for edits in alignments(*pair)]
        best = [edits for cost, edits in scored if cost == min(scored)[0]]
        for edit, count in Counter(edit for edits in best for edit in edits).items():
            expected[edit] += count / len(best)
    assert count_edits(pairs, matrix) == pytest.approx(expected)


@pytest.mark.parametrize("kind", KINDS)
def test_a_matrix_settles_with_frequent_errors_cheap(kind):
    said = bytes([1, 2, 3, 4])
    pairs = [(said, said)] * 50 + [(bytes([1, 3, 3, 4]), said)] * 30 + [(said[:3], said)] * 20
    matrix = learn_matrix(pairs, 6, KINDS[kind])
    assert matrix[2, 2] < matrix[3, 2] < matrix[1, 2]
    assert matrix[0, 4] < matrix[0, 1]
    assert (matrix.diagonal()[1:] < 0).all() == (kind == "negative diagonal")
    again = KINDS[kind](count_edits(pairs, matrix))
    assert np.abs(again - matrix).ravel()[1:].max() <= 0.5


def test_training_keeps_a_model_that_has_too_few_dev_clips(model):
    assert with_edit_costs(bytes(model.image), [], ["Ulm"], None) == bytes(model.image)


def test_training_ships_the_matrix_that_wins(model, corpus, monkeypatch, capsys):
    monkeypatch.setattr(edit_costs, "LEAST_CLIPS", 20)
    bare = edit_costs.with_section(model.image, "EDIT", None)
    dev, names = read_manifest(corpus / "de" / "dev.tsv")[::20], towns().texts[::4]
    noises = np.random.default_rng(0).normal(size=(2, 16_000)).astype(np.float32)
    trained = with_edit_costs(bare, dev, names, noises)
    notes = re.findall(r"EDIT (.+): top-1 (.+)%, top-10 (.+)%", capsys.readouterr().err)
    scores = {kind: float(top1) + float(top10) for kind, top1, top10 in notes}
    assert list(scores) == ["unweighted", *KINDS]
    assert max(scores.values()) > scores["unweighted"]
    assert len(sections_of(trained)["EDIT"]) == 34 * 34
    assert Mapper(model=Model(trained)).match("Stutgart")[0].name == "Stuttgart"
