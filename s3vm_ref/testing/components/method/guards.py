"""The third stage of a guarded method: its clusters, its graph or its tree.

Each function judges what the candidate shows of its structure, and returns the rule on it.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from ....base.arrays import Floats, Ints, renumbered
from ...engine.component import Answer
from ...engine.invariants import Invariant
from ...engine.precision import Precision
from ..kmeans.judge import require_fixed_point
from ..s3vm_c.judge import judge_s3vm_c
from ..s3vm_p.judge import judge_s3vm_p, support
from ..s3vm_us.judge import judge_s3vm_us, t_range
from ..verdicts import verdicts
from .optima import Machines

# The library's defaults: S3VM-c's k, S3VM-p's eta and S3VM-us's epsilon.
CLUSTERS, ETA, EPSILON = 50, 0.1, 0.1
GRAPH_WIDTH = 0.25  # times the mean distance

# Judges the candidate's labels, given the SVM's and the S3VM's.
Rule: TypeAlias = Callable[[Ints, Ints], object]


def cluster_rule(machines: Machines, answer: Answer, precision: Precision) -> Rule:
    X, y, labels = machines.X, machines.y, answer["labels"]
    copies = np.unique(X, axis=0, return_inverse=True)[1].ravel()  # Equal rows share a number.
    if "clusters" in answer:
        clusters = _judge_clusters(X, copies, answer["clusters"], precision)
    elif len(X) <= CLUSTERS:
        clusters = copies  # Every row has a centre of its own.
    else:  # Any clustering may be the candidate's, so any row may be taken.
        return lambda y_svm, y_s3vm: verdicts(y_svm, y_s3vm, labels, len(y))
    return lambda y_svm, y_s3vm: judge_s3vm_c(y_svm, y_s3vm, y, clusters, labels, precision)


def _judge_clusters(X: Floats, copies: Ints, shown: Floats, precision: Precision) -> Ints:
    """The candidate's clusters, renumbered. They must be a plausible result of k-means."""
    clusters, distinct_rows = renumbered(shown), len(set(copies))
    count, most = len(set(clusters)), min(CLUSTERS, distinct_rows)
    if len(X) <= CLUSTERS:
        least = most
    elif distinct_rows == len(X):
        least = CLUSTERS * 3 // 4  # Lloyd's steps empty a cluster now and then, never so many.
    else:
        least = 1  # Centres that start on equal rows are one cluster.
    expected = f"{most} clusters" if least == most else f"{least} to {most} clusters"
    Invariant.K_CLUSTERS.require(least <= count <= most, expected, count)
    require_fixed_point(X, clusters, precision)
    return clusters


def default_graph(D: Floats) -> Floats:
    """S3VM-p's weights W."""
    mean_distance = D.sum() / (len(D) * (len(D) - 1))
    return np.asarray(np.exp(-np.square(D / (GRAPH_WIDTH * mean_distance or 1))))


def graph_rule(machines: Machines, answer: Answer, precision: Precision) -> Rule:
    y, labels, W = machines.y, answer["labels"], default_graph(machines.D)
    # The method's tolerance is that of an SVM's solver. Propagation is usually closer.
    precision = replace(precision, tolerance=precision.tolerance / (1 if precision.single else 10))
    if "h" in answer:
        # Its sign comes from TSVM's labels, so without those only its size can be judged.
        h, error = support(answer.get("y_s3vm", np.ones(machines.u)).astype(int), y, W, precision)
        shown = answer["h"] if "y_s3vm" in answer else np.copysign(answer["h"], h)
        right = (abs(shown - h) <= error) | np.isinf(h)
        Invariant.GRAPH_STAGE.require_each(right, h, answer["h"], first=len(y))
    return lambda y_svm, y_s3vm: judge_s3vm_p(y_svm, y_s3vm, y, W, ETA, labels, precision)


def tree_rule(machines: Machines, answer: Answer, precision: Precision) -> Rule:
    y, labels, D = machines.y, answer["labels"], machines.D
    precision = replace(precision, noise=precision.distance_noise(machines.X))
    if "t" in answer:
        least, greatest = t_range(y, D, precision)
        right = (least <= answer["t"]) & (answer["t"] <= greatest)
        Invariant.TREE_STAGE.require_each(right, greatest, answer["t"], first=len(y))
    return lambda y_svm, y_s3vm: judge_s3vm_us(y_svm, y_s3vm, y, D, EPSILON, labels, precision)
