"""Spelled names and free letters. All speech here is synthesised."""

import json
import re
import tomllib

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.spliced import splice, synthetic_voice
from firmware_sim.emulator import event, run, spoken
from firmware_sim.material import road_noise, speak
from pygrapheme import GraphemeError, Model, Name, NameList, Recognizer
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.image import MODEL_MAGIC, pack, sections_of
from pygrapheme.languages.compiler import compile_language
from pygrapheme.languages.spelling import Costs
from pygrapheme.lexicon.alphabet import SPACE, Speller
from pygrapheme.lexicon.builder import entries_of
from pygrapheme.lm import NGram, estimate
from pygrapheme.methods.letters import Letters, letter_ngram
from pygrapheme.methods.spelling import Spelling
from pygrapheme.model import SHIPPED
from pygrapheme.native import ffi, lib
from pygrapheme.training.restore import tying_of
from tests import reference
from tests.conftest import ROOT, cli, names_of
from tests.test_firmware import as_shown

GERMAN = (ROOT / "pygrapheme" / "languages" / "de.toml").read_text("utf-8")
LETTER_NAMES = tomllib.loads(GERMAN)["letter_names"]
PEOPLE = "Meier Meyer Maier Mayer Müller Mühler Muller Schmidt Schmitt Schmid Roth Rot Voß Vos"


@pytest.fixture(scope="module")
def spelled_towns():
    return Recognizer(method=Spelling())


@pytest.fixture(scope="module")
def free():
    return Recognizer(method=Letters())


def perfectly_heard(recognizer, text, **options):
    """The results for network outputs that say just this."""
    graphemes = tying_of(recognizer.model).graphemes
    spellings = [" ", *Speller(recognizer.model.image).graphemes]
    labels = map(spellings.index, re.findall("sch|ch|ck|.", text))
    frames = [frame for label in labels for frame in (label, SPACE)]
    logits = (1280 * np.equal.outer(frames, graphemes)).astype(np.int16)
    stream = recognizer.stream(**options)
    return reference.core_search(stream, logits, len(graphemes))[1]


def letter_by_letter(text):
    return " ".join(LETTER_NAMES[letter] for letter in text.lower() if letter.isalpha())


@pytest.mark.parametrize(
    ("said", "town"),
    [
        ("K, Ö, L, N", "Köln"),
        ("Kaufmann Ökonom Ludwig Nordpol", "Köln"),
        ("Köln Aachen Salzwedel Salzwedel Essen Leipzig", "Kassel"),
        ("Uniform Lima Meik", "Ulm"),
        ("H, A, Doppel L, E", "Halle"),
        ("M wie Martha, U Umlaut, N, C, H, E, N", "München"),
        ("G, I, E, Eszett, E, N", "Gießen"),
        ("G, I, E, scharfes S, E, N", "Gießen"),
        ("B, A, D, E, N, Bindestrich, B, A, D, E, N", "Baden-Baden"),
        ("Bad T, Ö, L, Z", "Bad Tölz"),
    ],
)
def test_ways_of_spelling(spelled_towns, said, town):
    assert names_of(spelled_towns.recognize(speak(said), 16_000))[0] == town


@pytest.mark.parametrize(
    ("said", "name"),
    [
        (letter_by_letter("Mueller"), "Müller"),
        (letter_by_letter("Muller"), "Muller"),
        (letter_by_letter("Voss"), "Voß"),
        ("vau o doppel es", "Voß"),
        ("schule em i de", "Schmid"),
        ("em umlaut unna zweimal ludwig emil richard", "Müller"),
        ("meier mit ypsilon", "Meyer"),
        ("meier mit a und ypsilon", "Mayer"),
        ("meyer mit e i", "Meier"),
        ("schmit mit de te", "Schmidt"),
        ("schmidt mit doppel te", "Schmitt"),
        ("mejer ohne ypsilon", "Meier"),
        ("mejer ohne i", "Meyer"),
        ("rot mit ha wie heinrich", "Roth"),
    ],
)
def test_names_that_sound_alike(said, name):
    people = Recognizer(PEOPLE.split(), method=Spelling(), beam=60)
    assert perfectly_heard(people, said)[0].name == name


@pytest.mark.parametrize(
    ("said", "name"),
    [
        (letter_by_letter("St Ingbert"), "St. Ingbert"),
        ("es te punkt " + letter_by_letter("Ingbert"), "St. Ingbert"),
        (letter_by_letter("Sankt Ingbert"), "St. Ingbert"),
        (letter_by_letter("Hof a d Saale"), "Hof a.d. Saale"),
        ("ha o ef leerzeichen a punkt de punkt es a a el e", "Hof a.d. Saale"),
        (letter_by_letter("Dr Oetker Str"), "Dr.-Oetker-Str."),
        ("er e en e mit akzent", "René"),
        ("be em we", "BMW"),
        ("a sieben", "A 7"),
        ("ha a u doppel es ze ha i el de", "Hausschild"),
        ("be e ze ka", "Beck"),
    ],
)
def test_the_written_name_is_spelled_although_the_tree_holds_spoken_forms(said, name):
    names = "St. Ingbert|Hof a.d. Saale|Dr.-Oetker-Str.|René|BMW|A 7|Hausschild|Beck"
    rivals = "Steingbert|Hofadsale|Droetkerst|Renee|Bem|Asi|Hauschild|Bek"
    recognizer = Recognizer(f"{rivals}|{names}".split("|"), method=Spelling())
    assert perfectly_heard(recognizer, said)[0].name == name


