"""Accuracies by setting and method, and the paper's own figures."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import resources
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..base.arrays import Floats


class Setting(NamedTuple):
    dataset: str
    n_labeled: int
    kernel: str


Accuracies: TypeAlias = dict[str, list[float]]  # for each method, its accuracy on each split
Results: TypeAlias = dict[Setting, Accuracies]


@dataclass(frozen=True)
class Compared:
    """The methods that the tables and figures show, and the one that they are tested against."""

    methods: Sequence[str]
    baseline: str = "svm"
    names: Mapping[str, str] = field(default_factory=dict)  # for those that are shown by another

    @property
    def rivals(self) -> list[str]:
        return [method for method in self.methods if method != self.baseline]

    @property
    def baseline_in_words(self) -> str:
        name = self.name(self.baseline)
        return "the SVM" if name == "svm" else name

    def name(self, method: str) -> str:
        return self.names.get(method, method)


def published() -> dict[tuple[Setting, str], float]:
    """The mean accuracies in Tables 1 and 2 of the paper."""
    text = (resources.files("s3vm_ref.experiments") / "published.csv").read_text(encoding="utf-8")
    means = {}
    for row in csv.DictReader(text.splitlines()):
        setting = Setting(row["dataset"], int(row["n_labeled"]), row["kernel"])
        means[setting, row["method"]] = float(row["mean"])
    return means


def gains(accuracies: Accuracies, method: str, baseline: str = "svm") -> Floats:
    """Points above the baseline, on each split."""
    return np.asarray(np.subtract(accuracies[method], accuracies[baseline]))


def mean_accuracy(results: Results, method: str) -> float:
    """Each setting counts the same, whatever its number of splits."""
    return float(np.mean([np.mean(accuracies[method]) for accuracies in results.values()]))


def only(results: Results, **wanted: object) -> Results:
    """The settings that have these values, as in only(results, kernel="linear")."""
    return {
        setting: accuracies
        for setting, accuracies in results.items()
        if all(getattr(setting, part) == value for part, value in wanted.items())
    }


def values_of(results: Results, part: str) -> list[Any]:
    """The different values of "dataset", "n_labeled" or "kernel", in the order of the run."""
    return list(dict.fromkeys(getattr(setting, part) for setting in results))


def accuracies_csv(results: Results, methods: Sequence[str]) -> str:
    rows = [
        [*setting, split, method, f"{accuracies[method][split]:.6f}"]
        for setting, accuracies in results.items()
        for split in range(len(accuracies["svm"]))
        for method in methods
    ]
    return as_csv([[*Setting._fields, "split", "method", "accuracy"], *rows])


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
