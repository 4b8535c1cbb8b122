"""AN4's spelled clips, written as a German hears them: many real voices saying letter names."""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

from models.recipes.en.manifests import write_manifest
from pygrapheme.manifest import read_manifest

HEARD = """e bi si di i ef dschi etsch ei dsche ke el em en o pi kju ar es ti ju wi dabbelju ex
wei si"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the English train.tsv")
    parser.add_argument("manifest", type=Path, help="to write")
    args = parser.parse_args()

    heard = dict(zip(ascii_uppercase, HEARD.split(), strict=True))
    records = [r for r in read_manifest(args.source) if re.fullmatch("[A-Z]( [A-Z])+", r.text)]
    written = [replace(r, text=" ".join(map(heard.__getitem__, r.text.split()))) for r in records]
    write_manifest(args.manifest, written)


if __name__ == "__main__":
    main()
