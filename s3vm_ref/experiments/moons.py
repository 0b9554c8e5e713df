"""Figures 1 and 2. The paper's data are unpublished; these are designed to show the same effects.

They illustrate how the rules behave, and are no evidence that one is better.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..base.arrays import Floats, Ints
from ..pipeline import Settings, Transduction, transduce_each
from ..plots import plot_methods

ROWS = 60  # in each moon
SHOWN = ("svm", "tsvm", "s3vm-c", "s3vm-p", "s3vm-us")


@dataclass(frozen=True)
class Moons:
    """Interlocking half circles of alternating class, each with its rows from left to right."""

    count: int
    labeled: tuple[int, ...]
    settings: Settings

    def rows(self) -> tuple[Floats, Ints, Floats, Ints]:
        """The labeled rows and their labels, then the others and their hidden labels."""
        moon, place_in_moon = np.divmod(np.arange(self.count * ROWS), ROWS)
        y, angle = np.where(moon % 2, -1, 1), place_in_moon * np.pi / (ROWS - 1)
        X = np.column_stack([1.25 * moon - np.cos(angle), y * (np.sin(angle) - 0.15)])
        X += np.random.default_rng(0).normal(0, 0.03, X.shape)
        L = list(self.labeled)
        return X[L], y[L], np.delete(X, L, axis=0), np.delete(y, L)

    def run(self) -> dict[str, Transduction[Any]]:
        X_labeled, y, X_unlabeled, _ = self.rows()
        return transduce_each(X_labeled, y, X_unlabeled, SHOWN, self.settings)


# TSVM mends some of the SVM's labels and breaks others; S3VM-us keeps most of the good.
THREE_MOONS = Moons(3, (45, 60, 75, 110, 120), Settings(width=1.0, k=12, eta=0.5))
# TSVM does harm, and S3VM-c and S3VM-p inherit some of it.
TWO_MOONS = Moons(2, (30, 45, 85), Settings(width=1.5, graph_width=0.7, k=8, eta=0.7))


def draw_moons(moons: Moons) -> Figure:
    X_labeled, y, X_unlabeled, truth = moons.rows()
    results = moons.run()
    svm = results["svm"].labels
    # With the truth as the SVM's labels too, this panel has no rings.
    panels = {"the hidden labels": replace(results["svm"], labels=truth, svm_labels=truth)}
    for method, result in results.items():
        changed, right = result.labels != svm, result.labels == truth
        counts = f", fixed {np.sum(changed & right)}, broke {np.sum(changed & ~right)}"
        panels[f"{method}: {right.mean():.0%}{counts if method != 'svm' else ''}"] = result
    figure = Figure(figsize=(11, 5.6), layout="constrained")
    plot_methods(X_labeled, y, X_unlabeled, panels, ax=figure.subplots())
    key = "Large marks are the given labels. A ring marks a label that is not the SVM's."
    figure.supxlabel(f"{key} The data are made up.", fontsize="medium")
    return figure
