"""What a method is given: the geometry, the labels, and the machines that methods share."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ..base.arrays import Array, Floats, Ints, Mask, blocks
from ..base.progress import Progress
from ..structure.propagation import Propagation, harmonic, smoothed_shares, with_class_mass
from ..svm.dual import Solution
from ..svm.tsvm import Effort, anneal
from .geometry import Geometry
from .multiclass import against_rest, class_scores, positive_classes
from .result import Details, Transduction, confidence_of, lead
from .settings import SOLVERS, Settings

MOST_LABELS_FOR_CVXOPT = 150  # The two solvers are level up to here; see docs/timings.md.
# SMO crawls or gives up once C times the kernel is this large, so there cvxopt serves while it can.
BADLY_SCALED, MOST_BADLY_SCALED_LABELS = 1e4, 1000


@dataclass(frozen=True)
class Problem:
    geometry: Geometry
    classes: Array  # the caller's own labels, sorted
    y: Ints  # each labeled row's position in `classes`
    shares: list[Fraction]  # that each class is expected to have among the unlabeled rows
    settings: Settings

    @cached_property
    def sides(self) -> list["Side"]:
        """The two-class problems: one for two classes, or else each class against the rest."""
        positives = positive_classes(len(self.classes))
        signs = [against_rest(self.y, c) for c in positives]
        return [
            Side(self.geometry, c, y, self.costs, self.shares[c], f, self.settings)
            for c, y, f in zip(positives, signs, self._baselines(signs))
        ]

    @cached_property
    def costs(self) -> Floats:
        """The cost of a slack at each labeled row."""
        l, C = len(self.y), float(self.settings.C)
        if self.settings.class_weight is None:
            return np.full(l, C)
        # Every class gets the same total cost, and the mean over the rows stays C.
        return np.asarray(C * l / (len(self.classes) * np.bincount(self.y)[self.y]))

    @property
    def known_shares(self) -> Floats | None:
        """The shares, if the caller gave them."""
        return None if self.settings.class_shares is None else np.array(self.shares, dtype=float)

    def sides_with_progress(self) -> "zip[tuple[Side, Progress]]":
        """Each side, with an equal part of the work that is left once the kernel is made."""
        _ = self.geometry.K
        return zip(self.sides, self.geometry.meter.phases(len(self.sides)))

    @cached_property
    def svm_scores(self) -> Floats:
        """The baseline's score for each unlabeled row and class."""
        return class_scores([side.svm for side in self.sides])

    @cached_property
    def tsvm_scores(self) -> Floats:
        fits = [side.tsvm(side.ratio, progress) for side, progress in self.sides_with_progress()]
        return class_scores([f[len(self.y) :] for f in fits])

    @cached_property
    def propagation(self) -> Propagation:
        F_l, geometry = np.eye(len(self.classes))[self.y], self.geometry
        spread = harmonic(geometry.graph(), self.classes, F_l, geometry.meter.phase(0.6))
        if self.known_shares is not None:
            return with_class_mass(spread, self.known_shares)
        if self.settings.class_mass:
            return with_class_mass(spread, smoothed_shares(np.bincount(self.y)))
        return spread

    def answer(
        self,
        scores: Floats,
        selected: Mask,
        proposal: Floats | None = None,
        *,
        evidence: Floats | None = None,
        details: Details = None,  # type: ignore[assignment]
        **fields: Any,
    ) -> Transduction[Details]:
        """The result of a method that gives these class scores, and its S3VM the `proposal`.

        A label is as confident as it leads in the class scores `evidence`, or else in the SVM's:
        an S3VM's own margin says little, because it pushes every row out of it.
        `details` is the record of all that is particular to the method.
        """
        found = scores.argmax(axis=1)
        confidence = confidence_of(lead(self.svm_scores if evidence is None else evidence, found))
        return Transduction(
            labels=self.classes[found],
            svm_labels=self.classes[self.svm_scores.argmax(axis=1)],
            s3vm_labels=None if proposal is None else self.classes[proposal.argmax(axis=1)],
            selected=selected,
            classes=self.classes,
            scores=scores,
            confidence=confidence,
            details=details,
            **fields,
        )

    def _baselines(self, signs: list[Ints]) -> Floats:
        """For each vector of signs, the plain SVM's f at the u unlabeled rows."""
        l, m = len(self.y), self.geometry.X.shape[0]
        K = self.geometry.K_to_first(l, slice(l))
        machines = [_train_baseline(K, y, self.costs) for y in signs]
        f = np.empty((len(machines), m))
        for rows in blocks(m, l, entries=2**20):
            to_labeled = self.geometry.K_to_first(l, rows)
            f[:, rows] = [machine.score(to_labeled) for machine in machines]
        return f[:, l:]


def _train_baseline(K: Floats, y: Ints, costs: Floats) -> Solution:
    badly_scaled = costs.max() * K.diagonal().max() > BADLY_SCALED
    most = MOST_BADLY_SCALED_LABELS if badly_scaled else MOST_LABELS_FOR_CVXOPT
    return SOLVERS["cvxopt" if len(y) <= most else "smo"](K, y, costs)


@dataclass(frozen=True)
class Side:
    """The two-class problem of one class against the rest."""

    geometry: Geometry
    positive: int  # that class
    y: Ints  # -1 and +1
    costs: Floats  # of a slack at each labeled row
    ratio: Fraction  # the share of positives that is expected among the unlabeled rows
    svm: Floats  # the baseline's f at the u unlabeled rows
    settings: Settings
    _tsvms: dict[Fraction, Floats] = field(default_factory=dict)

    def tsvm(self, r: Fraction, progress: Progress) -> Floats:
        """TSVM's f at all m rows, if it assigns +1 to the share r."""
        if r not in self._tsvms:
            K, C, solver = self.geometry.K, self.settings.C, SOLVERS[self.settings.solver]
            fit = anneal(K, self.y, self.costs, C, r, solver, Effort(), progress)
            self._tsvms[r] = fit.solution.scores
        return self._tsvms[r]
