"""Writes a grammar's image (docs/formats.md)."""

from collections import Counter, defaultdict

import numpy as np

from pygrapheme.columns import joined, pieces
from pygrapheme.errors import GraphemeError
from pygrapheme.grammar.automaton import Node, automaton_of, too_large
from pygrapheme.grammar.grammar import WordList
from pygrapheme.grammar.jsgf import Network, Symbol, read_jsgf
from pygrapheme.image import sections_of
from pygrapheme.lexicon.builder import build_image, entries_of
from pygrapheme.lexicon.table import Table
from pygrapheme.model import Model
from pygrapheme.native import lib

_STAND_IN = "0"  # an image has a tree even if its grammar has only slots


def _word_list(network: Network, words: list[Symbol], model: Model) -> WordList:
    texts = [word.text for word in words] or [_STAND_IN]
    lines = [network.lines[word] for word in words]
    image, left_out = build_image(Table(network.source, texts, lines), model)
    for word in left_out:
        raise GraphemeError(f"{word.place}: the word {word.text[:60]!r} is unusable: {word.reason}")
    if len(sections_of(image)["TREE"]) > lib.GR_MAX_GRAMMAR_TREE:
        raise GraphemeError(f"{network.source}: too many different words; make long lists slots")
    return WordList(image, network.source)


def _check_ways(network: Network, node: Node, forms: dict[Symbol, list[bytes]]) -> None:
    """The core follows a bounded number of edges with one sound, and with slots."""
    ways: Counter[bytes] = Counter()
    for (symbol, _, _), _ in node.edges:
        ways.update(sounds := forms.get(symbol, [b""]))
        if any(ways[sound] > lib.GR_MAX_WAYS for sound in sounds):
            what = "slots" if symbol.is_slot else f"uses of {symbol.text!r}"
            raise GraphemeError(
                f"{network.source}:{network.lines[symbol]}: more than {lib.GR_MAX_WAYS} {what} "
                "can come at one point of a phrase, with different tags or weights before them"
            )


def grammar_sections(text: str, source: str, model: Model) -> dict[str, bytes | memoryview]:
    network = read_jsgf(text, source)
    nodes = automaton_of(network)
    used = {label.symbol for node in nodes for label, _ in node.edges}
    slots = [symbol for symbol in network.lines if symbol.is_slot]
    words = [symbol for symbol in network.lines if not symbol.is_slot and symbol in used]
    for slot in slots[lib.GR_MAX_GRAMMAR_SLOTS :]:
        raise GraphemeError(
            f"{source}:{network.lines[slot]}: <{slot.text}> is not defined, and a grammar has "
            f"{lib.GR_MAX_GRAMMAR_SLOTS} slots at most"
        )
    word_list = _word_list(network, words, model)
    numbers = defaultdict(list, {slot: [number] for number, slot in enumerate(slots)})
    forms = defaultdict(list)
    for handle, row, _ in entries_of(word_list.handle).tolist() if words else []:
        numbers[words[row]].append(handle)
        forms[words[row]].append(word_list.labels_at(handle))

    texts = {"": 0}

    def text_number(*parts: str) -> int:
        return texts.setdefault("\n".join(parts), len(texts))

    node_rows, edge_rows = [], list[tuple[bool, int, int, int, int]]()
    for node in nodes:
        _check_ways(network, node, forms)
        edges = sorted(
            (symbol.is_slot, number, to, text_number(*tags), cost)
            for (symbol, tags, cost), to in node.edges
            for number in numbers[symbol]
        )
        slot_count = sum(edge[0] for edge in edges)
        intent, tags, cost = node.end or ("", (), 0)
        ending = text_number(intent), text_number(*tags), cost
        node_rows.append((len(edge_rows), len(edges) - slot_count, slot_count, *ending))
        edge_rows += edges
        if max(len(edge_rows), len(texts)) > lib.GR_MAX_GRAMMAR_EDGES:
            raise too_large(source)
    return {
        **sections_of(word_list.image),
        "NODE": np.array(node_rows, "<u2").tobytes(),
        "EDGE": np.array([edge[2:] for edge in edge_rows], "<u2").tobytes(),
        "SYMB": np.array([edge[1] for edge in edge_rows], "<u4").tobytes(),
        "SLOT": pieces(*joined(slot.text for slot in slots)),
        "TEXT": pieces(*joined(texts)),
    }
