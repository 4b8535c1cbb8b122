import struct
import zlib

import numpy as np
import pytest

from firmware_sim.material import speak
from pygrapheme import GraphemeError, Model, NameList, Recognizer
from pygrapheme.image import LIST_MAGIC, MODEL_MAGIC, pack, sections_of
from pygrapheme.languages.compiler import compile_language
from pygrapheme.native import ffi, lib
from tests.conftest import ROOT, names_of


def test_a_list_of_format_version_1_opens_whole():
    names = NameList(ROOT / "tests" / "data" / "version-1.lex")
    assert list(names.spoken_forms()) == [
        ("Köln", "köln"),
        ("Halle (Saale)", "halle saale"),
        ("Halle (Saale)", "halle an der saale"),
        ("Halle (Saale)", "halle"),
        ("Hauptstr.", "hauptstraße"),
    ]
    best = Recognizer(names).recognize(speak("Köln"), 16_000, group="West").results[0]
    assert (best.name, best.id, best.group) == ("Köln", "05315", "West")


def test_a_model_of_format_version_1_opens_whole():
    """Its network is random. The release that wrote it gives these figures, given the lead-in."""
    names = ["Köln", "Halle (Saale)", "Hauptstr. 17"]
    recognizer = Recognizer(names, ROOT / "tests" / "data" / "version-1.model")
    sweep = (np.arange(16_000) ** 2 * 9 % 20_001 - 10_000).astype(np.int16)
    found = recognizer.recognize(sweep, 16_000)
    assert [(r.id, r.cost) for r in found.results] == [(2, 5684), (1, 5903), (0, 6088)]
    assert found.confidence == pytest.approx(0.3998, abs=0.001)


@pytest.mark.parametrize("language", ["de", "en"])
def test_the_shipped_model_has_todays_spelling_rules(language):
    sections = sections_of(Model(language).image)
    assert compile_language(language).items() <= sections.items()


def test_damage_is_noticed(model):
    image = bytes(model.image)
    later = bytearray(image)
    later[12] = 2
    struct.pack_into("<I", later, 4, zlib.adler32(later[8:]))
    for broken, message in [
        (b"", "not an image"),
        (NameList(["Ulm"]).image, "not an image"),
        (image[:-1], "damaged"),
        (image[:5000] + bytes([image[5000] ^ 1]) + image[5001:], "damaged"),
        (pack(MODEL_MAGIC, {**sections_of(image), "NETW": b""}), "damaged"),
        (bytes(later), "format version"),
    ]:
        with pytest.raises(GraphemeError, match=message):
            Model(broken)


def test_a_list_for_another_alphabet_is_refused(tmp_path):
    sections = sections_of(NameList(["Ulm"]).image)
    alphabet = bytes(sections["ALPH"]).replace("ä".encode(), "å".encode())
    (tmp_path / "a.lex").write_bytes(pack(LIST_MAGIC, {**sections, "ALPH": alphabet}))
    with pytest.raises(GraphemeError, match="another alphabet"):
        Recognizer(tmp_path / "a.lex")


def test_the_arena_is_enough_at_any_alignment_and_less_is_refused(model, towns):
    size, pcm = model.arena_bytes, speak("Kassel")
    handle, result = ffi.new("gr_recognizer **"), ffi.new("gr_result *")
    for skew in range(17):
        memory = np.full(size + 64, 0xAB, np.uint8)
        arena = ffi.from_buffer(memory[skew:])
        assert (
            lib.gr_recognizer_init(handle, arena, size - 1, model.handle, ffi.NULL)
            == lib.GR_ERROR_MEMORY
        )
        assert lib.gr_recognizer_init(handle, arena, size, model.handle, ffi.NULL) == lib.GR_OK
        assert lib.gr_start(handle[0], ffi.NULL) == lib.GR_ERROR_ORDER
        lib.gr_use_lists(handle[0], towns.lists[0].handle, 1)
        lib.gr_start(handle[0], ffi.NULL)
        lib.gr_feed(handle[0], ffi.from_buffer("int16_t[]", pcm), len(pcm), ffi.NULL)
        lib.gr_finish(handle[0])
        assert lib.gr_results(handle[0], result, 1) == 1
        assert result.cost == towns.recognize(pcm, 16_000).results[0].cost
        assert (memory[:skew] == 0xAB).all() and (memory[skew + size :] == 0xAB).all()


def test_a_model_without_rules_recognises_but_builds_no_lists(model):
    sections = {tag: data for tag, data in sections_of(model.image).items() if tag != "RULE"}
    lean = Model(pack(MODEL_MAGIC, sections))
    assert names_of(Recognizer(model=lean).recognize(speak("Kassel"), 16_000))[0] == "Kassel"
    with pytest.raises(GraphemeError, match="no spelling rules"):
        NameList(["Ulm"], lean)


def test_accessors_take_null():
    assert lib.gr_list_group_of(ffi.NULL, 0) == lib.gr_list_find_group(ffi.NULL, b"a", 1) == 0
    towns = NameList()
    assert lib.gr_list_find_group(towns.handle, ffi.NULL, 3) == towns.handle.group_count
    for text_at in (
        lib.gr_list_id_text,
        lib.gr_list_group_name,
        lib.gr_directory_heading,
        lib.gr_directory_id_text,
        lib.gr_grammar_slot_name,
    ):
        assert text_at(ffi.NULL, 0).text == ffi.NULL
