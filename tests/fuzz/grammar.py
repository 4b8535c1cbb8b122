from pygrapheme import Grammar, Name, NameList

GRAMMARS = [
    "public <a> = nach <x> [in <y>] | <y> <x> [an] {t}; public <b> = (/2/ ja {y} | /1/ nein)+;",
    "public <a> = (<x> | <y> {t} <z> | a)*;",
]
NAMES = ["Halle (Saale)", "Hall", "Halle", "Berlin", "Berlin", "A"]


def seeds():
    """The list's names are also its groups, so that it can be tied to itself."""
    names = NameList(Name(text, row, row, NAMES[row * 5 % 4]) for row, text in enumerate(NAMES))
    images = [b"", *(Grammar(text=text).image for text in GRAMMARS)]
    return [len(g).to_bytes(2, "little") + g + rest for g in images for rest in (names.image, b"")]
