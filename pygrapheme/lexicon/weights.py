"""A column of numbers, in German or English notation."""

import re
from collections.abc import Callable, Sequence

from pygrapheme.errors import GraphemeError

_SPACING = str.maketrans("", "", " '’\u00a0\u202f\u2009")


def _notation(group: str, point: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(\{group}\d{{3}})+"
    return re.compile(rf"\+?(({whole})(\{point}\d*)?|\{point}\d+)([eE][-+]?\d{{1,2}})?")


def parse_weights(
    cells: Sequence[str], delimiter: str, place_of: Callable[[int], str]
) -> list[float | None]:
    """The whole column decides what a dot or a comma means. An empty cell gives None."""
    cells = [cell.translate(_SPACING) for cell in cells]
    marked = {cell: row for row, cell in enumerate(cells) if cell and not cell.isdecimal()}
    notations = {".": _notation(".", ","), ",": _notation(",", ".")}
    groups = list(notations)
    for cell, row in marked.items():
        groups = [group for group in groups if notations[group].fullmatch(cell)]
        if not groups:
            raise GraphemeError(
                f"{place_of(row)}: the weight {cell!r} is not a number of 0 or more,"
                " written like the others"
            )
    unclear = [cell for cell in marked if "." in cell or "," in cell]
    if len(groups) == 2 and unclear:
        # All look like 1.234. Only ratios count, so that matters only beside plain numbers.
        mark = "." if "." in unclear[0] else ","
        is_grouped = (mark, delimiter) in ((".", ";"), (",", ","))
        is_grouped |= any(cell.endswith("0") for cell in unclear)
        if not is_grouped and any(cell.isdecimal() for cell in cells):
            raise GraphemeError(
                f"{place_of(marked[unclear[0]])}: the weight {unclear[0]!r} may have thousands or"
                " decimals; save the column without thousands separators"
            )
        groups = [mark]
    return [
        float(cell.replace(groups[0], "").replace(",", ".")) if cell else None for cell in cells
    ]
