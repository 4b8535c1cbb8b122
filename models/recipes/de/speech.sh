#!/bin/sh -e
# Makes the German model's synthetic speech, from the repository's root. It needs espeak-ng.
speech=build/de/speech
synthesise() { "${PYTHON:-python}" -m models.recipes.synthesise "$1" "$2" "$3" "$speech/$4.tsv"; }

test -f $speech/dialogue.txt ||
    "${PYTHON:-python}" -m models.recipes.de.prompts --corpus build/corpus/de --out $speech
"${PYTHON:-python}" -m models.recipes.de.english_letters build/corpus/en/train.tsv $speech/an4-letters.tsv
synthesise spliced build/corpus/de/train.tsv 2500 spliced
synthesise espeak $speech/dialogue.txt 1500 espeak-dialogue
synthesise espeak $speech/names.txt 2000 espeak
synthesise pico $speech/dialogue.txt 6000 pico-dialogue
synthesise altered build/corpus/de/train.tsv 11020 altered
synthesise pico $speech/names.txt 20000 pico
synthesise kokoro $speech/dialogue.txt 236 kokoro-dialogue
synthesise kokoro $speech/names.txt 2558 kokoro
