"""SVMlight's and LIBSVM's format: a target, then index:value for each feature that is not 0."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...base.arrays import Rows
from ...base.extras import require
from ...base.progress import Progress, unreported
from ...base.validation import LARGEST_FEATURE
from ..cells.meanings import fold, is_missing
from ..cells.numerals import number_in
from ..features.columns import Columns
from ..features.notes import a_few, keep_advice
from ..features.of_a_file import Features
from ..features.outliers import narrowing_of
from ..features.sparse_columns import SparseColumns
from ..file_options import Options
from ..labels.classes import NAME_IT, Classes, read_classes
from ..layout.decoding import DecodedText
from ..layout.header import LABEL_NAMES
from .document import Added, Examples
from .output import as_texts, check_format, is_workbook_name, open_output

_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_FEATURE = re.compile(rf"[0-9]{{1,18}}:{_NUMBER}")
# A number before index:value, or a word before two of them
_ROW = re.compile(r"\s*([-+0-9.,eE?]+|[^\s,;:]+(?=(\s+[0-9]+:\S+){2}))(\s+[a-z0-9]+:\S+)+\s*")
_DAMAGED_ROW = re.compile(r"\s*[-+0-9.]+ +(qid|[0-9]+):.*")
_EARLIER_RESULT = re.compile(r" # predicted=\S+ source=\w+( \S+=\S+)*")
_PRECOMPUTED = (
    "as in LIBSVM's form for a precomputed kernel, which this command takes for features: "
    "give it the rows themselves, or give the library kernel='precomputed'"
)


def is_svmlight(start: str) -> bool:
    """Whether the rows that have more than a target are like "-1 3:0.5"."""
    lines = (line.partition("#")[0] for line in start.splitlines())
    rows = [line for line in lines if len(line.split()) > 1 or "," in line]
    if not rows or not (_ROW.fullmatch(rows[0]) or _DAMAGED_ROW.fullmatch(rows[0])):
        return False
    # A table's header may look the same if its columns are named by times, such as 08:00.
    target, *features = rows[0].split()
    if fold(target) in LABEL_NAMES or any(re.match("0[0-9]:", token) for token in features):
        return False
    return 2 * sum(":" in row for row in rows[1:]) >= len(rows) - 1


class SvmlightDocument:
    def __init__(self, text: DecodedText, options: Options) -> None:
        if options.label_column or options.ignore:
            raise ValueError("an SVMlight file has no column names for --label-column or --ignore")
        if not all(map(str.isdecimal, options.keep)):
            raise ValueError("an SVMlight file has no column names: give --keep an index")
        self.kept = set(map(int, options.keep))
        require("sparse", "an SVMlight file")
        self.lines, self.options = list(text.lines), options
        self.row_lines = [i for i, line in enumerate(self.lines) if line.partition("#")[0].strip()]
        self.rows = len(self.row_lines)

    def place(self, row: int) -> str:
        return f"line {self.row_lines[row] + 1}"

    def examples(
        self, scale: str | None, progress: Progress = unreported, *, expect_unlabeled: bool = True
    ) -> Examples:
        targets, X = self._read(progress)
        self._check_no_kernel(X)
        classes = self._classes(targets, expect_unlabeled)
        columns = SparseColumns.learn(X, scale, self.kept)
        first, last = columns.indices[0], columns.indices[-1]
        notes = [f"Features used: {columns.width}, with indices from {first} to {last}."]
        if scale is None:
            notes.append("They were not scaled, as in SVMlight; see --scale.")
        notes += a_few(
            f"At index {index}, {code:g} was read as a missing value; {keep_advice(str(index))}."
            for index, code, _ in columns.codes
        )
        X = columns.select(X)[0]
        notes += self._far_values(X, columns)
        return Examples(X, classes, columns, [*classes.notes, *notes])

    def encode(self, columns: Columns | SparseColumns, progress: Progress = unreported) -> Features:
        if not isinstance(columns, SparseColumns):
            raise ValueError("the model was made from a table, but this is an SVMlight file")
        X, warnings = columns.select(self._read(progress)[1])
        return Features(X, columns, [f"warning: {warning}" for warning in warnings])

    def earlier_predictions(self) -> list[str] | None:
        matches = [re.search(r" # predicted=(\S+) source=", self.lines[i]) for i in self.row_lines]
        return [match[1] if match else "" for match in matches] if any(matches) else None

    def has_new_targets(self) -> bool:
        """Whether this is an earlier result in which the predicted rows' targets now differ."""
        results = (self.lines[i] for i in self.row_lines if _EARLIER_RESULT.search(self.lines[i]))
        return len({row.split()[0] for row in results if " source=given" not in row}) > 1

    def check_output(self, out: Path | None) -> None:
        if is_workbook_name(out):
            raise ValueError("an SVMlight file cannot be written as a workbook")
        check_format(out)

    def write(self, added: Added, out: Path | None, progress: Progress = unreported) -> list[str]:
        """The format has no room for columns, but it allows a comment after each row."""
        lines, replaced = self.lines.copy(), 0
        for i, *cells in zip(self.row_lines, *map(as_texts, added.values())):
            progress(i / len(lines))
            comment = " ".join(f"{name}={cell}" for name, cell in zip(added, cells) if cell)
            row = lines[i].rstrip("\r\n")
            own, removed = _EARLIER_RESULT.subn("", row)
            ending = lines[i][len(row) :]
            lines[i] = f"{own} # {comment}{ending}"
            replaced += removed
        with open_output(out) as file:
            file.writelines(line.encode() for line in lines)
        return ["The new comments replace those of an earlier run."] if replaced else []

    def _read(self, progress: Progress) -> tuple[list[str], Rows]:
        """The targets, and a matrix whose column numbers are the file's indices."""
        from scipy.sparse import csr_matrix

        targets, indices, values, starts = [], array("q"), array("d"), array("q", [0])
        for done, i in enumerate(self.row_lines):
            progress(done / self.rows)
            target, features = _read_row(self.lines[i], i + 1)
            targets.append(target)
            indices.extend(features)
            values.extend(features.values())
            starts.append(len(indices))
        if not indices:
            raise ValueError("no row of the SVMlight file has a feature")
        X = csr_matrix((values, indices, starts), shape=(self.rows, max(indices) + 1))
        return targets, X.sorted_indices()

    def _check_no_kernel(self, X: Rows) -> None:
        """Refuse LIBSVM's precomputed kernel: index 0 numbers the rows, and each has a column."""
        serials = X.data[X.indices == 0]
        numbered = len(serials) == self.rows == len(set(serials)) and serials.min() >= 1
        whole = numbered and np.all(serials % 1 == 0) and serials.max() <= max(X.shape)
        if whole and X.shape[1] > self.rows and 0 not in self.kept:
            raise ValueError(f"index 0 numbers the rows, {_PRECOMPUTED}; or add --keep 0")

    def _far_values(self, X: Rows, columns: SparseColumns) -> Iterator[str]:
        """Warn of outliers. A sparse file's columns share a unit, so all are judged together."""
        _, is_far = narrowing_of(X.data)
        if is_far.any():
            entries, first = X.tocoo(), np.argmax(is_far)
            row, column, value = entries.row[first], entries.col[first], entries.data[first]
            yield (
                f"warning: {self.place(int(row))}, index {columns.indices[column]}: "
                f"{value:g} is one of {is_far.sum()} value(s) far from the others, and may "
                "spoil every label; if the features have different units, see --scale"
            )

    def _classes(self, targets: list[str], expect_unlabeled: bool) -> Classes:
        """SVMlight's 0 means no label, but in LIBSVM's files it is a class like any other."""
        options, markers = self.options, self.options.unlabeled
        marked = {number_in(marker, ".") for marker in markers}
        found = {number_in(target, ".") for target in set(targets) - set(markers)} - {None}
        is_plus_minus_one = found - marked - {0} == {-1, 1}  # SVMlight's own two classes
        has_other_marker = bool(markers) or any(map(is_missing, set(targets)))
        zero_is_a_class = "0" in options.classes or (has_other_marker and not is_plus_minus_one)
        is_unclear = 0 in found and not (zero_is_a_class or is_plus_minus_one)
        advice = "target 0 was taken as no label; if it is a class, add --class 0"
        if not zero_is_a_class:
            options = replace(options, unlabeled=["0", *markers])
        try:
            classes = read_classes(
                targets,
                options,
                "the target",
                named=zero_is_a_class,
                expect_unlabeled=expect_unlabeled,
            )
        except ValueError as error:
            cause = re.sub(f"(:|, or) {NAME_IT}", "", str(error))  # There is no column to name.
            raise ValueError(f"{cause} ({advice})" if is_unclear else cause) from None
        if is_unclear:
            classes.notes.append(f"warning: {advice}")
        return classes


def _read_row(text: str, line: int) -> tuple[str, dict[int, float]]:
    target, *tokens = text.partition("#")[0].split()
    is_broken_number = target[0].isdigit() and number_in(target, ".") is None
    if re.search("[:,\0]", target) or is_broken_number:
        raise ValueError(f"line {line} of the SVMlight file starts with {target!r}, not one target")
    features = {}
    for token in tokens:
        index, _, value = token.partition(":")
        if _FEATURE.fullmatch(token) and abs(float(value)) < LARGEST_FEATURE:
            if int(index) in features:
                raise ValueError(f"line {line} of the SVMlight file has index {index} twice")
            features[int(index)] = float(value)
        elif token == "0:?":
            raise ValueError(f"line {line} has {token!r}, {_PRECOMPUTED}")
        elif index in ("cost", "sid"):
            raise ValueError(f"line {line} has {token!r}: SVMlight's {index}: is not supported")
        elif index != "qid":  # A query's number groups rows for ranking, and is no feature.
            cause = "has no value" if is_missing(value) else "is not index:value, in finite numbers"
            raise ValueError(f"line {line} of the SVMlight file: {token!r} {cause}")
    return target, features
