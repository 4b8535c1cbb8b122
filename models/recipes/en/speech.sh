#!/bin/sh -e
# Makes the English model's manifests, from the repository's root.
"${PYTHON:-python}" -m models.recipes.en.manifests --corpus build/corpus/en --out build/en/speech
