#!/bin/sh -e
# Makes the English model's manifests and synthetic speech, from the repository's root.
speech=build/en/speech
synthesise() {
    "${PYTHON:-python}" -m models.recipes.synthesise "$1" "$2" "$3" "$speech/$4.tsv" --language en
}

"${PYTHON:-python}" -m models.recipes.en.manifests --corpus build/corpus/en --out $speech
test -f $speech/names.txt || "${PYTHON:-python}" -m models.recipes.en.prompts --out $speech
synthesise altered $speech/an4.tsv 4740 an4-altered
synthesise altered $speech/learners.tsv 3608 learners-altered
synthesise altered $speech/librispeech.tsv 1519 librispeech-altered
synthesise pico $speech/names.txt 12000 pico
