"""English words written as a German would say them, for German synthesisers to read."""

import re
import subprocess

# From espeak-ng's British IPA. The longest match wins.
_PAIRS = """
iː=ie uː=uh ɑː=ah ɔː=oh ɜː=ör eɪ=eh aɪ=ei aʊ=au əʊ=oh ɔɪ=eu iə=ier eə=är ʊə=ur
ɪ=i ʊ=u ɒ=o ʌ=a a=ä ɛ=e ə=e ɐ=e tʃ=tsch dʒ=dsch ʃ=sch ʒ=sch θ=ß ð=d ŋɡ=ng ŋk=nk ŋ=ng
ɡ=g ɹ=r v=w z=s s=ß ˈ= ˌ= ː=
"""
_SPELLINGS = dict(pair.split("=") for pair in _PAIRS.split())
_SOUND = re.compile("|".join(sorted(_SPELLINGS, key=len, reverse=True)))


def _respelled(word: str, sounds: str) -> str:
    # German spelling marks a short vowel by doubling the consonant after it.
    sounds = re.sub(r"(?<=[ˈˌ][ɪʊɒʌaɛ])([bdfɡklmnpt])(?![^ɪʊɒʌaɛəɐieɔuˈˌ])", r"\1\1", sounds)
    spelled = _SOUND.sub(lambda sound: _SPELLINGS[sound[0]], sounds)
    spelled = re.sub("^ß", "s", spelled).replace("kk", "ck")
    return spelled + "r" * (word.endswith("r") and spelled.endswith("e"))


def germanised(words: list[str]) -> dict[str, str]:
    text = "".join(f"{word}.\n\n" for word in words)
    command = ["espeak-ng", "-v", "en-gb", "-q", "--ipa", "--stdin"]
    lines = filter(None, subprocess.check_output(command, input=text, text=True).splitlines())
    spelled = {w: _respelled(w, line.strip()) for w, line in zip(words, lines, strict=True)}
    return {word: said for word, said in spelled.items() if re.fullmatch("[a-zäöüß]+", said)}
