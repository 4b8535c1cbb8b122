"""JSGF, and the automaton that it becomes."""

import re
import unicodedata
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pygrapheme import Grammar, GraphemeError
from pygrapheme.grammar.automaton import automaton_of
from pygrapheme.grammar.jsgf import read_jsgf
from pygrapheme.image import pack, sections_of
from tests.conftest import ROOT, cli


def meaning(text, phrase):
    """The intent, tags and cost in nats; None if the grammar does not allow the phrase."""
    nodes, ways = automaton_of(read_jsgf(text, "g")), [(0, (), 0)]
    for word in phrase.split():
        ways = [
            (to, tags + label.tags, cost + label.cost)
            for node, tags, cost in ways
            for label, to in nodes[node].edges
            if label.symbol.text == word
        ]
    ends = [(c + e.cost, e.intent, tags + e.tags) for n, tags, c in ways if (e := nodes[n].end)]
    return (*min(ends)[1:], round(min(ends)[0] / 64, 1)) if ends else None


EXPANSIONS = st.recursive(
    st.sampled_from([("a", "a"), ("b", "b"), ("<c>", "c"), ("<NULL>", ""), ("<VOID>", "x")]),
    lambda inner: st.builds(
        lambda forms, one, two: tuple(map(str.format, forms, one, two)),
        st.sampled_from(
            [
                ("{} {}", "{}{}"),
                ("({} | {})", "(?:{}|{})"),
                ("(/2/ {} | /1/ {})", "(?:{}|{})"),
                ("[{}]", "(?:{})?"),
                ("({})*", "(?:{})*"),
                ("({})+", "(?:{})+"),
                ("({}) {{t}}", "{}"),
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=8,
)


@settings(max_examples=60)
@given(EXPANSIONS)
def test_a_grammar_allows_what_its_regular_expression_does(expansion):
    written, pattern = expansion
    phrases = ["".join(p) for length in (1, 2, 3) for p in product("abc", repeat=length)]
    allowed = [phrase for phrase in phrases if re.fullmatch(pattern, phrase)]
    assume(allowed)
    text = f"public <r> = {written};"
    assert [phrase for phrase in phrases if meaning(text, " ".join(phrase))] == allowed


WRITTEN = r"""#JSGF V1.0 ISO8859-1 de;
/** A comment with a ; and <rule>
 *  @example ja */
grammar com.example.radio;  // another
public <play> = /10/ spiele <radio.what> | /1.0f/ "mach mal" <what> an {on} | /0/ niemals;
<what> = WDR 2 {wdr \} 2} | "AC/DC" | public;
public <code> = <digits>;
<digits> = (1 {1} | 2 {2}) [<digits>];
"""


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("spiele WDR 2", ("play", ("wdr } 2",), 0)),
        ("mach mal AC/DC an", ("play", ("on",), 2.3)),
        ("spiele public", ("play", (), 0)),
        ("2 1 1", ("code", ("2", "1", "1"), 0)),
        ("niemals", None),
        ("WDR 2", None),
    ],
)
def test_jsgf_as_it_is_written(phrase, expected):
    assert meaning(WRITTEN, phrase) == expected


def test_the_alternatives_of_a_lone_public_rule_are_the_intents():
    text = "public <command> = (<call> | ja {yes} | nein); <call> = rufe <contact> an;"
    intents = [meaning(text, phrase)[0] for phrase in ("rufe contact an", "ja", "nein")]
    assert intents == ["call", "yes", "command"]


def test_wordings_share_one_slot():
    text = "public <go> = navigiere nach <town> | fahre [mich] nach <town> | ziel <town>;"
    nodes = automaton_of(read_jsgf(text, "g"))
    assert len({to for node in nodes for label, to in node.edges if label.symbol.is_slot}) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_editors_save_them(tmp_path, encoding):
    text = "#JSGF V1.0;\ngrammar g;\npublic <a> = zurück | größer <stück>;\n"
    (tmp_path / "g.gram").write_text(text, encoding, newline="\r\n")
    assert Grammar(tmp_path / "g.gram").image == Grammar(text=text).image


DOUBLING = "".join(f"<r{n}> = <r{n + 1}> <r{n + 1}>; " for n in range(40))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("public <a> = ja\npublic <b> = nein;", ":3: unexpected '='; is the ; of the rule"),
        ("public <a> = (ja | nein;", ":2: unexpected ';'"),
        ("public <a> = ja | ;", ":2: unexpected ';'"),
        ("public <a> = ja", ":2: the grammar ends inside a rule"),
        ('public <a> = "ja;', ":2: unexpected '\"ja;'; is it closed"),
        ("public <a> = ja;\n/* oh", ":3: unexpected '/*'"),
        ("public <a> = /-1/ ja | /1/ nein;", ":2: the weight /-1/"),
        ("public <a> = ja;\n<a> = nein;", ":3: <a> is already defined, in line 2"),
        ("public <a> = ja | <b>;\n<b> = <a> nein;", ":3: <a> may refer to itself only at its end"),
        ("import <b.*>;", ":2: imports are not supported"),
        ("public <a> = ja\n ???;", ":3: the word '???' is unusable"),
        ("<a> = ja;", ": no rule is public"),
        ("public <a> = ja <VOID>;", ": the public rules allow no phrase"),
        ("public <a> = " + "(" * 3000 + "ja" + " x)" * 3000 + ";", ":2: brackets and rules nest"),
        ("public <a> = <r0>; " + DOUBLING, ":2: the grammar grows too large"),
        ("public <a> = (a | b)* a" + " (a | b)" * 30 + ";", ": the grammar is too large"),
        ("public <a> = " + " ".join(f"<s{n}>" for n in range(17)) + ";", ":2: <s16> is not"),
    ],
    ids=range(17),
)
def test_an_error_names_its_line(rules, message):
    with pytest.raises(GraphemeError, match=re.escape("grammar" + message)):
        Grammar(text="#JSGF V1.0;\n" + rules)


def test_the_released_format_opens():
    grammar = Grammar(ROOT / "tests" / "data" / "version-1.grammar")
    assert grammar.slots == ["town", "state"]
    assert [word for word, _ in grammar.words.spoken_forms()] == ["nach", "in", "ja"]


@pytest.mark.parametrize("tag", ["NODE", "EDGE", "SYMB"])
def test_numbers_out_of_range_are_refused(tmp_path, tag):
    sections = sections_of(Grammar(text="public <a> = <b> ja;").image)
    damaged = b"\xff\x7f" + sections[tag][2:]
    (tmp_path / "g.grammar").write_bytes(pack(b"GRGR", {**sections, tag: damaged}))
    with pytest.raises(GraphemeError, match="damaged"):
        Grammar(tmp_path / "g.grammar")


def test_the_command_compiles_a_grammar_and_uses_it(tmp_path, wav):
    (tmp_path / "g.jsgf").write_text("public <call> = rufe <who> an;")
    (tmp_path / "who.txt").write_text("Anna\nPeter\n")
    assert cli("compile", tmp_path / "g.jsgf")[0] == 0
    options = "--grammar", tmp_path / "g.grammar", "--slot", f"who={tmp_path / 'who.txt'}"
    status, out, _ = cli("recognize", wav("rufe Peter an"), "--json", *options)
    assert status == 0
    assert '"text": "rufe Peter an"' in out


def test_decomposed_umlauts_give_the_same_image():
    rules = "public <fahr> = über <städte> nach Köln {tschüs};"
    assert Grammar(text=unicodedata.normalize("NFD", rules)).image == Grammar(text=rules).image
