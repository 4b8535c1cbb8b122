"""Ten hours of synthetic driving through `pygrapheme listen`: memory and results must not drift."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from firmware_sim.material import road_noise, speak
from pygrapheme.audio import RATE
from pygrapheme.evaluation.conditions import Condition

TOWNS = ["Kassel", "Hannover", "Wolfenbüttel"]
HOURS = 10


def resident_kib(pid: int) -> int:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def main() -> None:
    on_the_road = Condition(road_noise(), 20, endpointer=True)
    period = np.concatenate([on_the_road.apply(np.pad(speak(t), 2 * RATE), 0) for t in TOWNS])
    rounds = HOURS * 3600 * RATE // len(period)
    command = [sys.executable, "-m", "pygrapheme", "listen", "-", "--json", "-n", "1"]
    with tempfile.TemporaryFile() as out:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out) as listen:
            assert listen.stdin
            memory = []
            for _ in range(rounds):
                listen.stdin.write(period.tobytes())
                memory.append(resident_kib(listen.pid))
        out.seek(0)
        names = [json.loads(line)["results"][0]["name"] for line in out]
    same = sum(name == TOWNS[index % len(TOWNS)] for index, name in enumerate(names))
    print(f"{HOURS} hours: {len(names):,} utterances of {rounds * len(TOWNS):,}, {same:,} right")
    print(f"Resident KiB after an hour and at the end: {memory[rounds // 10]:,}, {memory[-1]:,}")


if __name__ == "__main__":
    main()
