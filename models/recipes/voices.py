"""Synthesisers and a voice changer. Each gives 16 kHz float audio in a new random voice."""

import io
import json
import random
import re
import subprocess
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
import soxr
from numpy.typing import NDArray

RATE = 16_000
Audio = NDArray[np.float32]


def change_voice(audio: Audio, rng: random.Random) -> Audio:
    """Move pitch and formants together, as between speakers (PSOLA). Timing is kept."""
    sound = parselmouth.Sound(audio.astype(np.float64), RATE)
    pitch = sound.to_pitch(pitch_floor=70, pitch_ceiling=500)
    track = pitch.selected_array["frequency"]
    if np.count_nonzero(track) < 5:
        return audio
    source = float(np.median(track[track > 0]))
    target = 80 * (290 / 80) ** rng.random()
    formants = float(np.clip((target / source) ** 0.22 * rng.uniform(0.95, 1.05), 0.8, 1.22))
    changed = parselmouth.praat.call(
        [sound, pitch], "Change gender", formants, target, rng.uniform(0.5, 1.3), 1.0
    )
    return np.asarray(changed.values[0], np.float32)


class Pico:
    def __init__(self) -> None:
        from py_nanotts import NanoTTS

        self.engine = NanoTTS()

    def __call__(self, text: str, rng: random.Random) -> Audio:
        speed = rng.uniform(0.7, 1.15)
        pcm = self.engine.speak(text + rng.choice("...?,"), "de-DE", speed=speed, volume=0.6)
        return change_voice((np.frombuffer(pcm, np.int16) / 32768).astype(np.float32), rng)


class Espeak:
    VARIANTS = (
        "m1 m2 m3 m4 m5 m6 m7 m8 f1 f2 f3 f4 f5 klatt klatt2 klatt3 klatt4 Andy Annie Denis "
        "Michael adam benjamin david edward linda max paul steph victor"
    )

    def __call__(self, text: str, rng: random.Random) -> Audio:
        voice = f"de+{rng.choice(self.VARIANTS.split())}"
        speed, pitch = str(rng.randint(115, 180)), str(rng.randint(25, 70))
        command = ["espeak-ng", "-v", voice, "-s", speed, "-p", pitch, "-a", "70", "--stdout", text]
        audio, rate = soundfile.read(io.BytesIO(subprocess.check_output(command)), dtype="float32")
        return np.asarray(soxr.resample(audio, rate, RATE))


class Kokoro:
    """Kokoro has no German voice: blends of its other voices read German phonemes."""

    REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
    # From espeak-ng's German IPA to the sounds that Kokoro knows, in order.
    RESPELLINGS = (
        (r"\(\w+\)", ""),
        (r"\?\?", "ʊɐ"),
        (r"(?<=[aɑeɛiɪoɔuʊyʏøœː])[rɾ](?![ˈˌ]?[aɑeɛiɪoɔuʊyʏøœəɜ])", "ɐ"),
        ("[rɾ]", "ʁ"),
        ("ɜ", "ɐ"),
        ("ɑ", "a"),
        ("ɔø", "ɔɪ"),
        ("ʏ", "y"),
        ("ts", "ʦ"),
        ("\n", ", "),
    )

    def __init__(self, voices: Path) -> None:
        import onnxruntime
        from huggingface_hub import hf_hub_download

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        model = hf_hub_download(self.REPOSITORY, "onnx/model.onnx")
        self.session = onnxruntime.InferenceSession(model, options)
        tokenizer = Path(hf_hub_download(self.REPOSITORY, "tokenizer.json")).read_text("utf-8")
        self.vocabulary = json.loads(tokenizer)["model"]["vocab"]
        files = sorted(voices.glob("*.bin"))
        self.styles = [np.fromfile(file, np.float32).reshape(-1, 1, 256) for file in files]
        # Voices of languages with pure vowels sound more German than the American ones.
        self.shares = [{"a": 1, "b": 2, "z": 1}.get(file.name[0], 3) for file in files]

    def __call__(self, text: str, rng: random.Random) -> Audio:
        command = ["espeak-ng", "-v", "de", "-q", "--ipa", text]
        phonemes = subprocess.check_output(command, text=True).strip() + "."
        for pattern, replacement in self.RESPELLINGS:
            phonemes = re.sub(pattern, replacement, phonemes)
        tokens = [self.vocabulary[sound] for sound in phonemes if sound in self.vocabulary]
        first, second = rng.choices(self.styles, self.shares, k=2)
        blend = rng.uniform(0.5, 1.0)
        inputs = {
            "input_ids": np.array([[0, *tokens, 0]]),
            "style": blend * first[len(tokens)] + (1 - blend) * second[len(tokens)],
            "speed": np.array([rng.uniform(0.9, 1.15)], np.float32),
        }
        return np.asarray(soxr.resample(self.session.run(None, inputs)[0][0], 24_000, RATE))
