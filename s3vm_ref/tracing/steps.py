"""The records of a run's steps, under the paper's symbols.

An array for all m rows has the l labeled ones first. Entry i of an array for the u unlabeled rows
is row l + i.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..selection.by_clusters import ClusterChoice
from ..selection.by_hierarchy import HierarchyChoice
from ..selection.by_propagation import PropagationChoice
from ..structure.dendrogram import Dendrogram
from ..structure.lloyd import Assignment
from ..svm.dual import Solution


@dataclass(frozen=True)
class KernelStep:
    delta: float  # the mean distance between two rows
    width: float
    K: Floats  # m x m. The linear kernel is that of the centred rows.


@dataclass(frozen=True)
class SVMStep:
    """The plain SVM, on the labeled rows."""

    C: Floats  # of each labeled row
    alpha: Floats
    bias: float
    scores: Floats  # f at the unlabeled rows
    labels: Ints  # the paper's y_SVM


@dataclass(frozen=True)
class Solve:
    """One SVM of TSVM's search, on all rows."""

    s: float  # the round's share of the unlabeled rows' final costs
    C_positive: float  # what a row that is assigned +1 costs in this round
    C_negative: float
    objective: float
    to_positive: Ints  # the rows, among all m, that were switched to +1 after it
    to_negative: Ints
    solution: Solution  # with the labels that it was trained on, and its alpha, bias and scores


@dataclass(frozen=True)
class TSVMStep:
    r: float  # the share of the unlabeled rows that are assigned +1
    first_assigned: Ints  # by the SVM's scores
    solves: tuple[Solve, ...]  # A round is the solves of one s.
    assigned: Ints  # at the end
    scores: Floats  # f at the unlabeled rows
    labels: Ints  # the paper's y_S3VM


@dataclass(frozen=True)
class GraphStep:
    """Label propagation. F and the sweeps have a column for each of the sorted classes."""

    width: float | None  # of the Gaussian weights; None if each row is joined to its nearest
    W: Floats  # m x m
    # The m x classes scores at the start and after each sweep, until they settle or for 100 sweeps.
    # The run itself solves for their limit at once.
    sweeps: tuple[Floats, ...]
    column_sweep: Floats  # the first sweep, if W's columns are normalised in place of its rows
    limit: Floats  # equation 1's scores at the unlabeled rows; 0 at a row that no label reaches
    shares: Floats | None  # of the classes, if the run fits that limit to them
    F: Floats  # the scores that the run then uses
    reached: Mask


@dataclass(frozen=True)
class Algorithm1(ClusterChoice):
    """S3VM-c."""

    assignments: tuple[Assignment, ...]  # step 1: each of k-means' assignments of all m rows


@dataclass(frozen=True)
class Algorithm2(PropagationChoice):
    """S3VM-p."""

    quota: int  # eta u, rounded down

    @cached_property
    def ranks(self) -> Ints:
        """Each row's place by h, from 1. As in the rule, a tie goes to the earlier row."""
        order = np.argsort(-np.where(self.reached, self.h, -np.inf), kind="stable")
        return 1 + np.argsort(order)  # `order` has the row at each place, and this inverts it.


@dataclass(frozen=True)
class Algorithm3(HierarchyChoice):
    """S3VM-us."""

    tree: Dendrogram  # step 2: the merges
    hops: Ints  # for each merge, the two closest rows of its two clusters
    threshold: float  # epsilon (l + u)
