"""Finds a spoken name in a large list, from its spelling alone."""

from pygrapheme.errors import GraphemeError
from pygrapheme.lexicon.name_list import LeftOutWarning, NameList
from pygrapheme.lexicon.table import Name
from pygrapheme.model import Model
from pygrapheme.recognizer import Recognizer
from pygrapheme.results import Recognition, Result
from pygrapheme.stream import Endpointing, Stream

__all__ = [
    "Endpointing",
    "GraphemeError",
    "LeftOutWarning",
    "Model",
    "Name",
    "NameList",
    "Recognition",
    "Recognizer",
    "Result",
    "Stream",
]
