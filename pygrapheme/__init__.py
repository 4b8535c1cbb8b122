"""Finds a spoken name in a large list, from its spelling alone."""

from pygrapheme.dialog import Dialog, Directory, JointDecision, Prompt, Row
from pygrapheme.errors import GraphemeError
from pygrapheme.grammar.grammar import Grammar
from pygrapheme.grammar.slots import Tie
from pygrapheme.lexicon.name_list import LeftOutWarning, NameList
from pygrapheme.lexicon.table import Name
from pygrapheme.lm import NGram
from pygrapheme.mapper import Mapper
from pygrapheme.methods.anywhere import Anywhere
from pygrapheme.methods.lattice import Lattice
from pygrapheme.methods.letters import Letters
from pygrapheme.methods.phrases import Phrases
from pygrapheme.methods.reading import Reading
from pygrapheme.methods.spelling import Spelling
from pygrapheme.methods.two_pass import TwoPass
from pygrapheme.methods.typewriter import Typewriter
from pygrapheme.methods.words import Words
from pygrapheme.model import Model
from pygrapheme.recognizer import Recognizer
from pygrapheme.results import Recognition, Result
from pygrapheme.stream import Endpointing, Stream

__all__ = [
    "Anywhere",
    "Dialog",
    "Directory",
    "Endpointing",
    "Grammar",
    "GraphemeError",
    "JointDecision",
    "Lattice",
    "LeftOutWarning",
    "Letters",
    "Mapper",
    "Model",
    "NGram",
    "Name",
    "NameList",
    "Phrases",
    "Prompt",
    "Reading",
    "Recognition",
    "Recognizer",
    "Result",
    "Row",
    "Spelling",
    "Stream",
    "Tie",
    "TwoPass",
    "Typewriter",
    "Words",
]
