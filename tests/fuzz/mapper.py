from pygrapheme import NameList
from tests.fuzz import list as lists


def seeds():
    deep = NameList(["ba" * n + end for n in range(1, 40) for end in ("", "ae", "ao")])
    return [*lists.seeds(), deep.image]
