"""Accuracies by setting and method, the paper's own figures, and significance."""

import csv
import io
from importlib import resources
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.stats import ttest_rel

from ..base.arrays import Floats


class Setting(NamedTuple):
    dataset: str
    n_labeled: int
    kernel: str


# For each setting and method, the accuracy on each split.
Results: TypeAlias = dict[Setting, dict[str, list[float]]]


def published() -> dict[tuple[Setting, str], float]:
    """The mean accuracies in Tables 1 and 2 of the paper."""
    text = (resources.files("s3vm_ref.experiments") / "published.csv").read_text(encoding="utf-8")
    means = {}
    for row in csv.DictReader(text.splitlines()):
        setting = Setting(row["dataset"], int(row["n_labeled"]), row["kernel"])
        means[setting, row["method"]] = float(row["mean"])
    return means


def gains(accuracies: dict[str, list[float]], method: str) -> Floats:
    """Points above the SVM, on each split."""
    return np.asarray(np.subtract(accuracies[method], accuracies["svm"]))


def verdict(accuracies: dict[str, list[float]], method: str) -> int:
    """+1 for a win over the SVM, -1 for a loss and 0 for a tie, by a paired t-test at 95%."""
    gain = gains(accuracies, method)
    # With no variance the test is undefined: identical results tie, and a constant gain is certain.
    # Differences past the ninth digit are rounding errors.
    if np.ptp(gain) > 1e-9 and ttest_rel(accuracies[method], accuracies["svm"]).pvalue >= 0.05:
        return 0
    return int(np.sign(gain.mean().round(9)))


def as_csv(results: Results) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*Setting._fields, "split", "method", "accuracy"])
    for setting, accuracies in results.items():
        for split in range(len(accuracies["svm"])):
            # A name with @ is a setting of Figure 3.
            for method in (name for name in accuracies if "@" not in name):
                writer.writerow([*setting, split, method, f"{accuracies[method][split]:.6f}"])
    return text.getvalue()
