"""Phrase grammars: from JSGF to the image that the core searches."""
