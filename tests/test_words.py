import json
import math
from itertools import product

import numpy as np
import pytest

from firmware_sim import emulator
from firmware_sim.material import speak
from pygrapheme import GraphemeError, Recognizer, lm
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.methods.lattice import Lattice, decode_lattice
from pygrapheme.methods.reading import Reading
from pygrapheme.methods.words import Words
from pygrapheme.native import ffi, lib
from pygrapheme.training.restore import tying_of
from tests import reference
from tests.conftest import cli

TEXTS = ["der Tisch ist rot", "die Blume ist blau", "der Hund läuft nach Hause", "eins zwei drei"]
PROMPT = "Der kleine Hund läuft heute nach Hause."


@pytest.fixture(scope="module")
def words():
    return Words(lm.from_words(TEXTS))


@pytest.mark.parametrize("seed", range(8))
def test_the_word_loop_finds_the_best_of_all_sequences(model, seed):
    rng, vocabulary = np.random.default_rng(seed), ["an", "Anna", "na", "Na", "ne"]
    ngram = lm.NGram(lm.estimate(rng.choice(5, (6, 3)).tolist(), vocabulary, 2 + seed % 2))
    tying, speller = tying_of(model), Speller(model.image)
    logits = rng.normal(0, 100, (9, 384)).astype(np.int16)
    logits[:, np.flatnonzero(~np.isin(tying.graphemes, [0, 1, 5, 14]))] -= 2000
    method = Words(ngram, weight=1, insertion=-2)
    stream = Recognizer(method=method, max_tokens=8000, beam=100).stream()
    costs, results = reference.core_search(stream, logits)

    sequences = [tokens for length in range(1, 5) for tokens in product(range(5), repeat=length)]
    forms = [b"\0".join(speller.forms(vocabulary[t])[0] for t in tokens) for tokens in sequences]
    totals = {
        " ".join(vocabulary[token] for token in tokens): cost
        + round(64 * (len(tokens) + 1) * (math.log(ngram.perplexity([tokens])) - 2))
        for tokens, cost in zip(
            sequences, reference.ExhaustiveSearch(forms, tying)(costs), strict=True
        )
    }
    assert results[0].cost == totals[results[0].name] == min(totals.values())


def test_new_sentences_come_back_directly_and_from_a_saved_lattice(words):
    said = "drei zwei zwei eins die Blume läuft nach Hause"
    found = Recognizer(method=Lattice(words)).recognize(speak(said), 16_000)
    direct = Recognizer(method=words)
    assert found.text == direct.recognize(speak(said), 16_000).text == said
    assert decode_lattice(direct.stream(), found.lattice).text == said


def test_the_bigram_chooses_between_words_that_sound_alike():
    recognizer = Recognizer(method=Words(lm.from_words(["das Essen", "wir essen"] * 3)))
    for said in ("das Essen", "wir essen"):
        assert recognizer.recognize(speak(said), 16_000).text == said


def test_a_sequence_past_the_limit_is_refused_and_not_cut(words):
    stream = Recognizer(method=words, max_tokens=200).stream()
    stream.feed(np.tile(speak("eins zwei drei"), 50))
    assert stream.partial().text.startswith("eins zwei drei " * 49)
    stream.feed(np.tile(speak("eins zwei drei"), 50))
    with pytest.raises(GraphemeError, match="160 words at most"):
        stream.finish()


def test_words_come_as_they_are_said_and_silence_has_none(words):
    stream = Recognizer(method=words).stream()
    stream.feed(np.zeros(16_000, np.int16))
    assert (stream.finish().text, stream.finish().results) == ("", [])
    stream.restart()
    for _ in range(100):
        stream.feed(speak("eins zwei drei"))
    assert stream.partial().text.startswith("eins zwei drei " * 99)


def test_a_vocabulary_of_65535_words():
    syllables = [a + b for a in "bdfgklmnprstwz" for b in "aeiou"]
    vocabulary = ["".join(p) for p in product(syllables, repeat=3)][:65_533]
    vocabulary += ["Blume", "Tisch"]
    sentences = [[token] for token in range(65_535)] + [[65_534, 65_533]] * 50
    method = Words(lm.estimate(sentences, vocabulary, 2))
    assert Recognizer(method=method).recognize(speak("Tisch Blume"), 16_000).text == "Tisch Blume"