WORDS = st.lists(st.sampled_from(["a", "e", "s", "sch", "ck", "ch", "ü", "n"]), min_size=2)
TEXTS = st.lists(WORDS.map(lambda w: "o" + "".join(w[:4])), min_size=1, max_size=2).map("-".join)


@settings(max_examples=25)
@given(st.lists(TEXTS, min_size=1, max_size=30))
def test_every_name_can_be_spelled(texts):
    recognizer = Recognizer(texts, method=Spelling())
    found = perfectly_heard(recognizer, letter_by_letter(texts[0]), n=100)
    best = [result.name for result in found if result.cost == found[0].cost]
    assert texts[0] in best


@pytest.mark.parametrize("start", ["b", "ber", "sc", "neu"])
def test_the_first_letters_give_the_likeliest_completions(spelled_towns, start):
    towns, priors = spelled_towns.lists[0], {}
    speller = Speller(towns.image)
    for handle, row, prior in entries_of(towns.handle).tolist():
        form = speller.written(towns.labels_at(handle)).replace(" ", "")
        if form.startswith(start) and form != start:
            priors[row] = min(prior, priors.get(row, prior))
    found = perfectly_heard(spelled_towns, letter_by_letter(start), n=8)
    assert [result.cost - found[0].cost for result in found] == [
        4 * (prior - min(priors.values())) for prior in sorted(priors.values())[:8]
    ]
    assert all(result.name.lower().startswith(start) for result in found)


def test_a_whole_name_comes_before_its_completions():
    found = perfectly_heard(Recognizer(["Ulmen", "Ulm"], method=Spelling()), "u el em")
    assert [result.name for result in found] == ["Ulm", "Ulmen"]
    assert found[1].cost - found[0].cost == 64 * Costs().completion


def test_an_open_completion_calls_for_the_list():
    recognizer = Recognizer(["Kassel", "Kastel", "Kastl", "Ulm"], method=Spelling())
    begun, whole = (recognizer.recognize(speak(said), 16_000) for said in ("K, A, S", "U, L, M"))
    assert (begun.accepted, begun.advice, whole.advice) == (False, "show list", "accept")


def test_groups_and_several_lists():
    places = NameList([Name("Halle", group="x"), Name("Halver", group="y"), Name("Hof", group="y")])
    both = Recognizer([places, NameList(["Hall"])], method=Spelling())
    assert [(r.name, r.list_index) for r in perfectly_heard(both, "ha a el el")[:2]] == [
        ("Hall", 1),
        ("Halle", 0),
    ]
    assert "Halle" not in [r.name for r in perfectly_heard(both, "ha a el", group="y")]
    found = {r.name: r.cost for r in perfectly_heard(both, "ha a el", group="y", group_penalty=3)}
    assert found["Halle"] - found["Halver"] == 3 * 64


def test_commands_are_still_spoken(towns):
    class WithCommands(Spelling):
        def select(self, stream):
            memory = stream.memory("spelling", lib.gr_spelling_size())
            assert lib.gr_use_spelling(stream.handle, memory, len(memory), 0b10) == lib.GR_OK

    lists = [*towns.lists, NameList(["zurück", "abbrechen"])]
    recognizer = Recognizer(lists, method=WithCommands())
    expected = Recognizer(lists).recognize(speak("abbrechen"), 16_000).results[0]
    found = recognizer.recognize(speak("abbrechen"), 16_000).results[0]
    assert (found.name, found.cost) == ("abbrechen", expected.cost)
    assert names_of(recognizer.recognize(speak("U, L, M"), 16_000))[0] == "Ulm"


def test_the_endpointer_waits_for_a_halting_speller(spelled_towns):
    rng = np.random.default_rng(0)
    first, second = (splice(town, synthetic_voice(), rng, (1.2, 1.6)) for town in ("Mainz", "Ulm"))
    pcm = Condition(road_noise(), 20).apply(np.concatenate([first, second]), 0)
    assert [names_of(found)[0] for found in spelled_towns.listen([pcm])] == ["Mainz", "Ulm"]


@pytest.mark.parametrize(
    ("said", "text"),
    [
        ("ix a vau i e er", "Xavier"),
        ("ha a doppel el e", "Halle"),
        ("schule u el zett bindestrich em wie martha a umlaut", "Schulz-Mä"),
        ("dora emil leerzeichen wuppertal i te", "De Wit"),
    ],
)
def test_free_letters(free, said, text):
    found = perfectly_heard(free, said, n=100)
    assert found[0].name == text
    assert len({result.name for result in found}) == len(found) > 1


