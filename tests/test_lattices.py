import pytest

from firmware_sim.material import speak
from pygrapheme import GraphemeError, Lattice, Mapper, NameList, Recognizer, Typewriter
from pygrapheme.image import pack, sections_of
from pygrapheme.lattice_image import LATTICE_MAGIC, LatticeImage
from pygrapheme.methods.lattice import decode_lattice
from pygrapheme.native import ffi, lib
from tests.conftest import ROOT, names_of

RELEASED = ROOT / "tests" / "data" / "version-1.lattice"


def lattice_of(text, **settings):
    return Recognizer(["Ulm"], method=Lattice(**settings)).recognize(speak(text), 16_000).lattice


@pytest.mark.parametrize("then", [None, Typewriter(False)])
def test_a_saved_lattice_gives_what_the_audio_gave(then):
    live = Recognizer(NameList(), method=Lattice(then)).recognize(speak("Bad Tölz"), 16_000)
    assert names_of(live)[0] == "Bad Tölz"
    for method in (then, Lattice(then)):
        assert decode_lattice(Recognizer(NameList(), method=method).stream(), live.lattice) == live


def test_the_first_layer_knows_no_list(towns):
    lattice = lattice_of("Hannover")
    assert lattice == Recognizer(method=Lattice()).recognize(speak("Hannover"), 16_000).lattice
    assert len(lattice) < speak("Hannover").nbytes / 8
    assert names_of(decode_lattice(towns.stream(), lattice))[0] == "Hannover"
    assert Mapper().match_lattice(lattice)[0].name == "Hannover"


def test_chunks_and_partial_results_change_nothing():
    stream, pcm = Recognizer(method=Lattice()).stream(), speak("Hannover")
    for at in range(0, len(pcm), 3001):
        stream.feed(pcm[at : at + 3001])
        LatticeImage(stream.partial().lattice)
    assert stream.finish().lattice == lattice_of("Hannover")


def test_the_error_model_finds_a_name_that_is_not_in_the_lattice():
    chain = lattice_of("Hamburg", alternatives=1)
    stream = Recognizer(["Homburg", "Hamburger", "Hambug", "Ulm", "Kiel"]).stream()
    assert set(names_of(decode_lattice(stream, chain))[:3]) == {"Homburg", "Hamburger", "Hambug"}


def test_expected_graphemes_survive_a_narrow_beam():
    def cost(**settings):
        lattice = lattice_of("Hamburg", beam=1, **settings)
        return len(lattice), Mapper(["Hamburg"]).match_lattice(lattice)[0].cost

    plain, favoured = cost(), cost(expected="Hamburg", favour=8)
    assert favoured[0] > plain[0]
    assert favoured[1] <= plain[1]


def test_a_stretch_with_strays_finds_a_name_among_other_speech():
    lattice = lattice_of("ja Heidelberg bitte")
    names = ["Heidelberg", "Jadelberger Mitte"]
    assert Mapper(names, stray=0.5).match_lattice(lattice)[0].name == "Heidelberg"
    assert Mapper(names).match_lattice(lattice)[0].name != "Heidelberg"


def with_slots(slots):
    return pack(LATTICE_MAGIC, {"SLOT": slots})


def test_version_1_opens_whatever_model_wrote_it(towns):
    slots = bytes(sections_of(RELEASED.read_bytes())["SLOT"])
    for lattice in (RELEASED, with_slots(slots[:4] + b"else" + slots[8:])):
        assert names_of(decode_lattice(towns.stream(), lattice))[0] == "Kassel"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda slots: b"else" + slots[4:], "another alphabet"),
        (lambda slots: slots + b"\2\1\0\0", "damaged"),
        (lambda slots: slots + b"\0", "damaged"),
        (lambda slots: slots + b"\xff" * 160, "damaged"),
        (lambda slots: slots[:7], "damaged"),
    ],
)
def test_an_unsound_lattice_is_refused(towns, change, cause):
    slots = bytes(sections_of(RELEASED.read_bytes())["SLOT"])
    with pytest.raises(GraphemeError, match=cause):
        decode_lattice(towns.stream(), with_slots(change(slots)))


def test_a_lattice_that_does_not_fit_is_reported_and_still_decoded(towns):
    stream, lattice = towns.stream(), ffi.new("gr_lattice *")
    lib.gr_cancel(stream.handle)
    assert lib.gr_lattice_of(stream.handle, lattice) == lib.GR_ERROR_ORDER
    size = lib.gr_lattice_size(stream.handle, ffi.NULL, 30)
    memory = stream.memory("lattice", size)
    assert lib.gr_use_lattice(stream.handle, memory, 100, ffi.NULL) == lib.GR_ERROR_MEMORY
    assert lib.gr_use_lattice(stream.handle, memory, size, ffi.NULL) == lib.GR_OK
    stream.restart()
    stream.feed(speak("Hannover"))
    assert names_of(stream.finish())[0] == "Hannover"
    assert lib.gr_lattice_of(stream.handle, lattice) == lib.GR_ERROR_MEMORY
