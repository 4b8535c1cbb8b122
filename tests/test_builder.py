import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_sim import material
from pygrapheme import GraphemeError, Name, NameList
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.lexicon.builder import build_image, entries_of
from pygrapheme.lexicon.name_list import TOWNS
from pygrapheme.lexicon.table import Table
from pygrapheme.native import ffi, lib

PIECES = st.sampled_from(
    [
        *"aAäÄßéŁ -/(),.'7❤",
        "sch",
        "Sch",
        "SCH",
        "ck",
        "straße",
        "Str.",
        " am ",
        "ue",
        "u\u0308",
        "Berg",
    ]
)
TEXTS = st.one_of(st.lists(PIECES, max_size=30).map("".join), st.text(max_size=60))


@pytest.mark.filterwarnings("ignore::pygrapheme.LeftOutWarning")
@settings(max_examples=300)
@given(st.lists(TEXTS.filter(lambda text: "\0" not in text), max_size=25))
def test_the_tree_holds_every_form_and_gives_names_back_as_written(model, texts):
    texts = [*texts, "Ulm", "Ulm " + "❤" * 60]
    speller = Speller(model.image)
    expected = [(text, speller.written(form)) for text in texts for form in speller.forms(text)]
    assert sorted(NameList(texts).spoken_forms()) == sorted(expected)


def build_in(size, texts, model, skew=0):
    """Through the public C API, as a device does. Returns the status and the image."""
    encoded = [ffi.new("char[]", text.encode()) for text in texts]

    @ffi.callback("void(void *, uint32_t, gr_name *)")
    def get(_, row, name):
        name.text, name.text_size = encoded[row], len(encoded[row]) - 1

    buffer = ffi.new("uint8_t[]", size + skew + 64)
    builder, built = ffi.new("gr_builder **"), ffi.new("gr_list *")
    names = ffi.new("gr_names *", [len(texts), get])
    status = lib.gr_builder_init(builder, buffer + skew, size, model.handle, names)
    if status == lib.GR_OK:
        status = lib.bridge_builder_run(builder[0], 10**6, built)
    assert not any(ffi.buffer(buffer)[:skew] + ffi.buffer(buffer)[skew + size :])
    return status, ffi.buffer(built.image, built.size)[:] if status == lib.GR_OK else None


def test_2000_contacts_in_128_kib_equal_the_desktop_list(model):
    contacts = material.contacts(2000)
    assert build_in(128 * 1024, contacts, model, skew=1) == (lib.GR_OK, NameList(contacts).image)


def test_any_buffer_gives_the_same_list_or_an_error(model):
    contacts = material.contacts(150)
    outcomes = {build_in(size, contacts, model) for size in range(0, 20_000, 97)}
    assert outcomes == {(lib.GR_ERROR_MEMORY, None), (lib.GR_OK, NameList(contacts).image)}


def test_the_device_drops_no_name_in_silence(model):
    assert build_in(16_384, ["Anna", "❤"], model)[0] == lib.GR_ERROR_UNSPEAKABLE


def test_a_phone_with_no_contacts_gives_a_sound_list(model):
    _, image = build_in(16_384, [], model)
    assert lib.gr_list_open(ffi.new("gr_list *"), ffi.from_buffer(image), len(image)) == lib.GR_OK


def test_a_name_takes_at_most_16_bytes(model):
    towns = material.towns()
    for table in (
        Table("towns", towns.texts[:10_000], weights=towns.weights[:10_000]),
        Table("streets", material.streets(395_486)),
    ):
        assert len(build_image(table, model)[0]) <= 16 * len(table.texts)


def test_the_shipped_list_is_its_source_compiled(model):
    assert build_image(material.towns(), model)[0] == TOWNS.read_bytes()
    assert {"München", "Nürnberg", "Köln"} < set(material.towns().texts)
    assert not {"Munich", "Nuremberg", "Cologne"} & set(material.towns().texts)


def test_priors_are_flattened():
    names = NameList([Name("Aa", weight=1e6), Name("Ab", weight=1e3), Name("Ac", weight=0)])
    assert entries_of(names.handle)[:, 2].tolist() == [0, 33, 33]  # 0.3 ln(1000), in 1/16


@pytest.mark.parametrize("weight", [-1, float("nan"), float("inf")])
def test_a_bad_weight_is_an_error(weight):
    with pytest.raises(GraphemeError, match=r"names\[1\]"):
        NameList(["Ulm", Name("Bonn", weight=weight)])
