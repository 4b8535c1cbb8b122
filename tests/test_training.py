import os
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import soundfile
import torch

from firmware_sim.material import speak, towns
from pygrapheme import GraphemeError, Model, Recognizer
from pygrapheme.image import sections_of
from pygrapheme.lexicon.alphabet import Speller
from pygrapheme.training.alignment import STATES, Gaussians, align, state_chain
from pygrapheme.training.batches import Batches
from pygrapheme.training.loop import fit
from pygrapheme.training.network import Network
from pygrapheme.training.preparation import prepare
from pygrapheme.training.recipe import Recipe, Source, read_recipe
from pygrapheme.training.restore import tying_of
from pygrapheme.training.run import run
from pygrapheme.training.store import ArrayStore
from pygrapheme.training.tying import ContextStatistics, Tying, tie
from pygrapheme.training.weights import Weights, start_from
from tests.conftest import ROOT, cli, names_of

WEIGHTS = ROOT / "models" / "recipes" / "de" / "weights.npz"
TEXTS = [text for text in towns().texts[:30] if text.isalpha()][:20]


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    rows = ["path\ttext\tspeaker", "missing.wav\tUlm\tpico", "0.wav\t???\tpico"]
    for number, text in enumerate(TEXTS):
        soundfile.write(folder / f"{number}.wav", np.pad(speak(text), 4800), 16_000)
        rows.append(f"{number}.wav\t{text}\tpico{number % 4}")
    (folder / "train.tsv").write_text("\n".join(rows))
    return folder / "train.tsv"


def test_alignment_finds_known_boundaries():
    rng = np.random.default_rng(0)
    means = rng.normal(0, 3, (4 * STATES, 8)).astype(np.float32)
    chain = state_chain([bytes([1, 2]), bytes([3])])
    durations = rng.integers(1, 6, len(chain))
    durations[7] = 0  # no pause between the words
    path = np.repeat(np.arange(len(chain)), durations)
    frames = (means[chain[path]] + rng.normal(0, 0.3, (len(path), 8))).astype(np.float32)
    longer = np.repeat(frames, 2, axis=0)
    found = list(align(Gaussians(means, np.ones_like(means)), [frames, longer], [chain, chain]))
    assert np.array_equal(found[0], path)
    assert np.array_equal(found[1], np.repeat(path, 2))


def test_the_flat_start_finds_the_words(manifest, model, tmp_path):
    corpus = prepare(Recipe((Source(manifest),)), Speller(model.image), tmp_path)
    misses = [clip.word_spans[0] - (4800, len(clip.pcm) - 4800) for clip in corpus.clips]
    assert np.median(np.abs(misses)) < 0.06 * 16_000


def test_tying_splits_by_sound_and_covers_unseen_contexts():
    rng, statistics = np.random.default_rng(0), ContextStatistics(2)
    sounds = {1: 0, 2: 9, 3: 9.1, 4: -9, 5: -9.1}
    for _ in range(60):
        for label, sound in sounds.items():
            statistics.add((0, label, 0), [rng.normal(sound, 1, (1, 2))] * STATES)
        for right in (2, 4):  # 1 takes on the colour of what follows
            statistics.add((0, 1, right), [rng.normal(sounds[right] / 3, 0.3, (1, 2))] * STATES)
    units = tie(statistics, 5, 8).units
    assert len({units[0, 1, right] for right in (0, 2, 4)}) == 3
    assert set(np.unique(units)) == set(range(8))
    assert units[3, 1, 2] == units[0, 1, 2]