def marks_of(said, layers=1, text=PROMPT):
    method = Reading(text) if layers == 1 else Reading(text).in_two_layers()
    return Recognizer(method=method).recognize(speak(said), 16_000).marks


@pytest.mark.parametrize("layers", [1, 2])
@pytest.mark.parametrize(
    ("said", "verdicts", "tries"),
    [
        (PROMPT, "ccccccc", "1111111"),
        ("Der Hund läuft heute nach Hause", "csccccc", "1011111"),
        ("Der kleine Hund", "cccssss", "1110000"),
        ("Der kleine Hund der kleine Hund läuft heute nach Hause", "ccccccc", "2221111"),
        ("Der kleine Hund läuft heu, heute nach Hause", "ccccccc", "1111211"),
        ("Der kleine Elefant läuft morgen nach Hause", "ccmcmcc", "1111111"),
        ("Der kleine Hand läuft heute nach Hause", "ccmcccc", "1111111"),
        ("Der kleine Hund Entschuldigung läuft heute nach Hause", "ccccccc", "1111111"),
    ],
)
def test_each_word_is_marked_by_its_last_try(said, verdicts, tries, layers):
    marks = marks_of(said, layers)
    assert "".join(mark.verdict[0] for mark in marks) == verdicts
    assert "".join(str(mark.tries) for mark in marks) == tries
    starts = [mark.start for mark in marks if mark.tries]
    assert starts == sorted(starts)


def test_a_long_text_is_followed_to_its_end():
    stream = Recognizer(method=Reading(f"{PROMPT} " * 142)).stream()
    for _ in range(142):
        stream.feed(speak(PROMPT))
    assert {(mark.verdict, mark.tries) for mark in stream.finish().marks} == {("correct", 1)}


@pytest.mark.parametrize(
    ("text", "message"), [("…", "1 to 1,000"), ("ja " * 1001, "1,001"), ("der 東京", "東京")]
)
def test_a_text_that_cannot_be_read_is_refused(text, message):
    with pytest.raises(GraphemeError, match=message):
        Recognizer(method=Reading(text))


def test_the_core_refuses_too_little_memory_and_the_wrong_method(words):
    stream, memory = Recognizer(method=words).stream(), ffi.new("uint8_t[100]")
    stream.finish()
    given = words.words.handle, words.settings
    assert lib.gr_use_words(stream.handle, memory, 100, *given) == lib.GR_ERROR_MEMORY
    text = ffi.from_buffer(b"ja")
    prompt = ffi.new("gr_string[]", [(text, 2)])
    status = lib.gr_use_reading(stream.handle, memory, 100, prompt, 1, ffi.NULL)
    assert status == lib.GR_ERROR_MEMORY
    assert lib.gr_reading_marks(stream.handle, ffi.new("gr_word_mark *"), 1) == lib.GR_ERROR_ORDER


def test_the_command_marks_each_word(wav):
    path = wav("Der kleine Elefant")
    status, printed, _ = cli("check-reading", path, "--text", "Der kleine Hund läuft")
    assert status == 0 and "2 of 4 words" in printed
    printed = cli("check-reading", path, "--text", "Der kleine Hund", "--layers", 2, "--json")[1]
    found = [(word["word"], word["verdict"]) for word in json.loads(printed)["words"]]
    assert found == [("Der", "correct"), ("kleine", "correct"), ("Hund", "misread")]


def test_the_firmware_agrees_to_the_bit(target, words):
    pcm, text = speak("ist rot"), "ist blau"
    heard = emulator.spoken(pcm, push_to_talk=True)
    events = emulator.event("N", words.ngram.image) + emulator.event("W", words.words.image) + heard
    run = emulator.run(target, events + emulator.event("T", f"{text} ".encode()) + heard, "words")
    sequence, reading = run.utterances
    firmwares = lib.gr_default_config().max_tokens
    found = Recognizer(method=words, max_tokens=firmwares).recognize(pcm, 16_000)
    assert " ".join(words.ngram.vocabulary[int(row)] for _, row in sequence.lines) == found.text
    assert sequence.confidence_q15 == found.confidence * 2**15
    doubts = [mark.doubt * 2**15 for mark in marks_of("ist rot", text=text)]
    assert [int(line[2]) for line in reading.lines] == doubts
    assert run.stack_bytes <= 8192