def test_the_letter_ngram_counts():
    def best(name):
        method = Letters(NGram(letter_ngram([name])), weight=8)
        return perfectly_heard(Recognizer(method=method, beam=100), "a emn a")[0].name

    assert [best("Ama"), best("Ana")] == ["Ama", "Ana"]
    with pytest.raises(GraphemeError, match="alphabet"):
        Recognizer(method=Letters(NGram(estimate([[0, 1]], ["a", "b"], 2))))


def test_silence_spells_nothing(free, spelled_towns):
    assert free.recognize(np.zeros(16_000, np.int16), 16_000).results == []
    assert not spelled_towns.recognize(np.zeros(16_000, np.int16), 16_000).accepted


def test_partial_results_change_nothing(free, spelled_towns):
    pcm = speak("B, O, Doppel N")
    for recognizer in (free, spelled_towns):
        stream = recognizer.stream()
        for chunk in np.array_split(pcm, 20):
            stream.feed(chunk)
            stream.partial()
        assert stream.finish() == recognizer.recognize(pcm, 16_000)


@pytest.mark.parametrize("method", [Spelling, Letters])
def test_a_model_without_the_words_says_so(model, method):
    sections = sections_of(model.image)
    without = Model(pack(MODEL_MAGIC, {t: data for t, data in sections.items() if t != "SPEL"}))
    assert lib.gr_can_spell(model.handle)
    assert not lib.gr_can_spell(without.handle)
    with pytest.raises(GraphemeError, match="cannot spell"):
        Recognizer(model=without, method=method())
    cut = Model(pack(MODEL_MAGIC, sections | {"SPEL": sections["SPEL"][:-4]}))
    with pytest.raises(GraphemeError, match="damaged"):
        Recognizer(model=cut, method=method())


def test_wrong_calls_give_error_codes(towns):
    stream, size = towns.stream(), lib.gr_spelling_size()
    core, memory = stream.handle, ffi.new("char[]", size)
    assert lib.gr_use_spelling(core, memory, size, 0) == lib.GR_ERROR_ORDER  # it is listening
    assert lib.gr_letters_at(core, 0, memory, size, ffi.new("gr_result *")) == lib.GR_ERROR_ORDER
    lib.gr_cancel(core)
    assert lib.gr_use_spelling(core, memory, size - 1, 0) == lib.GR_ERROR_MEMORY
    assert lib.gr_use_spelling(core, ffi.NULL, size, 0) == lib.GR_ERROR_ARGUMENT
    default = ffi.new("gr_loop_settings *", lib.gr_default_letters(ffi.NULL))
    assert lib.gr_use_letters(core, memory, size, default) == lib.GR_ERROR_MEMORY
    lib.gr_use_lists(core, ffi.NULL, 0)
    assert lib.gr_use_spelling(core, memory, size, 0) == lib.GR_ERROR_ORDER


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('a = "anton', 'a = "Anton', "'A', which is not among the letters"),
        ('sch = "schule"', 'tz = "schule"', "spelling.words has 'tz'"),
        ('sch = "schule"', 'sch = ["schule"]', "sch must be text"),
        ('as_in = "wie"', 'as_inn = "wie"', "no key 'as_inn'"),
    ],
)
def test_mistakes_in_a_language_file(tmp_path, old, new, cause):
    (tmp_path / "mine.toml").write_text(GERMAN.replace(old, new), "utf-8")
    with pytest.raises(GraphemeError, match=cause):
        compile_language(str(tmp_path / "mine.toml"))


def test_the_command(tmp_path):
    clip, names = tmp_path / "a.wav", tmp_path / "names.txt"
    soundfile.write(clip, speak("Martha Emil Ypsilon Emil Richard"), 16_000)
    names.write_text(PEOPLE.replace(" ", "\n"), "utf-8")
    status, out, _ = cli("spell", clip, tmp_path / "none.wav", "--names", names, "-n", 2, "--json")
    found, missing = map(json.loads, out.splitlines())
    assert (status, found["results"][0]["name"], found["results"][0]["id"]) == (1, "Meyer", 1)
    assert "none.wav" in missing["error"]
    status, out, _ = cli("spell", clip)
    assert (status, out.splitlines()[1].split()[:2]) == (0, ["1.", "Meyer"])


def test_the_firmware_gives_the_same(target):
    size = {"max_tokens": lib.gr_default_config().max_tokens}
    spelled_towns, free = (Recognizer(method=method(), **size) for method in (Spelling, Letters))
    pcm = Condition(road_noise(), 15).apply(speak("H, A, Doppel L"), 0)[6000:-6000]
    ngram = (SHIPPED / "de-letters.ngram").read_bytes()
    events = spoken(pcm, True) + event("N", ngram) + spoken(pcm, True)
    names, letters = run(target, events, "spelling").utterances
    assert [*names.names, names.confidence_q15] == as_shown(spelled_towns.recognize(pcm, 16_000))
    assert [(int(cost), text.title()) for _, cost, _, text in letters.lines] == [
        (result.cost, result.name) for result in free.recognize(pcm, 16_000).results
    ]
