"""What a method is given: the geometry, the labels, and the machines that methods share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from ..base.arrays import Array, Floats, Ints, Mask, blocks
from ..base.progress import Progress
from ..structure.propagation import Propagation, harmonic, smoothed_shares, with_class_mass
from .geometry import Geometry
from .multiclass import against_rest, class_scores, positive_classes
from .one_vs_rest import OneVsRest
from .result import Details, Transduction, confidence_of, score_difference
from .settings import Settings

T = TypeVar("T")


@dataclass(frozen=True)
class Problem:
    geometry: Geometry
    classes: Array  # the caller's own labels, sorted
    y: Ints  # each labeled row's position in `classes`
    shares: list[Fraction]  # that each class is expected to have among the unlabeled rows
    settings: Settings
    # By each learner's id: the learner, so that no other gets its id, and what it has learned.
    learned: dict[int, tuple[object, Any]] = field(default_factory=dict)

    def once(self, learner: object, learn: Callable[[], T]) -> T:
        """What `learn` returns. A learner is trained only once, however many rules guard it."""
        if id(learner) not in self.learned:
            self.learned[id(learner)] = learner, learn()
        return cast(T, self.learned[id(learner)][1])

    def under(self, settings: Settings) -> "Problem":
        """The same rows and labels. Under other settings, nothing that was computed is shared."""
        if settings is self.settings:
            return self
        geometry = replace(self.geometry, settings=settings)
        return Problem(geometry, self.classes, self.y, self.shares, settings)

    @cached_property
    def binaries(self) -> list[OneVsRest]:
        """The two-class problems: one for two classes, or else each class against the rest."""
        costs = float(self.settings.C) * self.weights
        return [
            OneVsRest(self.geometry, c, against_rest(self.y, c), self.shares[c], costs)
            for c in positive_classes(len(self.classes))
        ]

    @cached_property
    def weights(self) -> Floats:
        """How much each labeled row counts."""
        return self.settings.class_weights(self.classes, self.y)[self.y]

    @property
    def known_shares(self) -> Floats | None:
        """The shares, if the caller gave them."""
        return None if self.settings.class_shares is None else np.array(self.shares, dtype=float)

    def binaries_with_progress(self) -> Iterable[tuple[OneVsRest, Progress]]:
        """Each two-class problem, with an equal part of the work that follows the kernel."""
        _ = self.geometry.K  # It is made now, so that its phase of the progress comes first.
        return zip(self.binaries, self.geometry.meter.phases(len(self.binaries)))

    @cached_property
    def svm_scores(self) -> Floats:
        """The baseline's score for each unlabeled row and class."""
        l, m = len(self.y), self.geometry.X.shape[0]
        f = np.empty((len(self.binaries), m))
        # The two-class problems share one pass over the kernel, a block of rows at a time.
        for rows in blocks(m, l, entries=2**20):
            K = self.geometry.K_to_first(l, rows)
            f[:, rows] = [binary.baseline.score(K) for binary in self.binaries]
        return class_scores(list(f[:, l:]))

    @property
    def asked_shares(self) -> Floats | None:
        """Those to which the caller wants propagation's scores rescaled, if any."""
        if self.known_shares is None and self.settings.class_mass:
            return smoothed_shares(np.bincount(self.y))
        return self.known_shares

    @cached_property
    def propagation(self) -> Propagation:
        """Equation 1 on the Gaussian graph, with class mass normalisation if that was asked for."""
        spread = self.propagate(self.geometry.graph())
        return spread if self.asked_shares is None else with_class_mass(spread, self.asked_shares)

    def propagate(self, W: Floats) -> Propagation:
        """Equation 1 on the weights W, which it overwrites."""
        F_l = np.eye(len(self.classes))[self.y]
        return harmonic(W, self.classes, F_l, self.geometry.meter.phase(0.6))

    def answer(
        self,
        scores: Floats,
        selected: Mask,
        proposal: Floats | None = None,
        *,
        evidence: Floats | None = None,
        details: Details = None,  # type: ignore[assignment]
    ) -> Transduction[Details]:
        """The result of a method that gives these class scores, and its S3VM the `proposal`.

        Confidence comes from the class scores `evidence`, or else from the SVM's:
        an S3VM's own margin says little, because it pushes every row out of it.
        `details` is the record of all that is particular to the method.
        """
        found = scores.argmax(axis=1)
        confidence = confidence_of(
            score_difference(self.svm_scores if evidence is None else evidence, found)
        )
        return Transduction(
            labels=self.classes[found],
            svm_labels=self.classes[self.svm_scores.argmax(axis=1)],
            s3vm_labels=None if proposal is None else self.classes[proposal.argmax(axis=1)],
            selected=selected,
            classes=self.classes,
            scores=scores,
            confidence=confidence,
            details=details,
        )
