import json
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pygrapheme import GraphemeError, Mapper, Model, Name, NameList
from pygrapheme.image import MODEL_MAGIC, pack, sections_of
from pygrapheme.lattice_image import LATTICE_MAGIC, LatticeImage
from pygrapheme.lexicon.builder import entries_of
from pygrapheme.native import ffi, lib
from tests.conftest import ROOT, cli
from tests.test_search import NAMES

LABELS = 34
GRAPHEMES = st.sampled_from([1, 2, 5, 7, 12, 14, 18, 31])


def with_matrix(model, matrix):
    data = matrix.astype("i1").tobytes()
    return Model(pack(MODEL_MAGIC, {**sections_of(model.image), "EDIT": data, "LERR": data}))


def random_matrix(seed, diagonal):
    matrix = np.random.default_rng(seed).integers(0, 60, (LABELS, LABELS))
    np.fill_diagonal(matrix, diagonal)
    matrix[0, 0] = 0
    return matrix


def distance(slots, form, matrix, stray=None, cut=None):
    """A slot is its costs by label, and whether it may repeat the grapheme before it."""
    outside = [min(c[0], c.min() + 8 * stray) if stray else c[0] for c, _ in slots]
    row = np.cumsum([0, *outside]).tolist()
    for label in filter(None, form):
        deletions = [matrix[0, label]] * len(slots) + [min(matrix[0, label], 8 * (cut or 99))]
        above, row = row, [row[0] + deletions[0]]
        for j, (costs, repeats) in enumerate(slots):
            passed = min(costs[0], costs[label]) if repeats else costs[0]
            row.append(
                min(above[j] + costs[label], above[j + 1] + deletions[j + 1], row[j] + passed)
            )
    return min(cell + sum(outside[j:]) for j, cell in enumerate(row))


def brute_force(lists, cost_of, priors=True, outside=lambda index, row: 0):
    best = {}
    for index, names in enumerate(lists):
        for handle, row, prior in entries_of(names.handle).tolist():
            cost = 8 * cost_of(names.labels_at(handle)) + 4 * prior * priors + outside(index, row)
            best[index, row] = min(cost, best.get((index, row), np.inf))
    return sorted((cost, *key) for key, cost in best.items() if cost < np.inf)


def ranking(results):
    return [(result.cost, result.list_index, result.id) for result in results]


@settings(max_examples=150)
@given(
    st.lists(st.lists(NAMES, min_size=1, max_size=25), min_size=1, max_size=2),
    st.lists(GRAPHEMES, max_size=20),
    st.builds(random_matrix, st.integers(0, 2**32), st.sampled_from([-30, -8, 0, 5])),
    st.sampled_from([0, 3, None]),
    st.booleans(),
    st.sampled_from([1, 3, 10, 100]),
)
def test_the_best_names_equal_brute_force(model, tables, chain, matrix, penalty, priors, n):
    lists, group = [NameList(table) for table in tables], tables[0][0].group
    mapper = Mapper(lists, with_matrix(model, matrix), priors=priors)
    found = mapper.match_chain(bytes(chain), n=n, group=group, group_penalty=penalty)

    def outside(index, row):
        is_outside = (
            tables[index][row].group != group and lists[index].find_group(group) is not None
        )
        return is_outside and (np.inf if penalty is None else 64 * penalty)

    slots = [(matrix[heard], False) for heard in chain]
    expected = brute_force(lists, lambda form: distance(slots, form, matrix), priors, outside)
    assert ranking(found) == expected[:n]


def lattice_of(frames):
    """A frame is a list of (grapheme, cost), or empty for silence."""
    start = sections_of(LatticeImage(ROOT / "tests/data/version-1.lattice").image)["SLOT"][:8]
    slots = (
        bytes([len(frame)]) + b"".join(struct.pack("BxB", *one) for one in frame)
        if frame
        else b"\x81"
        for frame in frames
    )
    return pack(LATTICE_MAGIC, {"SLOT": bytes(start) + b"".join(slots)})


@settings(max_examples=100)
@given(
    st.lists(NAMES, min_size=1, max_size=25),
    st.lists(
        st.lists(st.tuples(GRAPHEMES, st.integers(0, 60)), max_size=3), min_size=3, max_size=24
    ),
    st.builds(random_matrix, st.integers(0, 2**32), st.just(0)),
    st.sampled_from([None, 1]),
    st.sampled_from([None, 0.5]),
)
def test_so_do_those_for_a_stretch_of_a_lattice(model, table, frames, matrix, stray, cut):
    names = NameList(table)
    mapper = Mapper(names, with_matrix(model, matrix), stray=stray, cut=cut)
    found = mapper.match_lattice(lattice_of(frames), 1, len(frames) - 1, n=5)
    slots = [
        (np.min([cost + matrix[heard] for heard, cost in frame], axis=0), bool(before))
        for before, frame in zip([[], *frames[1:-2]], frames[1:-1], strict=True)
        if frame
    ]
    assert (
        ranking(found) == brute_force([names], lambda f: distance(slots, f, matrix, stray, cut))[:5]
    )


