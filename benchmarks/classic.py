"""The paper's acoustic model beside the network: accuracy, size and CPU time.

The argument is the split; by default, test.
"""

import sys
import time
from dataclasses import replace

from benchmarks.task import CORPUS, load_task
from firmware_sim.material import road_noise
from pygrapheme import Recognizer
from pygrapheme.audio import read_audio
from pygrapheme.evaluation.conditions import Condition


def main() -> None:
    split = sys.argv[1] if sys.argv[1:] else "test"
    clean, driving = load_task(split), CORPUS / "noise" / "test" / "driving.opus"
    noise = Condition(read_audio(driving) if split == "test" and driving.exists() else road_noise())
    noisy = replace(clean, clips=[noise.apply(pcm, seed) for seed, pcm in enumerate(clean.clips)])
    print(f"{clean.title}: {len(clean.clips):,} clips, {len(clean.names):,} names\n")
    print("| Model | Bytes | Condition | Top-1 % | Top-10 % | ms for a second of audio |")
    print("|---|---|---|---|---|---|")
    for model in ("de", "de-classic"):
        usual = Recognizer(clean.names, model)
        wide = Recognizer(usual.lists, usual.model, max_tokens=20_000, beam=30)
        for title, task, recognizer in [
            ("Clean", clean, usual),
            ("Clean, wide search", clean, wide),
            ("Road noise at 10 dB", noisy, usual),
        ]:
            started = time.process_time()
            top1, top10 = task.accuracy(task.rankings(recognizer))
            ms = 1000 * (time.process_time() - started) / task.seconds
            size = len(usual.model.image)
            print(f"| {model} | {size:,} | {title} | {top1:.1f} | {top10:.1f} | {ms:.1f} |")


if __name__ == "__main__":
    main()
