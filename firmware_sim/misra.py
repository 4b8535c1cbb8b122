"""Runs cppcheck with MISRA C:2012, writes build/misra.txt, and fails on an unexplained rule."""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

_OPTIONS = (
    "--quiet --addon=misra --std=c99 --platform=unix32 -DGR_PLAIN_KERNELS_ONLY -D__STDC_HOSTED__=1"
    " -Icsrc -Icsrc/include"
)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = [
            *_OPTIONS.split(),
            f"--cppcheck-build-dir={folder}",
            "--template={id} {file}:{line}",
        ]
        done = subprocess.run(
            ["cppcheck", *options, "csrc"], check=True, capture_output=True, text=True
        )
    findings = sorted(set(done.stderr.splitlines()))
    Path("build").mkdir(exist_ok=True)
    Path("build/misra.txt").write_text("".join(f"{finding}\n" for finding in findings))
    counts = Counter(finding.split()[0].removeprefix("misra-c2012-") for finding in findings)
    deviations = Path("docs/porting.md").read_text("utf-8").partition("## MISRA")[2]
    first_cells = re.findall(r"^\| ([^|]+) \|", deviations, re.MULTILINE)
    explained = {rule for cell in first_cells for rule in cell.split(", ")}
    print(
        "MISRA findings by rule:", ", ".join(f"{rule} ({count})" for rule, count in counts.items())
    )
    if not counts:
        sys.exit("cppcheck's MISRA addon did not run")
    if unexplained := set(counts) - explained:
        sys.exit(f"Fix these, or explain them in docs/porting.md: {', '.join(sorted(unexplained))}")


if __name__ == "__main__":
    main()
