"""SVMlight's and LIBSVM's format: a target, then index:value for each feature that is not 0."""

import re
from array import array
from pathlib import Path

import numpy as np

from ..base.arrays import Rows
from ..base.extras import require
from ..base.progress import Progress, unreported
from ..base.validation import LARGEST_FEATURE
from .cells import is_missing
from .classes import NAME_IT, Classes, read_classes
from .columns import Columns, SparseColumns
from .document import Added, Examples, Options
from .numerals import parse
from .output import as_texts, check_format, is_workbook_name, open_output
from .source import Text

_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_FEATURE = re.compile(rf"[0-9]{{1,18}}:{_NUMBER}")
_FIRST_ROW = re.compile(r"\s*([-+0-9.,eE?]+|[^\s,;:]+(?=(\s+[0-9]+:\S+){2}))(\s+[a-z0-9]+:\S+)+\s*")
_EARLIER_RESULT = re.compile(r" # predicted=\S+ source=\w+( \S+=\S+)*")
BLOCK = 1000


def is_svmlight(start: str) -> bool:
    """Whether the first row that has more than a target is like "-1 3:0.5"."""
    rows = (line.partition("#")[0] for line in start.splitlines())
    first = next((row for row in rows if len(row.split()) > 1 or "," in row), "")
    return bool(_FIRST_ROW.fullmatch(first) or re.match(r"\s*[-+0-9.]+ +(qid|[0-9]+):", first))


class SvmlightDocument:
    def __init__(self, text: Text, options: Options) -> None:
        if options.label_column or options.ignore:
            raise ValueError("an SVMlight file has no column names for --label-column or --ignore")
        require("sklearn", "an SVMlight file")
        self.lines, self.options = list(text.lines), options
        self.records = [i for i, line in enumerate(self.lines) if line.partition("#")[0].strip()]
        self.rows = len(self.records)

    def examples(
        self, scale: str | None, progress: Progress = unreported, *, to_fill: bool = True
    ) -> Examples:
        targets, X = self._read(progress)
        classes, columns = self._classes(targets), SparseColumns.learn(X, scale)
        first, last = columns.indices[0], columns.indices[-1]
        notes = [f"Features used: {columns.width}, with indices from {first} to {last}."]
        notes += ["They were not scaled, as in SVMlight; see --scale."] * (scale is None)
        return Examples(columns.encode(X), classes, columns, [*classes.notes, *notes])

    def encode(
        self, columns: Columns | SparseColumns, progress: Progress = unreported
    ) -> tuple[Rows, list[str]]:
        if not isinstance(columns, SparseColumns):
            raise ValueError("the model was made from a table, but this is an SVMlight file")
        X = self._read(progress)[1]
        new = np.setdiff1d(X.indices, columns.indices)
        note = f"warning: {len(new)} feature(s) are new to the model and were left out: "
        return columns.encode(X), [note + ", ".join(map(str, new[:10]))] if len(new) else []

    def check_output(self, out: Path | None) -> None:
        if is_workbook_name(out):
            raise ValueError("an SVMlight file cannot be written as a workbook")
        check_format(out)

    def write(self, added: Added, out: Path | None, progress: Progress = unreported) -> list[str]:
        """The format has no room for columns, but it allows a comment after each row."""
        lines, replaced = self.lines.copy(), 0
        for i, *cells in zip(self.records, *map(as_texts, added.values())):
            comment = " ".join(f"{name}={cell}" for name, cell in zip(added, cells) if cell)
            row = lines[i].rstrip("\r\n")
            own, earlier = _EARLIER_RESULT.subn("", row)
            lines[i], replaced = f"{own} # {comment}{lines[i][len(row) :]}", replaced + earlier
        with open_output(out) as file:
            for first in range(0, len(lines), BLOCK):
                progress(first / len(lines))
                file.write("".join(lines[first : first + BLOCK]).encode())
        return ["The new comments replace those of an earlier run."] if replaced else []

    def _read(self, progress: Progress) -> tuple[list[str], Rows]:
        """The targets, and a matrix whose column numbers are the file's indices."""
        from scipy.sparse import csr_matrix

        targets, indices, values, starts = [], array("q"), array("d"), array("q", [0])
        for done, i in enumerate(self.records):
            if done % BLOCK == 0:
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

    def _classes(self, targets: list[str]) -> Classes:
        """SVMlight's 0 means no label, but in LIBSVM's files it is a class like any other."""
        markers = self.options.unlabeled
        marked = {parse(marker, ".") for marker in markers}
        found = {parse(target, ".") for target in set(targets) - set(markers)} - {None}
        others = found - marked - {0}
        if markers and others != {-1, 1}:
            return read_classes(targets, markers, "the target", named=True)
        doubt = 0 in found and not markers and others != {-1, 1}
        advice = (
            "target 0 was taken as no label; if it is a class, name the marker with --unlabeled"
        )
        try:
            classes = read_classes(targets, ["0", *markers], "the target", named=False)
        except ValueError as error:
            cause = re.sub(f"(:|, or) {NAME_IT}", "", str(error))
            raise ValueError(cause + f" ({advice})" * doubt) from None
        classes.notes.extend([f"warning: {advice}"] * doubt)
        return classes


def _read_row(text: str, line: int) -> tuple[str, dict[int, float]]:
    target, *tokens = text.partition("#")[0].split()
    if ":" in target or "," in target or (target[0].isdigit() and parse(target, ".") is None):
        raise ValueError(f"line {line} of the SVMlight file starts with {target!r}, not one target")
    features = {}
    for token in tokens:
        index, _, value = token.partition(":")
        if _FEATURE.fullmatch(token) and abs(float(value)) < LARGEST_FEATURE:
            if int(index) in features:
                raise ValueError(f"line {line} of the SVMlight file has index {index} twice")
            features[int(index)] = float(value)
        elif index in ("cost", "sid"):
            raise ValueError(f"line {line} has {token!r}: SVMlight's {index}: is not supported")
        elif index != "qid":  # A query's number groups rows for ranking, and is no feature.
            cause = "has no value" if is_missing(value) else "is not index:value, in finite numbers"
            raise ValueError(f"line {line} of the SVMlight file: {token!r} {cause}")
    return target, features
