from pygrapheme import Name, NameList
from pygrapheme.dialog import Directory
from tests.conftest import ROOT
from tests.fuzz.list import NAMES


def seeds():
    with_groups = NameList(Name(text, row, row, "ab"[row % 2]) for row, text in enumerate(NAMES))
    people = {"last": ["Meier", "Maier", "Halle"] * 6, "first": ["Anna", ""] * 9}
    released = (ROOT / "tests" / "data" / "version-1.dir").read_bytes()
    return [Directory(with_groups).image, Directory(people).image, released]
