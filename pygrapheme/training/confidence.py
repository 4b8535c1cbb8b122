"""Teaches a model to say whether the first name is right (csrc/decide/confidence.h)."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from pygrapheme.audio import Pcm, Samples, to_pcm
from pygrapheme.errors import GraphemeError
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.evaluation.rejection import half_of, lists_without
from pygrapheme.frames import Frames, align, record, replay
from pygrapheme.image import MODEL_MAGIC, pack, sections_of
from pygrapheme.lexicon.alphabet import SPACE, Speller
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.manifest import Record
from pygrapheme.methods import Method
from pygrapheme.methods.anywhere import Anywhere
from pygrapheme.methods.lattice import Lattice
from pygrapheme.methods.typewriter import Typewriter
from pygrapheme.model import Model
from pygrapheme.native import ffi, lib
from pygrapheme.progress import note, tracked
from pygrapheme.recognizer import Recognizer
from pygrapheme.stream import Stream
from pygrapheme.text import plain
from pygrapheme.training.classifier import Classifier

LEAST_CLIPS = 200
CENTRES = 32
_MOST_CLIPS = 3000
_SAMPLE = 300
_LIST_SIZES = (1, 4, 20, 100, 1000, None)
_SNRS = (None, 10, None, 3)
_RUN_SHARE = 0.12
_LONGEST_RUN = 20
_LONGEST_LISTED = 45  # characters
_NOISE_ONLY_SHARE = 0.03

Clip = tuple[str, Pcm]


@dataclass(frozen=True)
class _Utterance:
    clip: int
    text: str
    frames: Frames
    right_names: set[str]


@dataclass
class Examples:
    """Of one method."""

    tag: str = ""
    features: list[list[int]] = field(default_factory=list)
    right: list[bool] = field(default_factory=list)
    clips: list[int] = field(default_factory=list)

    def add(self, stream: Stream, right: bool, clip: int) -> None:
        features, tag = ffi.new("int32_t[]", lib.BRIDGE_FEATURES), ffi.new("char[4]")
        if lib.bridge_features(stream.handle, features, tag):
            self.tag = ffi.unpack(tag, 4).decode()
            self.features.append(list(features))
            self.right.append(right)
            self.clips.append(clip)

    def add_all(self, recognizer: Recognizer, utterances: Iterable[_Utterance]) -> None:
        stream = recognizer.stream(n=1)
        for one in utterances:
            replay(stream, one.frames)
            first = [result.name for result in stream.partial().results]
            self.add(stream, any(name in one.right_names for name in first), one.clip)

    def sections(self) -> dict[str, bytes]:
        """The better of the two kinds on clips that it has not seen; none from too few examples."""
        features, right = np.array(self.features, float), np.array(self.right, bool)
        if min(right.sum(), (~right).sum()) < LEAST_CLIPS:
            return {}
        held = np.array(self.clips) % 4 == 0
        linear, svm = (
            Classifier.fit(features[~held], right[~held], count).loss(features[held], right[held])
            for count in (0, CENTRES)
        )
        note(f"Confidence {self.tag}: log loss {linear:.3f} linear, {svm:.3f} SVM")
        return {self.tag: Classifier.fit(features, right, CENTRES * (svm < linear)).section()}


def _last_word(stream: Stream, speller: Speller, text: str, frames: Frames) -> tuple[str, Frames]:
    """Short names are the hard ones, and a set of phrases has few of them."""
    word = text.split()[-1]
    forms = speller.forms(text)[:1] + speller.forms(word)[:1]
    if len(forms) == 2 and forms[0].endswith(bytes([SPACE]) + forms[1]):
        path = align(stream, frames, forms[0])
        if path:
            return word, frames[path.starts[-len(forms[1])] :]
    return text, frames


def _utterances(
    model: Model, clips: Sequence[Clip], noises: Samples, snr: float | None, rng: random.Random
) -> Iterator[_Utterance]:
    stream, speller = Recognizer([clips[0][0]], model).stream(), Speller(model.image)
    for index, (text, pcm) in enumerate(clips):
        noise = to_pcm(noises[rng.randrange(len(noises))] / 16)
        is_speech = rng.random() > _NOISE_ONLY_SHARE
        heard = Condition(noise if snr else None, snr or 0).apply(pcm, index)
        frames = record(stream, heard if is_speech else noise[: len(heard)])
        if is_speech and rng.random() < 0.5:
            text, frames = _last_word(stream, speller, text, frames)
        yield _Utterance(index, text, frames, {text} if is_speech else set())


def _runs(utterances: Sequence[_Utterance], rng: random.Random) -> Iterator[_Utterance]:
    """Several in a row: long names, and talk, which a classifier that never saw it would accept."""
    spoken = [one for one in utterances if one.right_names]
    for _ in range(round(_RUN_SHARE * len(spoken))):
        parts = rng.choices(spoken, k=int(2 * (_LONGEST_RUN / 2) ** rng.random()))
        text = " ".join(part.text for part in parts)
        yield _Utterance(parts[0].clip, text, np.concatenate([p.frames for p in parts]), {text})


def _amid(one: _Utterance, others: Sequence[_Utterance], rng: random.Random) -> _Utterance:
    """With up to two more utterances on each side. Any run of the words is a right name."""
    before, after = (rng.choices(others, k=rng.randrange(3)) for _ in range(2))
    parts = [*before, one, *after]
    words = " ".join(text for part in parts for text in part.right_names).split()
    runs = {" ".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)}
    return _Utterance(one.clip, one.text, np.concatenate([part.frames for part in parts]), runs)


def examples_of(
    model: Model,
    clips: Sequence[Clip],
    names: Sequence[str],
    noises: Samples,
    methods: Sequence[type[Method]] = (Method,),
) -> list[Examples]:
    """Across list sizes and noise. Half of what is said is unlisted.

    The methods after the first get a sample of it.
    """
    rng, found = random.Random(0), [Examples() for _ in methods]
    clips = [(plain(text), pcm) for text, pcm in clips if plain(text)]
    others = sorted(set(map(plain, names)) - {text for text, _ in clips})
    for snr in tracked(_SNRS, "Confidence", len(_SNRS)):
        utterances = list(_utterances(model, clips, noises, snr, rng))
        short = list(utterances)
        utterances += _runs(short, rng)
        texts = sorted({utterance.text for utterance in utterances})
        for size in _LIST_SIZES:
            seed, everything = rng.getrandbits(32), sorted({*texts, *others})
            unlisted, seen = half_of(texts, seed), 0
            unlisted |= {text for text in texts if len(text) > _LONGEST_LISTED}
            chatter = [utterance for utterance in short if utterance.text in unlisted]
            for listed, said in lists_without(unlisted, texts, everything, size, seed):
                lists = [NameList(listed, model)]
                own = [utterance for utterance in utterances if utterance.text in said]
                rng.shuffle(own)
                for place, (method, examples) in enumerate(zip(methods, found, strict=True)):
                    if chosen := own[: max(_SAMPLE - seen, 0) if place else None]:
                        if method is Anywhere:
                            chosen = [_amid(one, chatter or own, rng) for one in chosen]
                        examples.add_all(Recognizer(lists, model, method=method()), chosen)
                seen += len(own)
    return found


def readable_clips(records: Sequence[Record]) -> list[Clip]:
    clips = []
    for one in records[:: -(-len(records) // _MOST_CLIPS) or 1]:
        with suppress(GraphemeError):  # the dev evaluation counts such a clip as a miss
            clips.append((one.text, one.audio()))
    return clips


def is_classifier(tag: str) -> bool:
    return tag == "CONF" or tag.startswith("CNF")


def with_confidence(
    image: bytes, dev: Sequence[Record], names: Sequence[str], noises: Samples
) -> bytes:
    """Adds classifiers, learnt on `dev`: speakers whom the network has not heard."""
    clips, sections = readable_clips(dev), sections_of(image)
    learnt: dict[str, bytes] = {}
    if len(clips) >= LEAST_CLIPS:
        for examples in examples_of(
            Model(image), clips, names, noises, (Method, Typewriter, Lattice, Anywhere)
        ):
            learnt |= examples.sections()
    if not learnt:
        note(f"Confidence is not trained anew: that needs {LEAST_CLIPS} recognisable dev clips")
    if not any(map(is_classifier, sections)):
        german = sections_of(Model().image)
        sections |= {tag: data for tag, data in german.items() if is_classifier(tag)}
    if "CNFN" in learnt:
        sections.pop("CONF", None)
    return pack(MODEL_MAGIC, sections | learnt)
