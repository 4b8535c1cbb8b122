"""Turns a language file into the ALPH and RULE sections (csrc/lexicon/language.h)."""

import struct
import tomllib
import unicodedata
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from num2words import num2words

from pygrapheme.errors import GraphemeError
from pygrapheme.files import read_text
from pygrapheme.languages.spelling import spelling_sections
from pygrapheme.lexicon.alphabet import END, MAX_GRAPHEMES, SPACE
from pygrapheme.text import composed

Table = dict[bytes, bytes]

_MARKS = {mark: 64 + index for index, mark in enumerate("0123456789 -.,()|")}
_UPPER = 0x80
_LOOKALIKES = {"(": "[{/\\|", ")": "]}", "-": "‐‑‒–—−", "": "'’‘`´ʼ\u00ad\u200c\u200d"}
_ACCENTS = range(0x300, 0x370)
_FOLDED_CHARACTERS = (range(0x20, 0x250), range(0x1E00, 0x1F00), range(0xFB00, 0xFB07))
_FIRST_FRAGMENT, _FRAGMENT_COUNT, _FRAGMENT_LABELS = 64, 191, 8
_PREPOSITION, _GENERIC, _QUALIFIER = 1, 2, 3


def compile_language(language: str) -> dict[str, bytes]:
    """`language` is the code of a shipped language file, or the path of another."""
    shipped = Path(__file__).with_name(f"{Path(language).name}.toml")
    path = shipped if shipped.exists() else Path(language)
    try:
        return _Compiler(tomllib.loads(composed(read_text(path)))).sections()
    except KeyError as error:
        raise GraphemeError(f"{path}: the key {error} is missing") from error
    except (TypeError, AttributeError) as error:
        raise GraphemeError(f"{path}: a value is of the wrong type ({error})") from error
    except (ValueError, NotImplementedError, struct.error) as error:
        raise GraphemeError(f"{path}: {str(error) or 'num2words lacks this language'}") from error


def _pack_table(table: Table) -> bytes:
    groups = [b""] * (max((key[0] for key in table), default=-1) + 1)
    for key in sorted(table, key=lambda key: (-len(key), key)):
        groups[key[0]] += bytes([len(key), len(table[key])]) + key + table[key]
    starts = [0, *accumulate(map(len, groups))]
    packed = struct.pack(f"<{len(starts) + 1}H", len(groups), *starts) + b"".join(groups)
    return packed + bytes(len(packed) % 2)


