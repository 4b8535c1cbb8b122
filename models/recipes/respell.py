"""Puts the language file's words for spelling into a shipped model, and leaves the rest as it is.

python -m models.recipes.respell de
"""

import sys

from pygrapheme.files import write_atomically
from pygrapheme.image import MODEL_MAGIC, pack, sections_of
from pygrapheme.languages.compiler import compile_language
from pygrapheme.model import SHIPPED

if __name__ == "__main__":
    for language in sys.argv[1:]:
        path = SHIPPED / f"{language}.model"
        sections = sections_of(path.read_bytes()) | {"SPEL": compile_language(language)["SPEL"]}
        write_atomically(path, pack(MODEL_MAGIC, sections))
