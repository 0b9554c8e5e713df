"""The playground's data, which are made up, and the choice of their labeled rows."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Ints
from ...textbook.kernels import distances, gaussian_kernel, mean_distance

HALF = 30  # Each of the data sets has two groups of so many rows, numbered along each group.
M = 2 * HALF


def _data_sets() -> dict[str, tuple[Floats, Ints]]:
    """The rows and their true labels. The numbers only set the shapes."""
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
        "two strips": (strips, group),
        "two moons": (moons, group),
        "strips with a bridge": (bridged, group),
        "misleading strips": (strips, np.where(strips[:, 1] > 2 * strips[:, 0], 1, -1)),
        "overlapping clouds": (cloud * [0.7, 0.5] + np.c_[0.6 * group, 0 * group], group),
    }


DATA = _data_sets()


def draw_labeled(data: str, positives: int, negatives: int, draw: int) -> list[int]:
    """Random rows of each class. With the same `draw`, asking for more keeps the earlier ones."""
    truth, shuffled = DATA[data][1], np.random.default_rng(draw).permutation(M)
    rows = [*shuffled[truth[shuffled] > 0][:positives], *shuffled[truth[shuffled] < 0][:negatives]]
    return sorted(map(int, rows))


def read_labeled(data: str, text: str) -> tuple[int, ...]:
    """The row numbers that a student typed."""
    words = re.findall(r"[^\s,;]+", text)
    for word in words:
        if not word.isdecimal() or int(word) >= M:
            raise ValueError(f"{word} is not a row. The rows are 0 to {M - 1}.")
    rows = sorted(set(map(int, words)))
    if len(set(DATA[data][1][rows])) < 2:
        raise ValueError("Label at least one row of each class.")
    if len(rows) == M:
        raise ValueError("Leave at least one row unlabeled.")
    return tuple(rows)


@dataclass(frozen=True)
class Scene:
    """A data set, the rows that are labeled, and the settings."""

    data: str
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
        return np.append(self.labeled, np.setdiff1d(np.arange(M), self.labeled))

    @property
    def X(self) -> Floats:
        return DATA[self.data][0][self.numbers]

    @property
    def y(self) -> Ints:
        return DATA[self.data][1][self.numbers[: self.l]]

    @property
    def hidden(self) -> Ints:
        return DATA[self.data][1][self.numbers[self.l :]]

    @cached_property
    def D(self) -> Floats:
        return distances(self.X, self.X)

    @property
    def width(self) -> float:
        return self.relative_width * mean_distance(self.D)

    @property
    def K(self) -> Floats:
        return gaussian_kernel(self.D, self.width)
