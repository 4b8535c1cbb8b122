#!/bin/sh -e
# Makes the English model's manifests and synthetic speech, from the repository's root.
speech=build/en/speech
synthesise() {
    "${PYTHON:-python}" -m models.recipes.synthesise "$1" "$2" "$3" "$speech/$4.tsv" --language en
}

"${PYTHON:-python}" -m models.recipes.en.manifests --corpus build/corpus/en --out $speech
test -f $speech/names.txt || "${PYTHON:-python}" -m models.recipes.en.prompts --out $speech
synthesise altered $speech/an4.tsv 1896 an4-altered
synthesise altered $speech/learners.tsv 1804 learners-altered
synthesise pico $speech/names.txt 2868 pico
