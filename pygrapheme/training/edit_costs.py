"""Gives a model the mapper's matrix and the lattices' error model, chosen by cross-validation."""

import random
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pygrapheme.audio import Pcm, Samples, to_pcm
from pygrapheme.evaluation.conditions import Condition
from pygrapheme.frames import record, replay
from pygrapheme.image import MODEL_MAGIC, Image, pack, sections_of
from pygrapheme.lexicon.alphabet import SPACE, Speller
from pygrapheme.lexicon.name_list import NameList
from pygrapheme.lm import NGram
from pygrapheme.manifest import Record
from pygrapheme.mapper import Mapper
from pygrapheme.methods.lattice import Lattice, decode_lattice
from pygrapheme.methods.loop import GraphemeLoop
from pygrapheme.model import Model
from pygrapheme.native import ffi, lib
from pygrapheme.progress import note, tracked
from pygrapheme.recognizer import Recognizer
from pygrapheme.results import Result
from pygrapheme.stream import Stream
from pygrapheme.text import plain
from pygrapheme.training.confidence import LEAST_CLIPS, readable_clips
from pygrapheme.training.edit_matrix import KINDS, Kind, lattice_errors, learn_matrix

_SNR = 10
_LONGEST = 40  # graphemes; the errors in a sentence are not those in a name
_FOLDS = 2


@dataclass(frozen=True)
class Heard:
    text: str
    said: bytes
    chains: tuple[bytes, ...]
    """With no n-gram, and with the list's."""
    lattice: bytes

    @property
    def fold(self) -> int:
        """By text, so that no matrix is judged on a word that it has learnt from."""
        return zlib.crc32(self.said) % _FOLDS


Search = Callable[[Heard], Sequence[list[Result]]]


def with_section(image: Image, tag: str, data: bytes | None) -> bytes:
    others = {name: section for name, section in sections_of(image).items() if name != tag}
    return pack(MODEL_MAGIC, others | ({tag: data} if data else {}))


def _without_spaces(labels: bytes) -> bytes:
    return labels.replace(bytes([SPACE]), b"")[: lib.GR_MAX_SLOTS]


def _chain_of(stream: Stream) -> bytes:
    labels = ffi.new("uint8_t[256]")
    return _without_spaces(ffi.buffer(labels, lib.bridge_chain(stream.handle, labels))[:])


def hear(
    model: Model, clips: Sequence[tuple[str, Pcm]], names: NameList, noises: Samples | None
) -> Iterator[Heard]:
    """Each clip that is short enough, clean and, if there are noises, in one of them."""
    rng, speller = random.Random(0), Speller(model.image)
    loops = [
        Recognizer(
            None, model, method=GraphemeLoop(ngram), max_tokens=lib.GR_TYPEWRITER_TOKENS
        ).stream()
        for ngram in (None, NGram.of_names(names))
    ]
    layers = Recognizer(names, model, method=Lattice(), max_tokens=16).stream()
    for index, (text, pcm) in enumerate(tracked(clips, "Edit costs", len(clips))):
        said = _without_spaces(b"".join(speller.forms(text)[:1]))
        conditions = [Condition()]
        if noises is not None:
            conditions.append(Condition(to_pcm(noises[rng.randrange(len(noises))] / 16), _SNR))
        for condition in conditions if 0 < len(said) <= _LONGEST else ():
            frames = record(layers, condition.apply(pcm, index))
            for stream in (*loops, layers):
                replay(stream, frames)
            chains = tuple(map(_chain_of, loops))
            if max(map(len, chains)) <= 2 * _LONGEST and (lattice := layers.partial().lattice):
                yield Heard(plain(text), said, chains, lattice)


def learn(model: Model, examples: Sequence[Heard], kind: Kind | None) -> bytes | None:
    """A section for the model; None stands for edits that all cost the same."""
    if kind is None:
        return None
    pairs = [(chain, heard.said) for heard in examples for chain in heard.chains]
    return learn_matrix(pairs, len(Speller(model.image).graphemes) + 1, kind).tobytes()


def _with_best(
    model: Model,
    examples: Sequence[Heard],
    tag: str,
    kinds: Mapping[str, Kind | None],
    search_with: Callable[[Model], Search],
) -> Model:
    scores = {}
    for name, kind in kinds.items():
        ranks = []
        for fold in range(_FOLDS):
            section = learn(model, [heard for heard in examples if heard.fold != fold], kind)
            search = search_with(Model(with_section(model.image, tag, section)))
            for heard in (heard for heard in examples if heard.fold == fold):
                ranks += [[plain(r.name) == heard.text for r in found] for found in search(heard)]
        top1, top10 = (100 * sum(any(hits[:n]) for hits in ranks) / len(ranks) for n in (1, 10))
        note(f"{tag} {name}: top-1 {top1:.1f}%, top-10 {top10:.1f}%")
        scores[name] = top1 + top10
    best = kinds[max(scores, key=scores.__getitem__)]
    return Model(with_section(model.image, tag, learn(model, examples, best)))


def with_edit_costs(
    image: bytes, dev: Sequence[Record], names: Sequence[str], noises: Samples
) -> bytes:
    """Learns them on `dev`: speakers whom the network has not heard. Call it before confidence."""
    model, clips, examples = Model(image), readable_clips(dev), []
    if len(clips) >= LEAST_CLIPS:
        listed = NameList(
            sorted({*map(plain, names), *(plain(text) for text, _ in clips)} - {""}), model
        )
        examples = list(hear(model, clips, listed, noises))
    if len(examples) < 2 * LEAST_CLIPS or len({heard.fold for heard in examples}) < _FOLDS:
        note(f"Edit costs are not trained anew: that needs {LEAST_CLIPS} short dev clips")
        return image

    def map_chains(trial: Model) -> Search:
        mapper = Mapper(listed, trial)
        return lambda heard: [mapper.match_chain(chain) for chain in heard.chains]

    def decode(trial: Model) -> Search:
        stream = Recognizer(listed, trial).stream()
        return lambda heard: [decode_lattice(stream, heard.lattice).results]

    model = _with_best(model, examples, "EDIT", {"unweighted": None, **KINDS}, map_chains)
    model = _with_best(
        model, examples, "LERR", {"unweighted": None, "learnt": lattice_errors}, decode
    )
    return bytes(model.image)
