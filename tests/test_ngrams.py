import math
from itertools import product

import arpa
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_sim.material import speak, towns
from pygrapheme import GraphemeError, Name, NameList, Recognizer, lm
from pygrapheme.evaluation.graphemes import error_rate, grapheme_accuracy, ngram_table
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lm.sources import grapheme_sentences, grapheme_vocabulary
from pygrapheme.methods.loop import GraphemeLoop
from pygrapheme.training.restore import tying_of
from tests import reference
from tests.conftest import ROOT, cli

LETTERS = "abcde"
SENTENCES = st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=12), min_size=1, max_size=25)
FOREIGN = """Made elsewhere: unsorted, with <unk>, and with a 3-gram whose suffix is not there.
\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-0.6\tja\t-0.2
-99\t<s>\t-0.3
-2\t<unk>
-0.5\t</s>
-0.4\tnein\t0.1

\\2-grams:
-0.3\tnein ja\t-0.1
-0.2\t<s> nein\t-0.4
-0.9\tja <unk>

\\3-grams:
-0.1\t<s> nein nein

\\end\\
"""


@pytest.fixture(scope="module")
def names():
    return NameList(towns().texts[::20])


def perplexity_by_reader(text, vocabulary, sentences):
    reader = arpa.loads(text)[0]
    total = sum(reader.log_s([vocabulary[token] for token in tokens]) for tokens in sentences)
    return 10 ** (-total / sum(len(tokens) + 1 for tokens in sentences))


@settings(max_examples=60)
@given(
    SENTENCES, st.integers(2, 10), st.sampled_from([None, 0.1]), st.sampled_from([200, 400, 9e9])
)
def test_every_form_of_a_model_agrees_with_another_reader(
    tmp_path_factory, sentences, order, discount, budget
):
    weights = [1 + 9 * (index % 3) for index in range(len(sentences))]
    model = lm.estimate(sentences, LETTERS, order, weights, discount).pruned(int(budget))
    assert len(model.image()) <= budget
    contexts = np.flatnonzero(model.tokens != model.end).astype(np.int32)
    totals = sum(model.follow(contexts, np.full(len(contexts), t))[1] for t in range(model.end + 1))
    assert totals == pytest.approx(1)

    path = tmp_path_factory.getbasetemp() / "model.arpa"
    path.write_text(model.arpa())
    trial = [*sentences, [4, 0, 1], sentences[0][::-1]]
    expected = perplexity_by_reader(model.arpa(), LETTERS, trial)
    assert model.perplexity(trial) == pytest.approx(expected, rel=1e-4)
    assert lm.read_arpa(path).perplexity(trial) == pytest.approx(expected, rel=1e-4)
    assert lm.NGram(path).perplexity(trial) == pytest.approx(expected, rel=0.04)


def test_kneser_ney_counts_contexts_not_occurrences():
    """As "Francisco" is common only after "San"."""
    model = lm.estimate([[0, 1]] * 9 + [[0, 2], [3, 2], [2]], LETTERS, 2)
    unigrams = model.follow(np.zeros(2, np.int32), np.array([1, 2]))[1]
    assert unigrams == pytest.approx([(0.5 + 4 / 6) / 8, (1.5 + 4 / 6) / 8])


def test_a_vocabulary_of_65535_words():
    words = [f"w{number}" for number in range(65_535)]
    sentences = np.random.default_rng(0).permutation(65_535).reshape(-1, 5).tolist()
    model = lm.estimate(sentences, words, 2)
    opened = lm.NGram(model)
    assert opened.vocabulary == words
    assert opened.perplexity(sentences) == pytest.approx(model.perplexity(sentences), rel=0.04)
    with pytest.raises(GraphemeError, match="65,535"):
        lm.estimate(sentences, [*words, "more"], 2)


def test_pruning_fills_its_budget_with_what_matters(names):
    said = list(grapheme_sentences(towns().texts[::20]))
    bigram, full = lm.from_names(names, 2), lm.from_names(names, 8)
    models = [full.pruned(budget) for budget in (len(bigram.image()), 10_000, 30_000)]
    assert 29_700 < len(models[-1].image()) <= 30_000
    perplexities = [model.perplexity(said) for model in (bigram, *models, full)]
    assert perplexities == sorted(set(perplexities), reverse=True)
    with pytest.raises(GraphemeError, match=r"at least \d+ bytes"):
        full.pruned(100)


