from pygrapheme import Name, NameList
from pygrapheme.languages.compiler import compile_language


def seeds():
    texts = ["Berlin", "Bern", "Halle (Saale)", "St. Ingbert", "Hamburg", "Bad Schandau", "Köln"]
    names = NameList(Name(text, group="ab"[row % 2]) for row, text in enumerate(texts))
    return [*(compile_language(code)["SPEL"] for code in ("de", "en")), bytes(names.image)]
