"""Recognise the columns that an earlier run added, so that they do not become features.

We recognise an earlier result by its `source` column, which holds words such as "given" and "svm".
A new result replaces a column only if its name, its place and its cells all show it to be ours.
In any doubt the column is kept, since it may be the user's.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import chain, takewhile

from ...pipeline import METHODS
from ..cells.meanings import fold, is_missing, meaning
from ..cells.numerals import is_number
from ..layout.header import LABEL_NAMES
from ..layout.table import Table

# What a flag may add after `source`, and what its cells look like. A method adds its own columns.
OWN_COLUMNS = {
    "confidence": r"1|0([.,][0-9]*)?|1[.,]0*|[0-9.,]+e-[0-9]+",
    "label_next": r"[0-9]+([.,]0)?",
    "svm": r".+",
    "unseen": r".+",
    "audit": r"check",
    "audit_key": r"a[0-9]+-[0-9]+-.+",
    "review": r"yes|no",
}
ALSO_IN_GIVEN_ROWS = ("audit_key",)  # The others are empty where the label was given.
ONLY_WITH_SOURCE = {"review": "checked", "unseen": "model"}  # `audit` and `apply` add these.
_NOT_QUITE_NUMBERS = ("inf", "true", "false")  # in the columns of a method
_NOT_PREDICTED = ("given", "checked", "")  # as the `source` of a row
OWN_SOURCES = ("given", "checked", "extended", "model")


@dataclass(frozen=True)
class _Run:
    """What a pair of columns `predicted` and `source` says of the run that wrote them."""

    sources: list[str]
    predictions: list[str]  # empty if that column is gone
    after: range  # the columns that follow `source`, up to any label column

    @cached_property
    def given(self) -> list[int]:
        return [row for row, word in enumerate(self.sources) if word == "given"]

    @cached_property
    def words(self) -> set[str]:
        return _filled(self.sources)  # The user may have added rows.

    @cached_property
    def classes(self) -> set[str]:
        return _meanings(self.predictions)

    def is_plausible(self) -> bool:
        """One sign alone may be chance: a user's table can have a `source` too."""
        only_our_words = bool(self.words) and self.words <= _sources()
        return sum([bool(self.predictions), bool(self.given), only_our_words]) >= 2

    def was_typed_in(self) -> bool:
        """Whether it has a source that we do not write, or a class that no label has."""
        labels = [c for c, word in zip(self.predictions, self.sources) if word in _NOT_PREDICTED]
        shows_all_classes = self.given and all(self.predictions[row] for row in self.given)
        new_class = shows_all_classes and not self.classes <= _meanings(labels)
        return bool(new_class) or not self.words <= _sources()


def find_earlier_columns(table: Table) -> tuple[set[int], set[int]]:
    """The columns that are no features, and among them those that a new result replaces."""
    found, ours, names = set[int](), set[int](), _names_without_suffix(table)
    for source, predicted in _possible_pairs(table, names):
        end = next((j for j in range(source, len(table)) if names[j] in LABEL_NAMES), len(table))
        sources = [cell.strip() for cell in table.cells(source)]
        predictions = [] if predicted is None else table.cells(predicted)
        run = _Run(sources, predictions, range(source + 1, end))
        if not run.is_plausible():
            continue
        # Remarks on the predictions, like our own columns, would show which rows have labels.
        suspects = {*run.after, *(j for j, name in enumerate(names) if _is_result_name(name))}
        found |= {j for j in suspects if run.given and _is_empty(table, j, run.given)}
        found.add(source)
        if predicted is not None:
            more = _named_results(table, names, run) if table.has_header else _nameless(table, run)
            columns = {source, predicted, *more}
            found |= columns
            if not run.was_typed_in():
                ours |= columns
    return found, ours


def _sources() -> set[str]:
    return {*OWN_SOURCES, *(source for method in METHODS.values() for source in method.sources)}


def _names_without_suffix(table: Table) -> list[str]:
    """Letter case counts only in a single letter, where N or T is likely to be a measurement."""
    return [re.sub(r"(_new)+$", "", fold(name) if len(name) > 1 else name) for name in table.names]