def test_weights_count_up_to_the_cap():
    names = NameList([Name("Eiche", weight=1e9), Name("Berlin", weight=1e6), Name("Ulm", weight=1)])

    def shares(cap):
        model = lm.from_names(names, 3, cap)
        firsts = np.array([model.vocabulary.index(letter) for letter in "ebu"])
        return model.follow(np.full(3, model.start), firsts)[1]

    assert shares(None)[0] > 5 * shares(None)[1] > 25 * shares(None)[2]
    assert shares("Berlin")[0] == pytest.approx(shares("Berlin")[1], rel=0.05)
    with pytest.raises(GraphemeError, match="Bonn"):
        shares("Bonn")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_arpa_file_from_elsewhere(tmp_path, encoding):
    path = tmp_path / "foreign.arpa"
    path.write_text(FOREIGN, encoding, newline="\r\n")
    trial = [tokens for length in (1, 2, 3) for tokens in product((0, 1), repeat=length)]
    expected = perplexity_by_reader(FOREIGN, ["ja", "nein"], trial)
    assert lm.read_arpa(path).perplexity(trial) == pytest.approx(expected)
    assert lm.NGram(path).perplexity(trial) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", ":1: neither"),
        ("2=3", "2=4", ":19: 3 2-grams, not 4"),
        ("-0.6", "0.6", ":8: expected"),
        ("-0.6", "nan", ":8: expected"),
        ("nein ja", "nein doch", ":15: 'nein doch' has a token"),
        ("nein ja", "<s> nein", ":16: '<s> nein' is there twice"),
        ("<s> nein nein", "ja nein nein", ":20: 'ja nein nein' lacks its context"),
        ("\\end\\", "", "stops before"),
        ("</s>", "x", "must include"),
    ],
)
def test_a_bad_arpa_file_is_refused_by_line(tmp_path, old, new, message):
    (tmp_path / "bad.arpa").write_text(FOREIGN.replace(old, new))
    with pytest.raises(GraphemeError, match=message):
        lm.read_arpa(tmp_path / "bad.arpa")


def test_the_first_version_of_the_image_opens():
    opened = lm.NGram(ROOT / "tests" / "data" / "version-1.ngram")
    assert (opened.vocabulary, opened.order) == (["ja", "nein"], 3)
    expected = perplexity_by_reader(FOREIGN, opened.vocabulary, [[1, 1, 0]])
    assert opened.perplexity([[1, 1, 0]]) == pytest.approx(expected, rel=0.02)
    with pytest.raises(GraphemeError, match="damaged"):
        lm.NGram(opened.image[:-1] + b"?")


@pytest.mark.parametrize("seed", range(8))
def test_the_loop_finds_the_best_of_all_chains(model, seed):
    rng, tying, speller = np.random.default_rng(seed), tying_of(model), Speller(model.image)
    labels = [1, 5, 14]
    logits = rng.normal(0, 100, (5, 384)).astype(np.int16)
    logits[:, np.flatnonzero(~np.isin(tying.graphemes, [0, *labels]))] -= 2000
    said = rng.choice(labels, (6, 4)).tolist()
    ngram = lm.NGram(lm.estimate(said, grapheme_vocabulary(speller), 3))
    method = GraphemeLoop(ngram, 1, -1.5)
    stream = Recognizer(method=method, max_tokens=20_000, beam=40).stream()
    costs, _ = reference.core_search(stream, logits)

    chains = [bytes(c) for n in range(1, 7) for c in product([0, *labels], repeat=n)]
    chains = [chain for chain in chains if all(chain.split(b"\0"))]
    acoustic = reference.ExhaustiveSearch(chains, tying)(costs) / 64
    totals = {
        speller.written(chain): cost
        + (len(chain) + 1) * (math.log(ngram.perplexity([chain])) - 1.5)
        for chain, cost in zip(chains, acoustic, strict=True)
    }
    totals[""] = costs[:, 0].sum() / 64
    assert totals[stream.partial().heard] <= min(totals.values()) + 1e-6


def test_the_lists_ngram_spells_names_that_the_bare_loop_cannot(model, names):
    texts = [text for text in towns().texts[::20] if text.isalpha()][:25]
    none, bigram, best = ngram_table(model, [*map(speak, texts)], texts, {"list": names}, [2, 8])
    assert best.accuracy > 97 > max(none.accuracy, bigram.accuracy)
    assert none.perplexity > bigram.perplexity > best.perplexity


def test_the_loop_keeps_up_with_long_speech_in_little_memory():
    stream = Recognizer(method=GraphemeLoop(), max_tokens=64).stream()
    assert stream.finish().heard == ""
    stream.restart()
    stream.feed(np.tile(speak("Hamburg Dortmund Mannheim"), 6))
    assert stream.partial().heard.replace(" ", "").count("hamburg") == 6


def test_an_ngram_of_other_tokens_is_refused():
    with pytest.raises(GraphemeError, match="alphabet"):
        Recognizer(method=GraphemeLoop(lm.NGram(lm.from_words(["ja nein"]))))
    with pytest.raises(GraphemeError, match="weight"):
        GraphemeLoop(weight=math.nan)


def test_errors_count_by_grapheme(model):
    assert error_rate(["kitten", "ab"], ["sitting", ""]) == pytest.approx(100 * 5 / 8)
    assert grapheme_accuracy(model, ["Bad Schach"], ["badsach"]) == pytest.approx(100 * 5 / 6)


def test_the_command_estimates_converts_and_measures(tmp_path):
    names = tmp_path / "names.txt"
    names.write_text("Köln\nKölleda\nBad Tölz\n", "utf-8")
    status, printed, _ = cli("ngram", names, "-o", tmp_path / "a.arpa", "--perplexity", names)
    assert status == 0 and printed.startswith("perplexity 1.")
    assert cli("ngram", tmp_path / "a.arpa")[0] == 0
    assert cli("ngram", tmp_path / "a.ngram", "--perplexity", names)[1] == printed
    method = GraphemeLoop(lm.NGram(tmp_path / "a.ngram"))
    assert Recognizer(method=method).recognize(speak("Bad Tölz"), 16_000).heard == "bad tölz"
    status, _, complaint = cli("ngram", names, "--words", "--max-bytes", 10)
    assert status == 1 and "at least" in complaint