def test_a_run_learns_names_bad_records_and_resumes(manifest, tmp_path, capfd):
    recipe = Recipe((Source(manifest),), steps=25, batch_frames=500)
    output, work = tmp_path / "a.model", tmp_path / "work"
    run(recipe, output, work)
    assert capfd.readouterr().err.count("Left out") == 2
    run(replace(recipe, steps=400), output, work)
    assert "Resuming at step 25" in capfd.readouterr().err
    assert torch.load(work / "checkpoint.pt", weights_only=True)["step"] == 400
    recognizer = Recognizer(TEXTS, Model(output))
    found = [names_of(recognizer.recognize(speak(text), 16_000))[0] for text in TEXTS]
    assert sum(map(str.__eq__, found, TEXTS)) >= 17
    with pytest.raises(GraphemeError, match="other data"):
        run(replace(recipe, units=100), output, work)


def test_the_command_after_a_mistyped_one(manifest, tmp_path):
    assert cli("train", "nowhere.tsv", "-o", tmp_path / "a.model")[0] == 1
    status, _, err = cli(
        "train", manifest, "-o", tmp_path / "a.model", "--steps", 2, "--dev", manifest
    )
    assert status == 0, err
    assert "Dev: top-1" in err
    assert Model(tmp_path / "a.model").arena_bytes < 65_536


def test_adapting_changes_the_network_alone_and_forgets_nothing(manifest, model, tmp_path):
    status, _, err = cli(
        "train", manifest, "--from", "de", "--steps", 20, "-o", tmp_path / "a.model"
    )
    assert status == 0, err
    before, after = sections_of(model.image), sections_of(Model(tmp_path / "a.model").image)
    assert [tag for tag in before if before[tag] != after[tag]] == ["NETW"]
    found = Recognizer(model=tmp_path / "a.model").recognize(speak("Wolfenbüttel"), 16_000)
    assert names_of(found)[0] == "Wolfenbüttel"


def test_held_out_speakers_give_a_dev_set_and_are_not_drawn(manifest, model, tmp_path):
    recipe = Recipe((Source(manifest, skip_speakers=("*3",)),), start=WEIGHTS, keep_units=True)
    corpus = prepare(recipe, Speller(model.image), tmp_path)
    assert np.array_equal(corpus.tying.units, tying_of(model).units)
    assert {clip.record.speaker for clip in corpus.clips} == {"pico0", "pico1", "pico2"}
    assert {record.speaker for record in corpus.held_out} == {"pico3"}
    recognizer = Recognizer(TEXTS)
    for record in corpus.held_out:
        assert len(record.audio()) < len(soundfile.read(record.path)[0]) - 4800
        assert names_of(recognizer.recognize(record.audio(), 16_000))[0].lower() == record.text


def test_starting_from_other_units_keeps_all_but_the_output_layer(tmp_path):
    earlier, network = Weights.load(WEIGHTS), Network(5)
    start_from(network, WEIGHTS, Tying(np.zeros((2, 2, 2), np.int64)))
    assert torch.equal(network.entry.weight, earlier.network.entry.weight)
    assert network.units.out_features == 5
    (tmp_path / "a.npz").write_text("words")
    with pytest.raises(GraphemeError, match="not the weights"):
        start_from(network, tmp_path / "a.npz", earlier.tying)


def test_a_share_of_the_start_is_blended_back(manifest, model, tmp_path):
    recipe = Recipe((Source(manifest),), steps=1, batch_frames=100, start=WEIGHTS, keep_units=True)
    corpus, earlier = prepare(recipe, Speller(model.image), tmp_path), Weights.load(WEIGHTS).network

    def change(share):
        batches = Batches(corpus, replace(recipe, start_share=share, learning_rate=1))
        network = fit(Network(earlier.units.out_features), batches, tmp_path, print)
        return (network.entry.weight - earlier.entry.weight).norm().item()

    whole = change(0)
    assert whole > 0
    assert change(0.75) == pytest.approx(whole / 4, rel=0.01)


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_memory_does_not_grow_with_the_clips(manifest, model, tmp_path):
    speller, repeated = Speller(model.image), manifest.with_name("repeated.tsv")
    recipe = Recipe((Source(repeated),), steps=1, start=WEIGHTS, keep_units=True)

    def measured(times):
        rows = "".join(f"{number}.wav\t{text}\n" for number, text in enumerate(TEXTS))
        repeated.write_text("path\ttext\n" + rows * times)
        return peak_bytes(lambda: prepare(recipe, speller, tmp_path))

    measured(1)
    # The least of two, as now and then Python rebuilds its table of interned strings.
    growth = min(measured(60), measured(60)) - min(measured(30), measured(30))
    assert growth < 30 * len(TEXTS) * 100  # in a list, a clip takes several times 100 bytes