class _Compiler:
    def __init__(self, rules: dict[str, Any]) -> None:
        self.rules = rules
        self.graphemes = [*rules["letters"], *rules.get("multi_letter_graphemes", [])]
        if len(self.graphemes) > MAX_GRAPHEMES or max(len(g.encode()) for g in self.graphemes) > 4:
            raise ValueError(f"at most {MAX_GRAPHEMES} graphemes, of 4 UTF-8 bytes each, fit")
        self.codes = {letter: code for code, letter in enumerate(rules["letters"], 1)} | _MARKS

    def text(self, text: str) -> bytes:
        if unknown := set(text) - set(self.codes):
            raise ValueError(f"{text!r} has {min(unknown)!r}, which is not among the letters")
        return bytes(self.codes[character] for character in text)

    def labels(self, text: str) -> bytes:
        known = {"_": SPACE, "$": END} | {g: label for label, g in enumerate(self.graphemes, 1)}
        labels = []
        while text:
            grapheme = max((g for g in known if text.startswith(g)), key=len, default=None)
            if grapheme is None:
                raise ValueError(f"{text[0]!r} is not among the letters")
            labels.append(known[grapheme])
            text = text[len(grapheme) :]
        return bytes(labels)

    def characters(self) -> Table:
        foldings = {letter: letter for letter in self.codes} | self.rules.get("foldings", {})
        foldings |= {other: mark for mark, others in _LOOKALIKES.items() for other in others}
        foldings |= {chr(accent): "" for accent in _ACCENTS}
        explicit = [*foldings, *(c.upper() for c in foldings if len(c.upper()) == 1)]
        table = {}
        for character in chain(explicit, map(chr, chain(*_FOLDED_CHARACTERS))):
            lower = character.lower()
            parts = [lower] if lower in foldings else unicodedata.normalize("NFKD", lower)
            if not all(part in foldings for part in parts):
                continue
            codes = bytearray(self.text("".join(foldings[part] for part in parts)))
            if codes and codes[0] < 64 and character != lower:
                codes[0] |= _UPPER
            if codes != self.text(" "):  # what the table lacks counts as a space
                table[character.encode()] = bytes(codes)
            if lower in foldings:
                table[unicodedata.normalize("NFD", character).encode()] = bytes(codes)
        return table

    def readings(self, name: str, closed: bool = False) -> Table:
        return {
            self.text(key + " " * (closed and not key.endswith("."))): self.text(value)
            for key, value in self.rules.get(name, {}).items()
        }

    def numbers(self) -> Table:
        words = self.rules["numbers"]
        joiner, marks = words.get("joiner", ""), words.get("ordinal_marks", "").split()

        def joined(before: str, readings: str) -> str:
            return "|".join(before + reading + joiner for reading in readings.split("|"))

        def said(number: int, kind: str = "cardinal") -> str:
            return str(num2words(number, lang=self.rules["code"], to=kind))

        kinds = [
            {n: said(n) for n in range(100)},
            {n: said(n, "ordinal").removesuffix(words["ordinal_suffix"]) for n in range(1, 100)},
            {n: joined(said(n) + joiner, words["hundred"]) for n in range(2, 20)}
            | {1: joined("", words["one_hundred"])},
            {n: joined("", said(1000 * n)) for n in range(2, 10)}
            | {1: joined("", words["one_thousand"])},
            dict(
                enumerate([words["ordinal_endings_first"], words["ordinal_endings_inside"], *marks])
            ),
            {0: words["decimal_dot"], 1: words["decimal_comma"]},
        ]
        return {
            bytes([number, kind]): self.text(text)
            for kind, texts in enumerate(kinds)
            for number, text in texts.items()
        }

    def roles(self) -> Table:
        groups = [
            (self.rules.get("prepositions", ""), _PREPOSITION, ""),
            (self.rules.get("generic_words", ""), _GENERIC, ""),
            *(
                (words, _QUALIFIER, link)
                for link, words in self.rules.get("qualifiers", {}).items()
            ),
        ]
        return {
            self.text(f"{word} "): bytes([role]) + self.text(link)
            for words, role, link in groups
            for word in words.split()
        }

    def alphabet(self, fragments: list[bytes]) -> bytes:
        if len(fragments) > _FRAGMENT_COUNT or any(len(f) > _FRAGMENT_LABELS for f in fragments):
            raise ValueError(f"at most {_FRAGMENT_COUNT} fragments of {_FRAGMENT_LABELS} fit")
        spellings = b"".join(
            spelling.encode().ljust(4, b"\0")
            for g in ["", *self.graphemes]
            for spelling in (g.title(), g, g.upper())
        )
        slots = b"".join(fragment.ljust(_FRAGMENT_LABELS, b"\xff") for fragment in fragments)
        return (
            struct.pack("<I", len(self.graphemes))
            + spellings.ljust((MAX_GRAPHEMES + 2) * 12, b"\0")
            + slots.ljust(_FRAGMENT_COUNT * _FRAGMENT_LABELS, b"\xff")
        )

    def sections(self) -> dict[str, bytes]:
        fragments = [self.labels(text) for text in self.rules.get("fragments", "").split()]
        tables = [
            self.characters(),
            {self.text(g): bytes([label]) for label, g in enumerate(self.graphemes, 1)},
            self.readings("respellings"),
            self.readings("abbreviations", closed=True),
            self.readings("endings", closed=True),
            self.readings("letter_names"),
            {self.text(vowel): b"" for vowel in self.rules["vowels"]},
            self.numbers(),
            self.roles(),
            {fragment: bytes([code]) for code, fragment in enumerate(fragments, _FIRST_FRAGMENT)},
        ]
        rules = {"ALPH": self.alphabet(fragments), "RULE": b"".join(map(_pack_table, tables))}
        return rules | spelling_sections(self.rules, self.labels)
