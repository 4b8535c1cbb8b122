from pygrapheme import Name, NameList
from tests.conftest import ROOT

NAMES = ["Halle (Saale)", "Hall", "HALLE-Ost", "Dr. Çelik 2", "Köln", "Köln", "Kölleda", "WDR 4"]


def seeds():
    with_groups = (Name(text, f"x{row}", row, "ab"[row % 2]) for row, text in enumerate(NAMES))
    with_numbers = (Name(text, 1000 * row) for row, text in enumerate(NAMES))
    released = (ROOT / "tests" / "data" / "version-1.lex").read_bytes()
    return [*(NameList(names).image for names in (NAMES, with_groups, with_numbers)), released]
