"""Measures the firmware under QEMU, writes build/budget.json, and fails past limits.toml.

Arguments name the scenarios to run; the default is all of them.
"""

import json
import pkgutil
import sys
import tomllib
from importlib import import_module
from pathlib import Path

from firmware_sim import scenarios
from firmware_sim.emulator import BUILD
from firmware_sim.figures import Figures


def main() -> None:
    limits = tomllib.loads(Path(__file__).with_name("limits.toml").read_text("utf-8"))
    report: dict[str, Figures] = {}
    for name in sys.argv[1:] or [
        module.name for module in pkgutil.iter_modules(scenarios.__path__)
    ]:
        report |= import_module(f"{scenarios.__name__}.{name}").measure()
    passed, unchecked = [], {(heading, key) for heading in limits for key in limits[heading]}
    print("Emulated instruction counts, not cycles on hardware; synthetic speech and noise.")
    for name, figures in report.items():
        print(f"\n{name}")
        for key, value in figures.items():
            heading = "lists" if name.startswith("list") else name
            limit = limits.get(heading, {}).get(key)
            unchecked.discard((heading, key))
            remark = "" if limit is None else f"limit {limit:,}"
            if key.startswith(" "):
                remark = f"{value / figures['instructions_per_second']:.0%}"
            if limit is not None and value > limit:
                passed.append(f"{name} {key}")
            figures[key] = round(float(value), 2) if value < 100 else round(value)
            print(f"  {key:30}{figures[key]:>14,}  {remark}")
    tidy = {name: {k.strip(): v for k, v in figures.items()} for name, figures in report.items()}
    (BUILD.parent / "budget.json").write_text(json.dumps(tidy, indent=2) + "\n")
    if passed:
        sys.exit(f"Over the limit: {', '.join(passed)}")
    if unchecked and not sys.argv[1:]:
        sys.exit(f"No scenario measures these limits: {sorted(unchecked)}")


if __name__ == "__main__":
    main()
