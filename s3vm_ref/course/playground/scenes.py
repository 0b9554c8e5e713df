"""The playground's data, made up or the user's own, and the choice of their labeled rows."""

import re
import warnings
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Floats, Ints, Rows, dense, stack
from ...base.validation import DoubtWarning
from ...kernels import default_width, distances
from ...pipeline import Settings
from ...pipeline.transduction import as_data
from ...plots import in_plane
from ...tracing.recording import Trace, trace

MOST_ROWS = 300  # With more, a picture takes seconds, and its rows cannot be told apart.
UNKNOWN = 0  # in place of a true label
HALF = 30  # Each of the data sets has two groups of so many rows, numbered along each group.
M = 2 * HALF


@dataclass(frozen=True, eq=False)
class Data:
    X: Floats
    truth: Ints  # -1, +1 or UNKNOWN. Only a row with a known label can be a labeled row.


def own_data(
    X_labeled: Rows, y_labeled: ArrayLike, X_unlabeled: Rows, truth: ArrayLike | None
) -> Data:
    """The user's rows, the labeled ones first. The second of the sorted classes is +1."""
    X_labeled, classes, y, X_unlabeled = as_data(X_labeled, y_labeled, X_unlabeled, Settings())
    u = X_unlabeled.shape[0]
    if len(classes) != 2:
        raise ValueError(f"y_labeled must hold two classes, but has {len(classes)}")
    if u == 0 or len(y) + u > MOST_ROWS:
        raise ValueError(f"the playground takes up to {MOST_ROWS} rows, with an unlabeled one")
    hidden = np.full(u, UNKNOWN)
    if truth is not None:
        truth = np.asarray(truth, dtype=object)
        if truth.shape != (u,) or not set(truth) <= set(classes):
            raise ValueError(f"truth must hold one of {classes.tolist()} for each unlabeled row")
        hidden = np.where(truth == classes[1], 1, -1)
    return Data(dense(stack(X_labeled, X_unlabeled)), np.append(2 * y - 1, hidden))


def _made_up() -> dict[str, Data]:
    """The numbers only set the shapes."""
    generator = np.random.default_rng(0)
    group = np.repeat([1, -1], HALF)
    along = np.tile(np.linspace(-1, 1, HALF), 2)
    angle = along * np.pi / 2
    jitter = generator.normal(0, 0.03, (M, 2))  # so that no two hops are equally long
    cloud = generator.normal(0, 1, (M, 2))
    cloud = cloud[np.lexsort((cloud[:, 0], -group))]  # each group from left to right

    moons = np.c_[np.sin(angle) - group / 2, group * (np.cos(angle) - 0.25)] + jitter
    strips = np.c_[np.tan(1.1 * along), 0.8 * group] + jitter
    bridged = strips.copy()
    ends = [0, 1, 2, HALF, HALF + 1, HALF + 2]  # The three leftmost rows of each strip join them.
    bridged[ends] = [(-1.15, height) for height in (0.1, 0.33, 0.56, -0.12, -0.35, -0.57)]
    return {
        "two strips": Data(strips, group),
        "two moons": Data(moons, group),
        "strips with a bridge": Data(bridged, group),
        "misleading strips": Data(strips, np.where(strips[:, 1] > 2 * strips[:, 0], 1, -1)),
        "overlapping clouds": Data(cloud * [0.7, 0.5] + np.c_[0.6 * group, 0 * group], group),
    }


DATA = _made_up()


def draw_labeled(data: Data, positives: int, negatives: int, draw: int) -> list[int]:
    """Random rows of each class. With the same `draw`, asking for more keeps the earlier ones."""
    shuffled = np.random.default_rng(draw).permutation(len(data.X))
    truth = data.truth[shuffled]
    return sorted(map(int, [*shuffled[truth > 0][:positives], *shuffled[truth < 0][:negatives]]))


def read_labeled(data: Data, text: str) -> tuple[int, ...]:
    """The row numbers that a student typed."""
    words, m = re.findall(r"[^\s,;]+", text), len(data.X)
    for word in words:
        if not word.isdecimal() or int(word) >= m:
            raise ValueError(f"{word} is not a row. The rows are 0 to {m - 1}.")
        if data.truth[int(word)] == UNKNOWN:
            raise ValueError(f"Row {word} cannot be labeled, as its class is not known.")
    rows = sorted(set(map(int, words)))
    if len(set(data.truth[rows])) < 2:
        raise ValueError("Label at least one row of each class.")
    if len(rows) == m:
        raise ValueError("Leave at least one row unlabeled.")
    return tuple(rows)


@dataclass(frozen=True)
class Scene:
    """A data set, the rows that are labeled, and the settings."""

    data: Data
    labeled: tuple[int, ...]
    C: float = 10.0
    relative_width: float = 1.0  # in units of delta, the mean distance
    epsilon: float = 0.1
    eta: float = 0.1
    k: int = 6
    seed: int = 0  # of k-means' first centres

    @property
    def l(self) -> int:  # noqa: E743
        return len(self.labeled)

    @cached_property
    def numbers(self) -> Ints:
        """Each row's number in the data set. As everywhere, the labeled rows come first."""
        return np.append(self.labeled, np.setdiff1d(np.arange(len(self.data.X)), self.labeled))

    @property
    def X(self) -> Floats:
        return self.data.X[self.numbers]

    @cached_property
    def points(self) -> Floats:
        """Where the rows are drawn."""
        return in_plane(self.data.X)[self.numbers]

    @property
    def y(self) -> Ints:
        return self.data.truth[self.numbers[: self.l]]

    @property
    def hidden(self) -> Ints:
        return self.data.truth[self.numbers[self.l :]]

    @cached_property
    def options(self) -> dict[str, Any]:
        """The settings, as `transduce` takes them."""
        width = self.relative_width * default_width(distances(self.X))
        others = {name: getattr(self, name) for name in ("C", "epsilon", "eta", "k", "seed")}
        return {"width": width, **others}


@lru_cache(maxsize=3)  # A student steps through one run many times.
def traced(scene: Scene, method: str) -> Trace:
    L, U = np.split(scene.X, [scene.l])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DoubtWarning)  # Poor results are here to be seen.
        return trace(L, scene.y, U, method, **scene.options)
