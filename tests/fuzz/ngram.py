from pygrapheme import NameList, lm
from tests.conftest import ROOT


def seeds():
    names = NameList(["Halle (Saale)", "Hall", "Köln", "Kölleda"])
    words = lm.from_words(["a b c", "c d e f", "f a a"], 3)
    released = (ROOT / "tests" / "data" / "version-1.ngram").read_bytes()
    return [*(lm.from_names(names, order).image() for order in (1, 3, 10)), words.image(), released]
