import os
import subprocess
import sys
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
from pygrapheme.training.preparation import prepare
from pygrapheme.training.recipe import Recipe, Source, read_recipe
from pygrapheme.training.run import run
from pygrapheme.training.tying import ContextStatistics, tie
from tests.conftest import ROOT, cli, names_of

TEXTS = [text for text in towns().texts[:30] if text.isalpha()][:20]


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    rows = ["path\ttext\tspeaker", "missing.wav\tUlm\tpico", "0.wav\t???\tpico"]
    for number, text in enumerate(TEXTS):
        soundfile.write(folder / f"{number}.wav", np.pad(speak(text), 4800), 16_000)
        rows.append(f"{number}.wav\t{text}\tpico")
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


def test_recipes(tmp_path):
    assert read_recipe(ROOT / "models" / "recipes" / "de" / "recipe.toml").sources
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