def test_memory_does_not_grow_with_a_store(tmp_path):
    rows = "".join(f'\n["clip {n}", {n}, {n + 1}]' for n in range(10_000))
    (tmp_path / "a.jsonl").write_text(rows + '\n["cut short", 1')
    assert peak_bytes(lambda: ArrayStore(tmp_path / "a", np.int16)) < 100_000
    store = ArrayStore(tmp_path / "a", np.int16)
    assert store.find("clip 77")[1:] == (77, 78)
    assert store.find("cut short") is None


def test_sources_are_drawn_by_their_shares(manifest, model, tmp_path):
    source = f"[[source]]\nmanifest = '{manifest}'\nskip_speakers = ['nobody']\n"
    (tmp_path / "a.toml").write_text(f"steps = 1\n{source}share = 1\n{source}share = 3\n")
    recipe = read_recipe(tmp_path / "a.toml")
    batches = Batches(prepare(recipe, Speller(model.image), tmp_path, tying_of(model)), recipe)
    assert batches.cumulative[len(TEXTS) - 1] / batches.cumulative[-1] == pytest.approx(0.25)


def test_recipes(tmp_path):
    for language in ("de", "en"):
        assert read_recipe(ROOT / "models" / "recipes" / language / "recipe.toml").start.exists()
    (tmp_path / "a.toml").write_text("stepps = 3")
    with pytest.raises(GraphemeError, match="stepps"):
        read_recipe(tmp_path / "a.toml")


def test_two_processes_under_torchrun_train_one_model(manifest, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    loopback = ["--master-addr=127.0.0.1", "--master-port=29571"]
    train = ["-m", "pygrapheme", "train", manifest, "-o", tmp_path / "a.model", "--steps", "2"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    done = subprocess.run(
        [*torchrun, *loopback, *train], capture_output=True, text=True, env=environment
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Step 2 ") == 1
    assert Recognizer(["Ulm"], tmp_path / "a.model").recognize(speak("Ulm"), 16_000).results


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('steps = "many"', "steps must be of the type int"),
        ("steps = 0", "steps must be above 0"),
        ("quiet_share = nan", "quiet_share must be 0 or more"),
        ("noise = 3", "noise must be of the type str"),
        ("[[source]]", "each with a manifest"),
    ],
)
def test_a_recipes_bad_value_is_named(tmp_path, line, message):
    (tmp_path / "a.toml").write_text(f'{line}\n[[source]]\nmanifest = "a.tsv"\n')
    with pytest.raises(GraphemeError, match=message):
        read_recipe(tmp_path / "a.toml")


def test_a_recipes_language_file_lies_beside_it(tmp_path):
    (tmp_path / "fr.toml").touch()
    (tmp_path / "a.toml").write_text('language = "fr.toml"\n[[source]]\nmanifest = "a.tsv"\n')
    assert read_recipe(tmp_path / "a.toml").language == str(tmp_path / "fr.toml")


def test_a_checkpoint_runs_no_code(manifest, model, tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    recipe = Recipe((Source(manifest),), steps=1)
    batches = Batches(prepare(recipe, Speller(model.image), tmp_path, tying_of(model)), recipe)
    torch.save({"step": Touch()}, tmp_path / "checkpoint.pt")
    with pytest.raises(GraphemeError, match="not this run's checkpoint"):
        fit(Network(384), batches, tmp_path, print)
    assert not (tmp_path / "ran").exists()