@pytest.mark.parametrize("length", [4, 120, 250])
def test_a_deep_and_bushy_tree_is_walked_in_little_room(model, length):
    """The longer the chain, the fewer columns fit."""
    names = NameList(["ba" * n + end for n in range(1, 70) for end in ("", "ae", "ao", "o")])
    matrix, chain = random_matrix(length, -4), ([2, 1] * 125)[:length]
    slots = [(matrix[heard], False) for heard in chain]
    found = Mapper(names, with_matrix(model, matrix)).match_chain(bytes(chain), n=1000)
    assert sorted(result.id for result in found) == list(range(len(names)))
    forms = {row: names.labels_at(handle) for handle, row, _ in entries_of(names.handle).tolist()}
    for result in found[::40]:
        assert result.cost == 8 * distance(slots, forms[result.id], matrix)


def test_a_short_ranking_among_the_towns_starts_a_long_one():
    mapper = Mapper()
    for text in ("Ulm", "Neuschtat", "Garmisch Partenkirchen am Berg"):
        everything = ranking(mapper.match(text, n=3000))
        assert len(everything) == 3000
        assert ranking(mapper.match(text)) == everything[:10]


@pytest.mark.parametrize("plain", [False, True])
def test_typed_text_is_read_as_a_name_is(plain):
    mapper = Mapper(plain=plain)
    for text, name in [("KOELN", "Köln"), ("Stutgart", "Stuttgart"), ("badtölz", "Bad Tölz")]:
        assert mapper.match(text)[0].name == name
    assert Mapper(["Sankt Goar", "Stoar"], plain=plain).match("St. Goar")[0].name == "Sankt Goar"


def test_a_model_without_a_matrix_has_plain_costs(model):
    sections = {tag: data for tag, data in sections_of(model.image).items() if tag != "EDIT"}
    mapper = Mapper([Name("Kassel"), Name("Basel")], Model(pack(MODEL_MAGIC, sections)))
    assert [result.cost for result in mapper.match("Kassel")] == [0, 2 * 5 * 64]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda mapper: mapper.match("?!"), "nothing speakable"),
        (lambda mapper: mapper.match("a" * 201), "too long"),
        (lambda mapper: mapper.match_chain(b"\1" * 251), "too long"),
        (lambda mapper: mapper.match("Ulm", n=0), "1 to 10000"),
        (lambda mapper: mapper.match("Ulm", group="Tirol"), "Tirol"),
        (lambda mapper: mapper.match_lattice(lattice_of([[]]), 0, 2), "1 frames"),
        (lambda mapper: mapper.match_lattice(b"RIFF" * 9), "not an image"),
        (lambda mapper: Mapper(stray=99), "0 to 15"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(GraphemeError, match=cause):
        call(Mapper())


def test_the_core_refuses_small_memory_and_a_search_with_no_list(model):
    size, mapper = lib.gr_mapper_size(model.handle, ffi.NULL), ffi.new("gr_mapper **")
    memory, results = ffi.new("uint8_t[]", size), ffi.new("gr_result[1]")
    assert (
        lib.gr_mapper_init(mapper, memory, size - 1, model.handle, ffi.NULL) == lib.GR_ERROR_MEMORY
    )
    assert lib.gr_mapper_init(mapper, memory, size, model.handle, ffi.NULL) == lib.GR_OK
    status = lib.gr_map_text(mapper[0], b"Ulm", 3, results, ffi.new("uint32_t *", 1))
    assert status == lib.GR_ERROR_ORDER


def test_the_command_takes_texts_and_lattices():
    lattice = ROOT / "tests/data/version-1.lattice"
    status, out, err = cli("match", "Muenchn", "?", lattice, "-n", 2, "--json")
    typed, refused, decoded = map(json.loads, out.splitlines())
    assert (status, "nothing speakable" in err, refused["results"]) == (1, True, [])
    assert [typed["results"][0]["name"], decoded["results"][0]["name"]] == ["München", "Kassel"]
    assert cli("match", "Kasel", "--group", "Hessen")[1].startswith("Kasel:\n  1. Kassel, Hessen")
