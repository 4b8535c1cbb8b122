"""python -m tests.fuzz TARGET|all SECONDS"""

import re
import sys

from tests.fuzz import TARGETS, fuzz

chosen, seconds = sys.argv[1:]
failed = False
for target in TARGETS if chosen == "all" else [chosen]:
    done = fuzz(target, f"-max_total_time={seconds}", keep_finds=True)
    lines = done.stderr.splitlines()
    report = [line for line in lines if not re.match(r"#\d", line)][-70:]
    report = [line[:160] for line in report if "fuzzer::" not in line]
    print(f"{target}:", *(report if done.returncode else lines[-1:]), sep="\n", flush=True)
    failed |= done.returncode != 0
sys.exit(failed)
