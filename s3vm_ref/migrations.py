"""All that exists only so that files stored by earlier releases open, and keep their answers."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .base.arrays import Floats, Ints, Rows
from .model.prediction import Model, in_row_order
from .model.score_regression import ScoreRegression
from .model.training import learn
from .pipeline.kernel import KERNELS
from .pipeline.result import Guarding, Transduction, confidence_of, score_difference
from .pipeline.settings import MAX_ROWS, Settings
from .tables.cells.meanings import TRUTHS, as_cell, fold, loose_meaning, meaning
from .tables.cells.numerals import PERCENT_SIGNS
from .tables.features.categories import read_categories
from .tables.features.column import Column
from .tables.features.reading import numbers_or_cells
from .tables.features.values import ColumnValues, Decimals, MixedUnits, known_mark

# A pickle names each class by its module. These are the modules that are gone, and where each
# of their classes is now.
NEW_HOMES = {
    "accuracy": {"Accuracy": "advice.interval:Interval", "Estimate": "advice.estimate:Estimate"},
    "columns": {
        "Column": "migrations:OldColumn",
        "Columns": "tables.features.columns:Columns",
        "SparseColumns": "tables.features.sparse_columns:SparseColumns",
    },
    "cross_validation": {"LabeledKFold": "estimators:LabeledKFold"},
    "induction": {
        "Inducer": "model.prediction:Model",
        "Model": "model.prediction:Model",
        "Prediction": "model.prediction:Prediction",
    },
    "sampling": {"Induction": "model.induction:Induction", "_train": "migrations:train_unnamed"},
    "selection.by_evidence": {"Weighing": "blend.guard:Weighing"},
}
for _module in ("tables.column", "tables.columns", "tables.sparse_columns"):
    NEW_HOMES[_module] = NEW_HOMES["columns"]


class OldModule(ModuleType):
    """Stands in for a module that is gone, and finds each of its classes in NEW_HOMES."""

    def __getattr__(self, name: str) -> object:
        new_homes = NEW_HOMES[self.__name__.removeprefix("s3vm_ref.")]
        if name not in new_homes:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return resolve_name(f"s3vm_ref.{new_homes[name]}")


def open_old_pickles() -> None:
    """Let a plain `pickle.load` find the old modules, and fill two records of old fields."""
    for name in NEW_HOMES:  # Python looks in sys.modules before it looks for a file.
        sys.modules[f"s3vm_ref.{name}"] = OldModule(f"s3vm_ref.{name}")
    Transduction.__setstate__ = _fill_transduction  # type: ignore[attr-defined]
    Model.__setstate__ = _fill_model  # type: ignore[attr-defined]


def _fill_transduction(result: Transduction[Any], state: dict[str, Any]) -> None:
    """Unpickle it. An old state has a field for each kind of details, and may lack the scores."""
    choices = state.pop("choices", None)
    propagation, weighing = state.pop("propagation", None), state.pop("weighing", None)
    details = Guarding(choices) if choices else propagation or weighing
    absent = {"classes": np.empty(0), "scores": np.empty((0, 0)), "confidence": np.empty(0)}
    vars(result).update(absent | {"details": details} | state)


def _fill_model(model: Model, state: dict[str, Any]) -> None:
    vars(model).update(vars(_first_model(**state)) if "machines" in state else state)


def _first_model(X: Rows, F: Floats, kernel: str, width: float, machines: list[Any]) -> Model:
    """A Model from the oldest pickle, which has whole solutions of the dual, and no confidence."""
    m, c = F.shape
    weights = np.reshape([machine.y * machine.alpha for machine in machines], (-1, m)).T
    biases = np.array([machine.bias for machine in machines])
    confidence = confidence_of(score_difference(F, F.argmax(axis=1)))
    return Model(
        np.arange(c), X, F, confidence, np.arange(m), KERNELS[kernel](width), weights, biases
    )


def train_unnamed(
    X: Rows, names: tuple[str, ...], y: Ints, settings: Settings, result: Transduction[Any]
) -> Model:
    """What an old `Induction` calls for its model. It does not name its method."""
    extended_like = "propagation" if hasattr(result.details, "reached") else "tsvm"
    return replace(learn(extended_like, X, y, settings, result, names), method=None)


def upgrade_estimator(method: str | None, state: dict[str, Any]) -> dict[str, Any]:
    """From format 1, in which an estimator's state was its attributes as they were.

    `method` is None for a `TableEncoder`.
    """
    if method is None:
        return {"keep": (), "exact_text": False} | state
    if method == "blend":
        state.setdefault("_regression", NoRegression())
        if state["max_rows"] == MAX_ROWS:  # That default stood for no limit.
            state["max_rows"] = None
    # The model of a precomputed kernel once had the labeled rows first.
    labeled_first = state.pop("_labeled_first", None)
    if labeled_first is not None and state["_inducer"].kernel.rows_are_values:
        state["_inducer"] = in_row_order(state["_inducer"], np.argsort(labeled_first))
    return state


@dataclass(frozen=True)
class NoRegression:
    """Stands in for the `ScoreRegression` of a `Blend` that was stored without one."""

    def scores(self, model: Model, X: Rows) -> Floats:
        return model.predict(X).scores

    def probabilities(self, model: Model, X: Rows, sharpness: float) -> Floats:
        return ScoreRegression.of(model).probabilities(model, X, sharpness)


@dataclass(frozen=True)
class OldColumn(Column):
    """A column of a model of format 1 or 2, which must read its cells as it did when it learned."""

    floor: float | None = None  # A number below this counts as this.
    ceiling: float | None = None  # And so does one above this.
    version: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        limits = [limit for limit in (self.floor, self.ceiling) if limit is not None]
        if not (np.isfinite(limits).all() and limits == sorted(limits) and self.version in (1, 2)):
            raise ValueError(f"column {self.name!r} is not described completely")

    def read(self, column: ArrayLike, decimals: Decimals) -> ColumnValues:
        if self.categories:
            cells = self._spelled_as_stored(column, decimals)
            return read_categories(cells, decimals, self.categories, self.rare, exact=True)
        if self.version == 2:
            return super().read(column, decimals)
        decimals = replace(decimals, usual=None)  # The learned mark always counted.
        array = np.empty(0, object) if isinstance(column, list) else np.asarray(column)
        if array.dtype.kind == "f":  # Single precision was widened as it is.
            column = array.astype(np.float64)
        if array.dtype.kind in "mM":  # Dates and durations were their count of nanoseconds.
            counts = array.astype(f"{array.dtype.kind}8[ns]").astype(np.int64)
            return ColumnValues(np.where(np.isnat(array), np.nan, counts))
        read = super().read(column, decimals)
        if not read.percent_rows:
            return read
        # A percent sign was only a unit, as a dollar sign is: 12% was 12.
        to_dollars = {ord(sign): "$" for sign in PERCENT_SIGNS}
        cells = [
            c.translate(to_dollars) if isinstance(c, str) else c for c in np.array(column, object)
        ]
        return replace(read, values=super().read(cells, decimals).values)

    def check_percentages(self, read: ColumnValues) -> None:
        """They were never refused. `warnings` warns of them."""

    def features(self, values: Floats) -> Iterator[Floats]:
        return super().features(self._within_limits(values))

    def warnings(self, read: ColumnValues) -> Iterator[tuple[int, str]]:
        held = self._within_limits(read.values)
        moved = np.flatnonzero(abs(held - read.values) > 0)  # Unlike !=, this leaves out NaN.
        if len(moved):
            row = int(moved[0])
            yield row, f"{read.values[row]:g} lies far from the others, and counts as {held[row]:g}"
        if self.version == 2:
            try:
                super().check_percentages(read)
            except MixedUnits as error:
                yield error.row, error.problem
        elif read.percent_rows:
            typical = abs(np.median(read.values[read.percent_rows]))
            if typical > max(1, 10 * abs(self.fill[0])):  # nearer to 12 than to 0.12
                warning = "a model of format 1 reads 12% as 12, but this one may have learned 0.12"
                yield read.percent_rows[0], warning

    def _spelled_as_stored(self, column: ArrayLike, decimals: Decimals) -> list[str]:
        """The cells, each respelled as the stored category that it matches most strictly, if any.

        Old categories can differ where today's do not: in a final full stop, or as 1 and 1.0.
        """
        cells = [as_cell(value, mark=None) for value in numbers_or_cells(self.name, column)]
        mark, stored = known_mark(cells, decimals) or ".", (*self.categories, *self.rare)
        known = {meaning(text, "."): text for text in stored} | {text: text for text in stored}
        if known.keys() <= TRUTHS.keys():
            known |= {TRUTHS[word]: word for word in known}
        spelled = {}
        for cell in set(cells):
            strictest_first = fold(cell), meaning(cell, mark), loose_meaning(cell, mark)
            spelled[cell] = next((known[text] for text in strictest_first if text in known), cell)
        return [spelled[cell] for cell in cells]

    def _within_limits(self, values: Floats) -> Floats:
        floor = -np.inf if self.floor is None else self.floor
        return values.clip(floor, np.inf if self.ceiling is None else self.ceiling)
