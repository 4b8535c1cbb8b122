"""The same clips, saved as people's recorders would save them. An argument names the split."""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
import soxr

from benchmarks.task import load_task
from firmware_sim.material import road_noise
from pygrapheme import Recognizer
from pygrapheme.audio import RATE, Pcm, Samples, speech_power, window_powers
from pygrapheme.parallel import in_parallel

_MARGIN = 5 * RATE
_MARGIN_SNR_DB = 20
_TRIMMED_BELOW_DB = 35


def _between_noises(samples: Samples) -> Samples:
    noise = road_noise()[: 2 * _MARGIN] / road_noise().std()
    before, after = np.split(
        noise * np.sqrt(speech_power(samples) / 10 ** (_MARGIN_SNR_DB / 10)), 2
    )
    return np.concatenate([before, samples, after])


def _trimmed(samples: Samples) -> Samples:
    size = RATE // 100
    powers = window_powers(samples, size)
    loud = np.flatnonzero(powers > powers.max() / 10 ** (_TRIMMED_BELOW_DB / 10))
    return samples[loud[0] * size : (loud[-1] + 1) * size]


@dataclass(frozen=True)
class Recorder:
    change: Callable[[Samples], Samples] = np.asarray
    rate: int = RATE
    subtype: str = "PCM_16"

    def save(self, pcm: Pcm, path: Path) -> None:
        samples = soxr.resample(self.change(pcm / 32768), RATE, self.rate)
        soundfile.write(path, samples.clip(-1, 1), self.rate, self.subtype)


RECORDERS = {
    "as it is": Recorder(),
    "22.05 kHz": Recorder(rate=22_050),
    "44.1 kHz, 24-bit": Recorder(rate=44_100, subtype="PCM_24"),
    "96 kHz, float": Recorder(rate=96_000, subtype="FLOAT"),
    "stereo, one dead channel": Recorder(lambda samples: np.stack([0 * samples, samples], 1)),
    "30 dB quieter": Recorder(lambda samples: samples * 10**-1.5),
    "a DC offset": Recorder(lambda samples: 0.7 * samples + 0.25),
    "5 s of silence on each side": Recorder(lambda samples: np.pad(samples, _MARGIN)),
    "5 s of noise on each side": Recorder(_between_noises),
    "no silence at all": Recorder(_trimmed),
}


def main() -> None:
    task = load_task(sys.argv[1] if sys.argv[1:] else "test")
    recognizer = Recognizer(task.names)

    def ranking(recorder: Recorder, folder: str, index: int) -> list[str]:
        path = Path(folder, f"{index}.wav")
        recorder.save(task.clips[index], path)
        return [result.name for result in recognizer.recognize(path).results]

    print(f"{task.title}: top-1 and top-10 in %")
    for title, recorder in RECORDERS.items():
        with tempfile.TemporaryDirectory() as folder:
            rankings = in_parallel(partial(ranking, recorder, folder), range(len(task.clips)))
            top1, top10 = task.accuracy(list(rankings))
        print(f"{title:30}{top1:6.1f}{top10:6.1f}", flush=True)


if __name__ == "__main__":
    main()
