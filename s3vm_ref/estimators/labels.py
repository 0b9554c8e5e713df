"""Labels as scikit-learn holds them: in one vector y, among markers for "no label"."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import column_or_1d

from ..base.arrays import Array, Mask
from ..tables.labels.markers import doubtful_classes, is_placeholder

USUAL_MARKER = -1  # scikit-learn's


def known_labels(y: ArrayLike, marker: object) -> tuple[Mask, Array]:
    """Which rows have a label, and those labels. NaN, None or the marker stands for none."""
    cells = _cells(y)
    is_text_array = isinstance(y, np.ndarray) and y.dtype.kind == "U"
    if marker is None and is_text_array and not any(map(_is_missing, cells)):
        marker = "None"  # Such an array cannot hold None itself, and no NaN stands in for it.
    given = np.array([not (_is_missing(cell) or _is_marker(cell, marker)) for cell in cells], bool)
    labels = np.asarray(y).ravel()[given]
    # Beside NaN, NumPy holds numbers as objects, and whole ones as floats. Undo that.
    were_whole = labels.dtype.kind == "f" and all(isinstance(c, Integral) for c in cells[given])
    if labels.dtype == object or were_whole:
        labels = np.array(cells[given].tolist())
    return given, labels


def marker_in(y: ArrayLike, unlabeled: object) -> object:
    """`unlabeled`, or None where -1 is a class: y has NaN for its marker, and +1 beside -1."""
    if not _is_marker(USUAL_MARKER, unlabeled):
        return unlabeled
    cells = _cells(y)
    if any(_is_missing(cell) for cell in cells) and any(_is_marker(cell, 1) for cell in cells):
        return None
    return unlabeled


def label_warnings(y: ArrayLike, unlabeled: object, classes: Array) -> Iterator[str]:
    """Where a marker may have been read as a class, or a class as the marker."""
    cells, labels = _cells(y), classes.tolist()
    marked = sum(_is_marker(cell, unlabeled) for cell in cells)
    missing = sum(_is_missing(cell) for cell in cells)
    numbers: list[float] = [label for label in labels if isinstance(label, int | float)]

    has_negative_class = min(numbers, default=0) < 0
    may_be_third_class = labels == [0, 1] and 2 * marked < len(cells)  # A marker is on most rows.
    if marked and _is_marker(USUAL_MARKER, unlabeled):
        if marker_in(y, unlabeled) is None:
            if len(labels) > 2:  # Otherwise there would be just one class without it.
                yield (
                    "-1 was taken as a class, since y marks its unlabeled rows with NaN or None. "
                    "Say so with unlabeled=None, or else put NaN in its place"
                )
        # Where -1 is the marker, it is usually the only one, and the only negative number.
        elif missing or has_negative_class or may_be_third_class:
            yield (
                f"-1 was taken to mean no label, in {marked} of {len(cells)} rows. If it is a "
                "class, pass unlabeled=None; either way, NaN marks a row without this warning"
            )

    for label in _like_markers(classes):
        # Where some rows are marked as unlabeled, an odd number is more likely meant as a class.
        if isinstance(label, str) or not (marked or missing or unlabeled is None):
            yield f"{label!r} was taken as a class; if it means no label, pass unlabeled={label!r}"


def check_no_marker(labels: Array) -> None:
    """For a y in which no row is unlabeled: refuse a class that is as likely to be the marker."""
    for label in _like_markers(np.unique(labels)):
        if is_placeholder(str(label)) or 2 * np.sum(labels == label) >= len(labels):
            raise ValueError(
                f"no row of y is unlabeled, and {label!r} may be a class or may mean no label: "
                f"pass unlabeled={label!r}, or unlabeled=None if it is a class"
            )


def _like_markers(classes: Array) -> list[Any]:
    """The classes, other than -1, that look as if they might mean "no label"."""
    # An unsigned type cannot hold -1, and turns it into its own largest value.
    wrapped = np.iinfo(classes.dtype).max if classes.dtype.kind == "u" else None
    labels = classes.tolist()
    doubtful = doubtful_classes(list(map(str, labels)))
    is_odd = [str(label) in doubtful or (label == wrapped and len(labels) > 2) for label in labels]
    return [label for label, odd in zip(labels, is_odd) if odd and label != USUAL_MARKER]


def _cells(y: Any) -> Array:
    """Each entry as its own Python value, which NumPy would otherwise convert to one type."""
    if hasattr(y, "tolist"):
        y = y.tolist()
    elif hasattr(y, "astype"):  # a DataFrame of one column
        y = y.astype(object)
    return np.asarray(column_or_1d(np.asarray(y, dtype=object), warn=True))


def _text(cell: Any) -> str:
    return cell.decode() if isinstance(cell, bytes) else str(cell)


def _is_missing(cell: Any) -> bool:
    """None, NaN, or pandas' NA or NaT, also as an array of text spells them."""
    return cell is None or _text(cell) in ("nan", "<NA>", "NaT")


def _is_marker(cell: Any, marker: Any) -> bool:
    """Whether the cell equals the marker. An array of text spells -1 as "-1" or "-1.0"."""
    if _is_missing(cell) or _is_missing(marker):
        return False
    if _text(cell) == _text(marker):
        return True
    try:
        return float(cell) == float(marker)
    except (TypeError, ValueError):  # One of them is no number.
        return bool(cell == marker)
