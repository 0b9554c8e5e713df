"""Data for Figures 1 and 2. The paper's own are unpublished; these are made to show its effects."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints

ROWS = 60  # in each moon


@dataclass(frozen=True)
class Moons:
    X_labeled: Floats
    y_labeled: Ints
    X_unlabeled: Floats
    truth: Ints


def moons(count: int, labeled: Sequence[int]) -> Moons:
    """Interlocking half circles of alternating class, each with its rows from left to right."""
    angle, moon = np.tile(np.linspace(0, np.pi, ROWS), count), np.repeat(np.arange(count), ROWS)
    y = np.where(moon % 2, -1, 1)
    X = np.column_stack([1.25 * moon - np.cos(angle), y * (np.sin(angle) - 0.15)])
    X += np.random.default_rng(0).normal(0, 0.03, X.shape)
    L = list(labeled)
    return Moons(X[L], y[L], np.delete(X, L, axis=0), np.delete(y, L))
