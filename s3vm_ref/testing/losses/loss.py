"""An input on which a rule loses, as a table, a picture and a test."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...base.arrays import Floats, Ints, Mask
from ...base.own_code import name_of
from ...kernels import distances
from ...pipeline.own_rules import RuleFunction
from ...structure import path_lengths, single_linkage
from .paper_rules import PaperRule

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIGNS = {1: "+1", -1: "-1", 0: "none"}
TEST = """import numpy as np
{imports}

def test_the_rule_is_no_worse_than_the_svm():
    X = np.array({X}, dtype=float)
    y = np.array({y})
    y_svm = np.array({y_svm})
    y_s3vm = np.array({y_s3vm})
    truth = np.array({truth})
    right_by_svm = np.sum(y_svm == truth)
    answer = {rule}(y_svm, y_s3vm, y, X)
    assert np.sum(getattr(answer, "labels", answer) == truth) >= right_by_svm
"""


@dataclass(frozen=True)
class Loss:
    """A rule's four arguments, the true classes of the unlabeled rows, and the rule's labels."""

    rule: RuleFunction
    y_svm: Ints
    y_s3vm: Ints
    y: Ints
    X: Floats
    truth: Ints  # 0 for a row to which the assumption gives no class
    labels: Ints

    @property
    def _fixed(self) -> Mask:
        return np.asarray((self.y_svm != self.truth) & (self.labels == self.truth))

    @property
    def _broken(self) -> Mask:
        return np.asarray((self.y_svm == self.truth) & (self.labels != self.truth))

    def __str__(self) -> str:
        l, paths = len(self.y), path_lengths(single_linkage(distances(self.X)), self.y)
        t = paths.n - paths.p
        outcomes = np.select([self._fixed, self._broken], ["fixed", "broken"], "")
        lines = [
            f"{name_of(self.rule)} has {np.sum(self.labels == self.truth)} of "
            f"{np.count_nonzero(self.truth)} unlabeled rows right, "
            f"and the SVM {np.sum(self.y_svm == self.truth)}.",
            _line("row", "x", "given", "t", "truth", "SVM", "S3VM", "rule"),
        ]
        for row, x in enumerate(self.X):
            place = ", ".join(f"{value:g}" for value in x)
            if row < l:
                lines.append(_line(row, place, SIGNS[self.y[row]]))
            else:
                i = row - l
                columns = self.truth, self.y_svm, self.y_s3vm, self.labels
                signs = [SIGNS[column[i]] for column in columns]
                lines.append(_line(row, place, "", t[row], *signs, outcomes[i]))
        return "\n".join(lines)

    def as_test(self) -> str:
        """The text of a pytest file, which fails until the rule no longer loses here."""
        module = getattr(self.rule, "__module__", None)
        rule = getattr(self.rule, "__qualname__", "")
        if isinstance(self.rule, PaperRule):
            imports, rule = "from s3vm_ref.testing import PaperRule", repr(self.rule)
        elif rule.isidentifier() and module != "__main__":
            imports = f"from {module} import {rule}"
        else:  # It has no name that another file could import.
            imports, rule = f"# Define `rule` here, as you gave it: {name_of(self.rule)}.", "rule"
        arrays = {name: getattr(self, name).tolist() for name in ("y", "y_svm", "y_s3vm", "truth")}
        X = self.X.astype(int).tolist()  # The search uses whole coordinates.
        return TEST.format(imports=f"\n{imports}\n", rule=rule, X=X, **arrays)

    def figure(self) -> "Figure":
        """The rows under each labeling, and their dendrogram. Needs the [paper] extra."""
        from matplotlib.figure import Figure

        from ...plots import in_plane, plot_dendrogram, plot_labels

        l, figure = len(self.y), Figure(figsize=(10, 6), layout="constrained")
        panels = figure.subplot_mosaic([["SVM", "tree"], ["S3VM", "tree"], ["rule", "tree"]])
        shown = {"SVM": self.y_svm, "S3VM": self.y_s3vm, "rule": self.labels}
        for title, labels in shown.items():
            ax = plot_labels(self.X[:l], self.y, self.X[l:], labels, ax=panels[title])
            for row, x in enumerate(in_plane(self.X)):
                is_wrong = row >= l and labels[row - l] * self.truth[row - l] < 0
                text = f"{row}✗" if is_wrong else str(row)
                ax.annotate(text, x, xytext=(0, 8), textcoords="offset points", ha="center")
            ax.set(title=f"{title} (✗ marks a wrong label)", xticks=[], yticks=[])
            ax.margins(0.2)
        broken = l + int(self._broken.argmax())
        ax = plot_dendrogram(single_linkage(distances(self.X)), self.y, broken, ax=panels["tree"])
        ax.set_title(f"the paths of row {broken}, which the rule breaks")
        return figure


def _line(*cells: object) -> str:
    return "".join(f"{cell:>8}" for cell in cells).rstrip()
