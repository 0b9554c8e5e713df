"""Work out which cells of the label column name the same class."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..base.arrays import Ints
from ..base.scaling import MISSING_CODES
from .cells import LARGEST_EXACT, MISSING_WORDS, fold, listed, meaning
from .numerals import evident_mark, number_in
from .spelling import likely_slips
from .values import FEW_VALUES

# Each of these may be a class, so none is taken for a missing label without the user's word.
_PLACEHOLDER = re.compile(
    r"""[-\u2013\u2014.?_'"]+|#\S+[!?]|none|nat|missing|unknown|unlabell?ed|tbd|todo"""
)

NAME_IT = "name the right column with --label-column"

# Whether it is a text, its number, and its text. So numbers sort by size, and before texts.
ClassKey: TypeAlias = tuple[bool, float, str]


@dataclass(frozen=True)
class Classes:
    names: list[str]  # in sort order, each as the file spells it most often
    codes: Ints  # each row's position in `names`, or -1 if it is unlabeled
    notes: list[str]
    slips: Sequence[str] = ()  # the rare classes that may be misspellings of others


def _by_class(cells: Sequence[str], markers: Sequence[str]) -> dict[ClassKey, Counter[str]]:
    """How often each class has each spelling.

    Spaces, letter case and the spelling of a number (1, +1, 1.0) do not make another class.
    """
    counts = Counter(cells)
    usual_mark = evident_mark(counts) or "."

    def class_key(cell: str) -> ClassKey:
        mark = evident_mark([cell]) or usual_mark  # A spreadsheet may have turned 0.5 into 0,5.
        number = number_in(cell, mark)
        if number is None or abs(number) >= LARGEST_EXACT:
            return (True, 0, meaning(cell, mark))
        return (False, number, "")

    spellings = defaultdict[ClassKey, Counter[str]](Counter)
    for cell, count in counts.items():
        spellings[class_key(cell)][cell] = count
    unlabeled = {class_key(marker) for marker in (*MISSING_WORDS, *markers)}
    return {found: spellings[found] for found in sorted(set(spellings) - unlabeled)}


def unlabeled_rows(cells: Sequence[str], markers: Sequence[str]) -> int:
    return len(cells) - sum(spellings.total() for spellings in _by_class(cells, markers).values())


def read_classes(cells: Sequence[str], markers: Sequence[str], source: str, named: bool) -> Classes:
    """`source` says where the cells are. Unless the user `named` it, it may be the wrong column."""
    classes = _by_class(cells, markers)
    position = {cell: code for code, spellings in enumerate(classes.values()) for cell in spellings}
    codes = np.array([position.get(cell, -1) for cell in cells])
    if not named and len(classes) > max(FEW_VALUES, np.sum(codes >= 0) / 2):
        raise ValueError(
            f"{source} has {len(classes)} different values, too many to be classes: {NAME_IT}"
        )
    names = [spellings.most_common(1)[0][0].strip() for spellings in classes.values()]
    if len(names) < 2:
        found = f"only the class {names[0]!r}" if names else "no label"
        advice = "label at least one row of each of two classes"
        advice += "" if named else f", or {NAME_IT}"
        raise ValueError(f"{source} has {found}: {advice}")

    counts = [f"{name} ({spellings.total()})" for name, spellings in zip(names, classes.values())]
    notes = [f"Labels in {source}: {listed(counts, most=12)}; {np.sum(codes < 0)} rows unlabeled."]
    gaps = set(cells) - set(position)
    if any(gap.strip().isalpha() for gap in gaps):
        notes += _read_alike("no label", gaps)
    for spellings in classes.values():
        notes += _read_alike("one class", spellings)
    for name in _likely_markers(dict(zip(classes, names))):
        flag = "--unlabeled" + ("=" if name.startswith("--") else " ") + shlex.quote(name)
        notes.append(f"warning: {name} was read as a class; if it means no label, add {flag}")
    sizes = {name: spellings.total() for name, spellings in zip(names, classes.values())}
    slips = dict(likely_slips(sizes))
    notes += [
        f"warning: the class {name!r} has {sizes[name]} label(s), and resembles {meant!r}, which "
        f"has {sizes[meant]}; if it is a slip, correct it"
        for name, meant in slips.items()
    ]
    notes += near_twins([name for name in names if name not in slips], source)
    return Classes(names, codes, notes, list(slips))


def class_codes(
    cells: Sequence[str], known: Sequence[str], markers: Sequence[str]
) -> tuple[list[str], Ints]:
    """The `known` classes and then any others, and each cell's position among them, or -1."""
    names, position = list(known), dict[str, int]()
    known_codes = {name: code for code, name in enumerate(known)}
    for spellings in _by_class([*known, *cells], markers).values():
        code = next((known_codes[cell] for cell in spellings if cell in known_codes), len(names))
        if code == len(names):
            names.append(spellings.most_common(1)[0][0].strip())
        position |= dict.fromkeys(spellings, code)
    return names, np.array([position.get(cell, -1) for cell in cells], dtype=np.int64)


def _read_alike(what: str, cells: Iterable[str]) -> list[str]:
    """The user may mean them to differ, as with the letters A and a, or NA for North America."""
    spellings = sorted({cell.strip() for cell in cells})
    return [f"Read as {what}: {listed(map(repr, spellings))}."] if len(spellings) > 1 else []


def near_twins(names: Sequence[str], source: str) -> list[str]:
    """Warnings about names that differ only in a full stop or the like, which may be a slip."""
    keys = set(map(fold, names))
    return [
        f"warning: {source} has {name!r} and {bare!r}, which were read as different"
        for name in names
        if (bare := fold(name).strip(".,;:!'\"\u200b\ufeff ")) != fold(name) and bare in keys
    ]


def looks_like_no_label(text: str) -> bool:
    """Whether people write this text where they have no label, as they do "?" or "unknown"."""
    return fold(text) in MISSING_WORDS or _PLACEHOLDER.fullmatch(fold(text)) is not None


def odd_numbers(classes: Sequence[float]) -> list[float]:
    """Of these classes, the only negative one, and a code such as 99 that is far above the rest."""
    negative = [number for number in classes if number < 0]
    highest = max((number for number in classes if number not in MISSING_CODES), default=0)
    codes = [number for number in classes if number in MISSING_CODES and number > 2 * highest]
    return (negative if len(negative) == 1 else []) + codes


def _likely_markers(names: dict[ClassKey, str]) -> list[str]:
    if len(names) < 3:
        return []
    odd = odd_numbers([number for is_text, number, _ in names if not is_text])
    return [
        name
        for (is_text, number, text), name in names.items()
        if (_PLACEHOLDER.fullmatch(text) if is_text else number in odd)
    ]
