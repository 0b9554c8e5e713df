"""Find the label column, and work out which of its cells name the same class."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..arrays import Ints
from .features import MISSING, MOST_CATEGORIES
from .numerals import evident_mark, is_number, parse
from .table import Table, key

USUAL_NAMES = ("label", "class", "target")


@dataclass(frozen=True)
class Classes:
    names: list[str]  # in sort order, each as the file spells it most often
    codes: Ints  # each row's position in `names`, or -1 if it is unlabeled
    notes: list[str]


def find_label_column(table: Table, name: str | None, ignored: Sequence[int]) -> int:
    """The named column; else one with a usual name; else the last."""
    kept = [j for j in range(len(table.header)) if j not in ignored]
    found = [j for usual in USUAL_NAMES for j in table.matching(usual) if j in kept]
    if name is not None:
        found = table.find(name)
    if len(found) > 1:
        names = " and ".join(f"{j + 1} ({table.name(j)!r})" for j in found)
        raise ValueError(
            f"columns {names} could each hold the labels: "
            "give the right one a name of its own, and pass that to --label-column"
        )
    if found:
        return found[0]
    named = [j for j in kept if table.header[j].strip()]
    if 2 * sum(is_number(table.header[j]) for j in named) >= len(named):
        raise ValueError(
            f"line {table.header_line} looks like data: add a header that names the columns, "
            "or, if this is the header, pass --label-column"
        )
    return named[-1]


def read_classes(cells: Sequence[str], markers: Sequence[str], source: str) -> Classes:
    """Spaces, letter case and the spelling of a number (1, +1, 1.0) do not make another class."""
    mark = evident_mark(cells) or "."

    def identity(cell: str) -> tuple[bool, float, str]:
        number = parse(cell, mark)
        return (True, 0, key(cell)) if number is None else (False, number, "")

    unlabeled = {identity(marker) for marker in (*MISSING, *markers)}
    identities = [identity(cell) for cell in cells]
    classes = sorted(set(identities) - unlabeled)
    position = {identity: code for code, identity in enumerate(classes)}
    codes = np.array([position.get(identity, -1) for identity in identities])
    if len(classes) > max(MOST_CATEGORIES, np.sum(codes >= 0) / 2):
        raise ValueError(
            f"{source} has {len(classes)} different values, too many to be classes: "
            "name the right column with --label-column"
        )
    spellings = [Counter(map(str.strip, compress(cells, codes == c))) for c in position.values()]
    names = [spelling.most_common(1)[0][0] for spelling in spellings]
    if len(names) < 2:
        found = f"only the class {names[0]!r}" if names else "no label"
        raise ValueError(f"{source} has {found}: label at least one row of each of two classes")

    counts = ", ".join(f"{name} ({spelling.total()})" for name, spelling in zip(names, spellings))
    notes = [f"Labels in {source}: {counts}; {np.sum(codes < 0)} rows unlabeled."]
    if {identity(text) for text in ("-1", "0", "1")} <= set(classes):
        notes.append("warning: -1 was read as a class; if it means no label, add --unlabeled -1")
    return Classes(names, codes, notes)
