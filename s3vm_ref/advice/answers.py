"""The labels that an audit compares, and the true ones that it is given, whatever their type."""

from collections.abc import Mapping
from numbers import Integral, Number
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Array, Ints


def as_label_vectors(labels: ArrayLike, baseline: ArrayLike) -> tuple[Array, Array]:
    """Copies of both, in one dtype."""
    first, second = _complete("labels", labels), _complete("baseline", baseline)
    if len(first) != len(second):
        raise ValueError(f"labels has {len(first)} entries, but baseline has {len(second)}")
    if len(first) == 0:
        raise ValueError("labels is empty, so there is nothing to audit")
    _check_comparable("baseline", second, first)
    dtype = _common_dtype(first, second)
    return first.astype(dtype), second.astype(dtype)


def as_answers(
    labels: Array, rows: Ints, truth: ArrayLike, others: Mapping[int, Any]
) -> tuple[Ints, Array]:
    """The rows whose true label is given, and those labels as objects."""
    answers = _vector("truth", truth)
    if len(answers) != len(rows):
        raise ValueError(
            f"truth must have a label for each of the plan's {len(rows)} rows, in their order, "
            f"but it has {len(answers)}: pass None for a row that was skipped"
        )
    given = dict(zip(rows.tolist(), answers.tolist()))
    for row in others:
        if not (isinstance(row, Integral) and 0 <= row < len(labels)) or row in given:
            raise ValueError(f"others must hold rows that were not drawn, and {row!r} is not one")
    given = {row: label for row, label in {**given, **others}.items() if not _is_missing(label)}
    if "" in given.values() and "" not in labels:  # An empty cell is no class of its own.
        given = {row: label for row, label in given.items() if label != ""}
    answers = np.array(list(given.values()), dtype=object)
    _check_comparable("truth", answers, labels)
    return np.array(list(given), dtype=np.int64), answers


def corrected(labels: Array, rows: Ints, answers: Array) -> Array:
    """A copy with these answers, in a wider dtype if that is needed to hold them."""
    differs = labels[rows].astype(object) != answers
    new = _vector("truth", answers[differs].tolist())
    if len(new) == 0:
        return labels.copy()
    # NaN for a skipped row turns whole numbers into floats, which is no reason to widen.
    fits = new.dtype.kind in "iuf" and np.isin(new, labels).all()
    final = labels.astype(labels.dtype if fits else _common_dtype(labels, new))
    final[rows[differs]] = new
    return final


def _vector(name: str, values: ArrayLike) -> Array:
    """The values as an array of one dimension, without turning any number into text."""
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()  # with None for each masked value
    vector = np.asarray(values, dtype=None if isinstance(values, np.ndarray) else object)
    if vector.ndim != 1:
        raise ValueError(f"{name} must have 1 dimension, but its shape is {vector.shape}")
    # Only values of one type may leave their objects: NumPy would turn ["a", nan] into text.
    if vector.dtype == object and len(set(map(type, vector))) == 1:
        return np.array(vector.tolist())
    return vector


def _complete(name: str, values: ArrayLike) -> Array:
    vector = _vector(name, values)
    missing = list(map(_is_missing, vector)) if vector.dtype == object else vector != vector
    if np.any(missing):  # Only NaN and NaT are unequal to themselves.
        raise ValueError(f"{name} has no label at row {np.argmax(missing)}")
    return vector


def _is_missing(label: object) -> bool:
    """None, NaN, or pandas' NA, which is neither equal nor unequal to itself."""
    same = label == label
    return label is None or not (isinstance(same, bool | np.bool_) and same)


def _common_dtype(first: Array, second: Array) -> np.dtype[Any]:
    """One that holds both. NumPy's own choice would turn numbers beside text into text."""
    kinds = {first.dtype.kind, second.dtype.kind}
    if len(kinds) == 1 or kinds <= set("biuf"):
        return np.result_type(first, second)
    return np.dtype(object)


def _check_comparable(name: str, values: Array, labels: Array) -> None:
    """The text "1" is not the number 1, so every row would count as wrong without a word."""

    def kinds(vector: Array) -> set[str]:
        types = set(map(type, vector)) if vector.dtype == object else {vector.dtype.type}
        return set(map(_kind, types))

    if len(values) and not kinds(values) & kinds(labels):
        raise ValueError(
            f"{name} holds values such as {values[:1].tolist()[0]!r}, but labels holds ones such "
            f"as {labels[:1].tolist()[0]!r}: convert them to one type"
        )


def _kind(label_type: type) -> str:
    if issubclass(label_type, Number | np.bool_):
        return "number"
    return "text" if issubclass(label_type, str) else "other"
