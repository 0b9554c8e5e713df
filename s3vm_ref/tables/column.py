"""How one column becomes features: its gaps are filled, its categories coded, and it is scaled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Array, Floats
from ..base.scaling import ordinary_range, origin_and_spread
from .cells import TRUTHS, fold, is_missing
from .numerals import OTHER_MARK, PERCENT_SIGNS
from .values import ColumnValues, Decimals, numbers_or_cells, read_categories, read_numbers

# By default a feature spans at least this many standard deviations: see docs/defaults.md.
DEVIATIONS = 5


@dataclass(frozen=True)
class Column:
    """A column of numbers gives one feature, and one of categories a feature for each.

    The defaults are for a model of format 1, which has none of those fields.
    """

    name: str
    categories: tuple[str, ...]
    decimal: str | None  # the mark that its numbers were read with, if they needed one
    fill: tuple[float, ...]  # for a missing cell; like the next two, a value for each feature
    origin: tuple[float, ...]
    spread: tuple[float, ...]
    rare: tuple[str, ...] = ()  # further categories, which share one last feature
    floor: float | None = None  # A number below this counts as this.
    ceiling: float | None = None  # And so does one above this.
    version: int = 1  # of the rules by which its cells are read

    def __post_init__(self) -> None:
        numbers = np.array([self.fill, self.origin, self.spread], dtype=np.float64)
        limits = [limit for limit in (self.floor, self.ceiling) if limit is not None]
        if not (
            all(isinstance(text, str) for text in (self.name, *self.categories, *self.rare))
            and len({*self.categories, *self.rare}) == len(self.categories) + len(self.rare)
            and numbers.shape == (3, _feature_count(self.categories, self.rare))
            and np.isfinite([*numbers.flat, *limits]).all()
            and min(self.spread) > 0
            and limits == sorted(limits)
            and self.decimal in (None, ".", ",")
            and self.version in (1, 2)
        ):
            raise ValueError(f"column {self.name!r} is not described completely")

    @classmethod
    def learn(cls, name: str, read: ColumnValues, scale: str | None) -> "Column":
        values, floor, ceiling = read.values, None, None
        if scale is None and not read.categories:
            values, floor, ceiling = _without_strays(values)
        count, numbers = _feature_count(read.categories, read.rare), []
        for feature in _unscaled(values, count if read.categories else None):
            gaps = np.isnan(feature)
            fill = float(feature[~gaps].mean())
            filled = np.where(gaps, fill, feature)[:, None]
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
            floor,
            ceiling,
            2,
        )

    def read(self, column: ArrayLike, decimals: Decimals) -> ColumnValues:
        """This column in another table."""
        cells = numbers_or_cells(self.name, column)
        if self.categories:
            return read_categories(cells, decimals, self.categories, self.rare)
        if isinstance(cells, list) and _are_truths(cells):
            cells = [TRUTHS.get(fold(cell), cell) for cell in cells]
        if self.decimal and not decimals.likely:
            # The learned mark settles 1,250, unless this file's separator speaks for the other.
            if decimals.usual == OTHER_MARK[self.decimal] and self.version > 1:
                decimals = replace(decimals, doubtful=decimals.usual + self.decimal)
            else:
                decimals = replace(decimals, likely=self.decimal)
        if self.version == 1:
            return _read_as_version_1(self.name, column, cells, decimals)
        return read_numbers(self.name, cells, decimals)

    def features(self, values: Floats) -> Iterator[Floats]:
        unscaled = _unscaled(
            self.within_limits(values), len(self.fill) if self.categories else None
        )
        for feature, fill, origin, spread in zip(unscaled, self.fill, self.origin, self.spread):
            yield (np.where(np.isnan(feature), fill, feature) - origin) / spread

    @property
    def feature_names(self) -> list[str]:
        names = [f"{self.name}={category}" for category in self.categories] or [self.name]
        return [*names, f"{self.name} (rare)"] if self.rare else names

    def within_limits(self, values: Floats) -> Floats:
        if self.floor is None and self.ceiling is None:
            return values
        return np.clip(values, self.floor, self.ceiling)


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


def _without_strays(values: Floats) -> tuple[Floats, float | None, float | None]:
    """The numbers with NaN for each stray, and the floor and ceiling that will hold the strays.

    These lie one range beyond the other numbers. A stray that is no mistake, as in a rare class,
    then still stands apart, but no longer decides the mean distance between rows.
    """
    low, high = ordinary_range(values)
    below, above = values < low, values > high
    floor = low - (high - low) if below.any() else None
    ceiling = high + (high - low) if above.any() else None
    return np.where(below | above, np.nan, values), floor, ceiling


def _scaling(feature: Floats, scale: str | None, is_category: bool) -> tuple[float, float]:
    origin, spread = (float(part[0]) for part in origin_and_spread(feature, scale or "minmax"))
    if scale is not None:
        return origin, spread
    # By its range alone, a column with few values would outweigh every bell-shaped one.
    # A category counts as if its 0 and 1 were one deviation apart.
    deviation = 1.0 if is_category else float(origin_and_spread(feature, "standard")[1][0])
    return origin, max(spread, DEVIATIONS * deviation)


def _read_as_version_1(
    name: str, column: ArrayLike, cells: Array | list[str], decimals: Decimals
) -> ColumnValues:
    """Numbers for a model of format 1, which must get them as it did when it learned."""
    if not isinstance(cells, list):  # Single precision was widened as it is.
        return read_numbers(name, cells.astype(np.float64), decimals)
    if not isinstance(column, list) and (times := np.asarray(column)).dtype.kind in "mM":
        # Dates and durations were their count of nanoseconds.
        counts = times.astype(f"{times.dtype.kind}8[ns]").astype(np.int64)
        return ColumnValues(np.where(np.isnat(times), np.nan, counts))
    read = read_numbers(name, cells, decimals)
    if not read.percent_rows:
        return read
    # A percent sign was only a unit, as a dollar sign is: 12% was 12.
    to_dollars = {ord(sign): "$" for sign in PERCENT_SIGNS}
    whole = read_numbers(name, [cell.translate(to_dollars) for cell in cells], decimals)
    return replace(read, values=whole.values)
