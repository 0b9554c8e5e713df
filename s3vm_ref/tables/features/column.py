"""How one column becomes features: missing cells are filled, categories coded, and all scaled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Floats, Mask
from ...scaling import origin_and_spread
from ..cells.meanings import TRUTHS, fold, is_missing
from ..cells.numerals import OTHER_MARK
from .categories import read_categories
from .numbers import check_percent_signs, read_numbers
from .outliers import Narrowing, missing_codes, narrowed, narrowing_of, range_of_meant_codes
from .reading import numbers_or_cells
from .values import ColumnValues, Decimals

# By default a feature spans at least this many standard deviations: see docs/defaults.md.
DEVIATIONS = 5


@dataclass(frozen=True)
class Column:
    """A column of numbers gives one feature, and one of categories a feature for each."""

    name: str
    categories: tuple[str, ...]
    decimal: str | None  # the mark that its numbers were read with, if they needed one
    fill: tuple[float, ...]  # for a missing cell; like the next two, a value for each feature
    origin: tuple[float, ...]
    spread: tuple[float, ...]
    rare: tuple[str, ...] = ()  # further categories, which share one last feature
    exact: bool = False  # whether each spelling is a category of its own
    unit: str | None = None  # that may follow a number
    meant_codes: tuple[float, float] | None = None  # Outside this range, -999 or 9999 is missing.
    narrowing: Narrowing | None = None  # of the jumps before far numbers
    kept: bool = False  # whether the user asked for its cells as they are

    def __post_init__(self) -> None:
        numbers = np.array([self.fill, self.origin, self.spread], dtype=np.float64)
        if not (
            all(isinstance(text, str) for text in (self.name, *self.categories, *self.rare))
            and len({*self.categories, *self.rare}) == len(self.categories) + len(self.rare)
            and numbers.shape == (3, _feature_count(self.categories, self.rare))
            and np.isfinite(numbers).all()
            and min(self.spread) > 0
            and self.decimal in (None, ".", ",")
            and isinstance(self.unit, str | None)
            and (self.meant_codes is None or _is_rising([self.meant_codes], (1, 2)))
            and (self.narrowing is None or _is_rising(self.narrowing, (2, len(self.narrowing[0]))))
        ):
            raise ValueError(f"column {self.name!r} is not described completely")

    @classmethod
    def learn(cls, name: str, read: ColumnValues, scale: str | None, kept: bool) -> "Column":
        values, meant_codes, narrowing = read.values, None, None
        if not (read.categories or kept):
            meant_codes = range_of_meant_codes(values)
            values = np.where(missing_codes(values, meant_codes), np.nan, values)
            if scale is None:  # A scale that the user chose is applied to the numbers themselves.
                narrowing, is_far = narrowing_of(values)
        if narrowing:
            # The far numbers do not set the mean and the scale, unless the others are all equal.
            near = np.where(is_far, np.nan, values)
            values = near if np.nanmax(near) > np.nanmin(near) else narrowed(values, narrowing)
        count, numbers = _feature_count(read.categories, read.rare), []
        for feature in _unscaled(values, count if read.categories else None):
            missing = np.isnan(feature)
            fill = float(feature[~missing].mean())
            filled = np.where(missing, fill, feature)[:, None]
            numbers.append((fill, *_scaling(filled, scale, bool(read.categories))))
        fills, origins, spreads = zip(*numbers)
        return cls(
            name,
            read.categories,
            read.decimal,
            fills,
            origins,
            spreads,
            read.rare,
            exact=read.exact,
            unit=read.unit,
            meant_codes=meant_codes,
            narrowing=narrowing,
            kept=kept,
        )

    def read(self, column: ArrayLike, decimals: Decimals) -> ColumnValues:
        """This column in another table."""
        cells = numbers_or_cells(self.name, column)
        if self.categories:
            return read_categories(cells, decimals, self.categories, self.rare, self.exact)
        if isinstance(cells, list) and _are_truths(cells):
            cells = [TRUTHS.get(fold(cell), cell) for cell in cells]
        read = read_numbers(self.name, cells, self._with_learned_mark(decimals), self.unit)
        if not self.kept:
            self.check_percentages(read)
        return read

    def check_percentages(self, read: ColumnValues) -> None:
        """Refuse 12% beside a 15 in this column, or where its learned mean, `fill`, is like 15."""
        if read.percent_rows:
            others = np.delete(read.values, read.percent_rows)
            others = np.append(others[~self.are_codes(others)], self.fill)
            check_percent_signs(self.name, read, others)

    def warnings(self, read: ColumnValues) -> Iterator[tuple[int, str]]:
        """The rows of a new table that may be misread, and why. Only an old format has any."""
        return iter(())

    def _with_learned_mark(self, decimals: Decimals) -> Decimals:
        """The learned mark settles 1,250, unless the new file's separator speaks for the other."""
        if not self.decimal or decimals.likely:
            return decimals
        if decimals.usual == OTHER_MARK[self.decimal]:
            return replace(decimals, doubtful=decimals.usual + self.decimal)
        return replace(decimals, likely=self.decimal)

    def are_codes(self, values: Floats) -> Mask:
        """True for a number that stands for a missing cell."""
        return missing_codes(values, self.meant_codes)

    def features(self, values: Floats) -> Iterator[Floats]:
        values = np.where(self.are_codes(values), np.nan, values)
        if self.narrowing:
            values = narrowed(values, self.narrowing)
        unscaled = _unscaled(values, len(self.fill) if self.categories else None)
        for feature, fill, origin, spread in zip(unscaled, self.fill, self.origin, self.spread):
            yield (np.where(np.isnan(feature), fill, feature) - origin) / spread

    @property
    def feature_names(self) -> list[str]:
        names = [f"{self.name}={category}" for category in self.categories] or [self.name]
        return [*names, f"{self.name} (rare)"] if self.rare else names


def _are_truths(cells: list[str]) -> bool:
    return all(fold(cell) in TRUTHS or is_missing(cell) for cell in cells)


def _feature_count(categories: tuple[str, ...], rare: tuple[str, ...]) -> int:
    return len(categories) + 1 if rare else max(1, len(categories))


def _unscaled(values: Floats, categories: int | None) -> Iterator[Floats]:
    """Numbers as they are; or for each category, 1 in its rows and 0 in the others. NaN stays."""
    if categories is None:
        yield values
    else:
        for position in range(categories):
            yield np.where(np.isnan(values), np.nan, values == position)


def _is_rising(rows: ArrayLike, shape: tuple[int, int]) -> bool:
    array = np.array(rows, dtype=np.float64)
    return array.shape == shape and bool(np.isfinite(array).all() and np.all(np.diff(array) >= 0))


def _scaling(feature: Floats, scale: str | None, is_category: bool) -> tuple[float, float]:
    """The origin and the spread, with which a value x becomes (x - origin) / spread."""
    origin, spread = (float(part[0]) for part in origin_and_spread(feature, scale or "minmax"))
    if scale is not None:
        return origin, spread
    # By its range alone, a column with few values would outweigh every bell-shaped one.
    # A category counts as if its 0 and 1 were one deviation apart.
    deviation = 1.0 if is_category else float(origin_and_spread(feature, "standard")[1][0])
    return origin, max(spread, DEVIATIONS * deviation)
