"""Work out which cells of the label column name the same class."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...base.arrays import Ints
from ...base.quoting import listed, with_value
from ..cells.meanings import LARGEST_EXACT, final_zeros, fold, is_marker, is_missing, loose_meaning
from ..cells.numerals import evident_mark, number_in
from ..cells.spelling import likely_typos, near_spellings
from ..features.values import FEW_VALUES
from ..file_options import Options
from .markers import check_short_codes, doubtful_classes, further_markers, is_placeholder

NAME_IT = "name the right column with --label-column"


class ClassKey(NamedTuple):
    """What the spellings of a class share. Numbers sort by size, and before texts."""

    is_text: bool
    number: float
    text: str
    spelling: str = ""  # what else tells it from other classes


@dataclass(frozen=True)
class Classes:
    names: list[str]  # in sort order, each as the file spells it most often
    codes: Ints  # each row's position in `names`, or -1 if it is unlabeled
    notes: list[str]
    markers: Sequence[str]  # what meant "no label", besides the usual markers


def _loose_key(cell: str, usual_mark: str) -> ClassKey:
    """Spaces, letter case and the spelling of a number (1, +1, 1.0) do not count."""
    mark = evident_mark([cell]) or usual_mark  # A spreadsheet may have turned 0.5 into 0,5.
    number = number_in(cell, mark)
    if number is None or abs(number) >= LARGEST_EXACT:
        return ClassKey(is_text=True, number=0, text=loose_meaning(cell, mark))
    return ClassKey(is_text=False, number=number, text="")


def _by_class(cells: Sequence[str], options: Options) -> list[Counter[str]]:
    """For each class in sort order, how often it has each spelling."""
    counts = Counter(cells)
    mark = evident_mark(counts) or "."

    def key(cell: str) -> ClassKey:
        # Even without --exact-text, a final zero keeps the classes 1.1 and 1.10 apart.
        spelling = cell.strip() if options.exact_text else "0" * final_zeros(cell)
        return _loose_key(cell, mark)._replace(spelling=spelling)

    unlabeled = set(map(key, options.unlabeled))
    classes = defaultdict[ClassKey, Counter[str]](Counter)
    for cell, count in counts.items():
        if cell.strip() in options.classes or not (is_marker(cell) or key(cell) in unlabeled):
            classes[key(cell)][cell] = count
    return [classes[found] for found in sorted(classes)]


def _name(spellings: Counter[str]) -> str:
    return spellings.most_common(1)[0][0].strip()


def unlabeled_rows(cells: Sequence[str], markers: Sequence[str]) -> int:
    classes = _by_class(cells, Options(unlabeled=markers))
    return len(cells) - sum(spellings.total() for spellings in classes)


def read_classes(
    cells: Sequence[str], options: Options, source: str, *, named: bool, expect_unlabeled: bool
) -> Classes:
    """`source` says where the cells are. Unless the user `named` it, it may be the wrong column."""
    classes = _by_class(cells, options)
    sizes = {_name(spellings): spellings.total() for spellings in classes}
    if not named and len(sizes) > max(FEW_VALUES, sum(sizes.values()) / 2):
        raise ValueError(
            f"{source} has {len(sizes)} different values, too many to be classes: {NAME_IT}"
        )
    unlabeled, markers = len(cells) - sum(sizes.values()), options.unlabeled
    meant = [name for name in sizes if fold(name) in map(fold, options.classes)]
    if expect_unlabeled and (further := further_markers(sizes, unlabeled, meant)):
        options = replace(options, unlabeled=[*markers, *further])
        found = read_classes(cells, options, source, named=named, expect_unlabeled=expect_unlabeled)
        for name in further:
            flag = with_value("--class", name)
            found.notes.append(f"{name!r} was read as no label; if it is a class, add {flag}.")
        return found

    names = list(sizes)
    position = {cell: code for code, spellings in enumerate(classes) for cell in spellings}
    no_labels = {cell.strip() for cell in set(cells) - set(position)}
    check_short_codes(sorted(no_labels - set(markers)), names)
    if len(names) < 2:
        _refuse_too_few(classes, no_labels, source, named)

    counts = [f"{name} ({size})" for name, size in sizes.items()]
    notes = [f"Labels in {source}: {listed(counts, most=12)}; {unlabeled} rows unlabeled."]
    if any(map(str.isalpha, no_labels)):
        notes += _read_alike("no label", no_labels, "--class")
    for spellings in classes:
        notes += _read_alike("one class", spellings, "--exact-text")
    notes += _warnings(sizes, meant, source)
    return Classes(names, np.array([position.get(cell, -1) for cell in cells]), notes, markers)


def _refuse_too_few(
    classes: Sequence[Counter[str]], no_labels: Iterable[str], source: str, named: bool
) -> None:
    found = f"only the class {_name(classes[0])!r}" if classes else "no label"
    advice = "label at least one row of each of two classes"
    advice += "" if named else f", or {NAME_IT}"
    if classes and len({cell.strip() for cell in classes[0]}) > 1:
        advice += "; if its spellings are different classes, add --exact-text"
    for word in filter(str.isalpha, sorted(no_labels)):
        advice += f"; if {word!r} is a class, add {with_value('--class', word)}"
    raise ValueError(f"{source} has {found}: {advice}")


def _warnings(sizes: dict[str, int], meant: Sequence[str], source: str) -> list[str]:
    """Warnings about the classes that may well be meant, but may also be mistakes."""
    warnings = [
        f"warning: {name} was read as a class; "
        f"if it means no label, add {with_value('--unlabeled', name)}"
        for name in doubtful_classes(list(sizes))
        if name not in meant
    ]
    typos = {name: other for name, other in likely_typos(sizes) if name not in meant}
    warnings += [
        f"warning: the class {name!r} has {sizes[name]} label(s), and resembles {other!r}, which "
        f"has {sizes[other]}; if it is a typo, correct it"
        for name, other in list(typos.items())[:FEW_VALUES]
    ]
    warnings += [
        f"warning: {source} has {name!r} and {name.rstrip('0')!r}, which were read as different"
        for name in sizes
        if final_zeros(name) and name.rstrip("0") in sizes and name not in meant
    ]
    return warnings + near_spellings([name for name in sizes if name not in typos], source)


def class_codes(
    cells: Sequence[str], known: Sequence[str], markers: Sequence[str]
) -> tuple[list[str], Ints]:
    """The `known` classes and then any others, and each cell's position among them, or -1.

    A cell that is not spelled as a known class is the one class that it matches loosely, if any.
    """
    counts, names = Counter(cells), list(known)
    mark = evident_mark([*known, *counts]) or "."
    unlabeled = {_loose_key(marker, mark) for marker in markers}
    alike, position = defaultdict[ClassKey, list[int]](list), {}
    for code, name in enumerate(known):
        alike[_loose_key(name, mark)].append(code)
    for cell, _ in counts.most_common():
        key = _loose_key(cell, mark)
        is_like_no_label = is_missing(cell) or is_placeholder(cell)
        if cell.strip() in names:
            position[cell] = names.index(cell.strip())
        elif is_marker(cell) or key in unlabeled or (is_like_no_label and not alike[key]):
            position[cell] = -1
        elif len(alike[key]) == 1:
            position[cell] = alike[key][0]
        else:
            position[cell] = len(names)
            alike[key].append(len(names))
            names.append(cell.strip())
    return names, np.array([position[cell] for cell in cells], dtype=np.int64)


def _read_alike(what: str, cells: Iterable[str], flag: str) -> list[str]:
    """The user may mean them to differ, as with the letters A and a."""
    spellings = sorted({cell.strip() for cell in cells})
    if len(spellings) < 2:
        return []
    return [f"Read as {what}: {listed(map(repr, spellings))}. If that is wrong, see {flag}."]