def _possible_pairs(table: Table, names: Sequence[str]) -> Iterator[tuple[int, int | None]]:
    """Each column that may be a `source`, with the nearest `predicted` before it, or after it."""
    predictions = [j for j, name in enumerate(names) if name == "predicted"]
    for j, name in enumerate(names):
        # Our columns have no name in a sheet without a header, or after their names were merged.
        nameless = j > 1 and (
            not table.has_header or (name == f"#{j + 1}" and j - 1 in predictions)
        )
        if name == "source":
            nearest = [i for i in reversed(predictions) if i < j] or predictions
            yield j, nearest[0] if nearest else None
        elif nameless and any(row[j] in _sources() for row in table.first_rows if j < len(row)):
            words = set(table.cells(j)) - {""}  # Without names, these are all the evidence.
            if words == {"model"} or ("given" in words and words <= _sources()):
                yield j, j - 1


def _is_result_name(name: str) -> bool:
    patterns = (pattern for method in METHODS.values() for pattern in method.columns)
    return name in OWN_COLUMNS or any(fnmatchcase(name, pattern) for pattern in patterns)


def _named_results(table: Table, names: Sequence[str], run: _Run) -> list[int]:
    """The columns after `source` whose names and cells both show that this run wrote them."""
    columns = {}
    # Of `lead` and `lead_new`, the second is ours: the first was there before it.
    for j in sorted(run.after, key=lambda j: len(table.names[j])):
        if _is_result_name(names[j]) and (
            names[j] in ALSO_IN_GIVEN_ROWS or _is_empty(table, j, run.given)
        ):
            columns[names[j]] = j
    ours = [
        name
        for name, j in columns.items()
        if name in OWN_COLUMNS and _has_our_cells(name, table.cells(j), run)
    ]
    if "audit" in ours and "audit_key" not in ours:  # We never write marks without their keys.
        ours.remove("audit")
    if "svm" in ours:  # --explain adds it, and then the columns of one method.
        ours += _columns_of_one_method(list(columns))
    return [columns[name] for name in ours]


def _columns_of_one_method(names: Sequence[str]) -> list[str]:
    """The names that belong to the best-matching method, if over half of its columns are there."""
    candidates: list[tuple[float, int, list[str]]] = []
    for patterns in (method.columns for method in METHODS.values() if method.columns):
        matches = [[name for name in names if fnmatchcase(name, pattern)] for pattern in patterns]
        present = sum(map(bool, matches))
        candidates.append((present / len(patterns), present, list(chain(*matches))))
    share, _, found = max(candidates)
    return found if share > 0.5 else []


def _nameless(table: Table, run: _Run) -> list[int]:
    """The adjoining columns that hold only numbers and classes, and only for predictions."""

    def is_ours(j: int) -> bool:
        words = _meanings(cell for cell in set(table.cells(j)) if not is_number(cell))
        return _is_empty(table, j, run.given) and words <= {*run.classes, *_NOT_QUITE_NUMBERS}

    return list(takewhile(is_ours, run.after)) if run.given else []


def _has_our_cells(name: str, cells: Sequence[str], run: _Run) -> bool:
    """Whether the cells are what this run would write in the column of this name."""
    if name == "svm" and not _meanings(cells) <= run.classes:
        return False
    of_predictions = (cell for cell, word in zip(cells, run.sources) if word not in _NOT_PREDICTED)
    if name in ("confidence", "review") and any(map(is_missing, set(of_predictions))):
        return False
    if name in ONLY_WITH_SOURCE and ONLY_WITH_SOURCE[name] not in run.words:
        return False
    return all(re.fullmatch(OWN_COLUMNS[name], fold(cell)) for cell in _filled(cells))


def _filled(cells: Iterable[str]) -> set[str]:
    """The different cells but the empty ones, which R and databases write back as NA or NULL."""
    return {cell for cell in set(cells) if not is_missing(cell)}


def _meanings(cells: Iterable[str]) -> set[str]:
    return {meaning(cell, ".") for cell in _filled(cells)}


def _is_empty(table: Table, j: int, rows: Sequence[int]) -> bool:
    cells = table.cells(j)
    return not _filled(cells[row] for row in rows)
