"""Inputs on which TSVM has one right answer, and it is not the SVM's.

On most inputs a guarded method gives the SVM's labels, and so would a program that does nothing
else. On these, of any size, the judge knows every label.
"""

from fractions import Fraction

import numpy as np
from numpy.random import Generator

from ....base.arrays import Floats, Ints
from ....kernels import mean_distance
from ...engine.cases import Case, one_in, pick
from ...engine.matrices import distance_matrix
from ...engine.samples import Shape, turned
from ..tsvm.judge import count_positives
from .arguments import drawn_in, parted
from .guards import GRAPH_WIDTH


def _classes(rng: Generator, m: int, l: int, l_positive: int) -> Ints:
    """The classes of m rows, with as many positives among the unlabeled as TSVM will assign."""
    positives = count_positives(m - l, Fraction(l_positive, l))
    y = rng.permutation(np.where(np.arange(l) < l_positive, 1, -1))
    return np.append(y, rng.permutation(np.where(np.arange(m - l) < positives, 1, -1)))


def strips(kernel: str, rng: Generator, m: int, nearly_tied: bool = False) -> Case:
    """Two strips in line, each a class. The SVM ranks the rows rightly, but cuts through a strip.

    That is because this strip has its labels at the far end, and the other at the near end.
    """
    l = 2 * (2 + m // 40)
    classes = _classes(rng, m, l, pick(rng, l // 2, l // 2, l // 3 + 1))
    cut = pick(rng, 1, -1)  # the class of that strip, which is 1 long
    step = 1 / np.sum(classes[l:] == cut)
    # The denser it is beside the other, the earlier it merges, and the surer S3VM-us is of it.
    # If they are nearly tied, even steps differ in the seventh digit, which is more than a tie.
    steps = {cut: step, -cut: step * (1 + 1e-7 if nearly_tied else pick(rng, 2, 2, 1.1))}
    jitter = 0 if nearly_tied else 0.3

    depth = np.empty(m)  # of each row in its strip, from the near end
    depth[:l] = np.where(classes[:l] == cut, rng.uniform(0.9, 1, l), rng.uniform(0, 0.05, l))
    for label in (1, -1):
        rows = l + np.flatnonzero(classes[l:] == label)
        depth[rows] = steps[label] * (
            rng.permutation(len(rows)) + rng.uniform(0, jitter, len(rows))
        )
    apart = max(0.25, 4.5 * step)  # well parted for the judge, beside hops of up to 2.6 steps
    across = rng.uniform(0, jitter * step / 3, (m, pick(rng, 1, 2, 7)))
    X = turned(rng, np.column_stack([classes * (apart / 2 + depth), across]))
    # The width exceeds both strips together, so the Gaussian kernel is nearly linear on them.
    return parted({"X": X, "y": classes[:l], "kernel": kernel, "width": 6.0, "C": 100.0})


def _cross_section(shape: Shape, rng: Generator, m: int) -> Floats:
    """Rows of this shape, centred, and shrunk until the farthest two are at most 1 apart."""
    X = shape(rng, m).X
    X = X - X.mean(axis=0)
    return np.asarray(X / (2 * np.linalg.norm(X, axis=1).max()))


def thick_strips(shape: Shape, rng: Generator, m: int) -> Case:
    """As `strips`, but the rows also spread across them, so the tree depends on all columns."""
    l = 2 * (2 + m // 40)
    classes = _classes(rng, m, l, l // 2)
    cut, depth = pick(rng, 1, -1), rng.random(m)
    depth[classes != cut] *= 1.5  # The other strip is the longer, and so the sparser.
    depth[:l] = np.where(classes[:l] == cut, rng.uniform(0.95, 1, l), rng.uniform(0, 0.05, l))
    # The strips are 0.5 apart, which is well parted beside hops across 0.3. The SVM cuts at a
    # depth of about 0.25. The last column is the one that a truncated row would lose.
    # The cut strip is the thinner, so most of it merges early, and B holds all but its fringe.
    thickness = np.where(classes == cut, pick(rng, 0.05, 0.12, 0.2), 0.3)
    across = thickness[:, None] * _cross_section(shape, rng, m)
    X = np.column_stack([across, classes * (0.25 + depth)])
    kernel = pick(rng, "linear", "gaussian")
    return parted({"X": X, "y": classes[:l], "kernel": kernel, "width": 6.0, "C": 100.0})


def one_dispute(rng: Generator, m: int) -> Case:
    """As `thick_strips`, but the SVM cuts off a single row, which S3VM-us must take back."""
    l, cut = 4, pick(rng, 1, -1)
    classes, depth = _classes(rng, m, l, l // 2), rng.uniform(0.3, 1, m)
    depth[:l] = np.where(classes[:l] == cut, 1, 0)
    depth[rng.choice(l + np.flatnonzero(classes[l:] == cut))] = 0.15  # The SVM cuts at 0.25.
    # In 30 columns, the other strip's rows are farther apart than that row is from its own strip.
    across = rng.normal(size=(m, 30)) * np.where(classes == cut, 0.001, 0.04)[:, None]
    across[:l] = 0
    X = np.column_stack([across, classes * (0.25 + depth)])
    return parted({"X": X, "y": classes[:l], "kernel": "linear", "width": 1.0, "C": 100.0})


def rare_class(shape: Shape, rng: Generator, m: int, mixed: bool = False) -> Case:
    """Two tight clouds. Under a low cost the SVM gives up the class of one, and TSVM finds it.

    One label of that class is in the other cloud, so propagation is surest of the disputed rows.
    If the labels are `mixed` further, it is about as sure of both clouds, and of no row very sure.
    Then the rows that S3VM-p takes depend on every detail of its graph.
    """
    l_rare, rare = 4 + m // 100, pick(rng, 1, -1)
    l = 3 * l_rare
    classes = _classes(rng, m, l, l_rare if rare > 0 else l - l_rare)
    in_rare_cloud = classes == rare
    misplaced = l_rare // 3 if mixed else 1  # rare labels that lie in the other cloud
    in_rare_cloud[np.flatnonzero(in_rare_cloud)[:misplaced]] = False
    if mixed:  # One label of the other class lies in the rare cloud.
        in_rare_cloud[np.argmax(classes != rare)] = True
    X = np.column_stack([0.5 * _cross_section(shape, rng, m), in_rare_cloud])
    # Either kernel puts the clouds about 1 apart, so their scores differ by C l_rare at most.
    settings = {"kernel": pick(rng, "linear", "gaussian"), "width": 1.2, "C": 0.9 / l_rare}
    return parted({"X": X, "y": classes[:l], **settings})


def remote_rows(rng: Generator, m: int) -> Case:
    """As `rare_class`, but the only rows that S3VM-p takes hang from one label by faint weights.

    They are a lone row, which a threshold would cut off, or a group, which an iteration is slow on.
    """
    l, rare = 15, pick(rng, 1, -1)
    classes = _classes(rng, m, l, 5 if rare > 0 else 10)
    rare_rows, other_rows = np.flatnonzero(classes == rare), np.flatnonzero(classes != rare)
    X = np.column_stack([rng.normal(0, 0.005, m), classes == rare])
    # Each cloud gets a label of the other class, so propagation is not sure of its rows.
    X[rare_rows[0], 1], X[other_rows[0], 1] = 0, 1
    outpost, is_lone = rare_rows[1], one_in(2, rng)
    remote = rare_rows[-1:] if is_lone else rare_rows[-min(6, (m - l) // 12) :]
    # A weight of 4e-9 is below the common threshold 1e-8. The group's walks take some 1,000 steps.
    weight = 4e-9 if is_lone else len(remote) / 1000
    X[outpost, 0] = 0.1 if is_lone else 0.25  # Either way, the remote rows end about 0.55 out.
    for _ in range(10):  # Moving them changes the graph's width, by less each time.
        width = GRAPH_WIDTH * mean_distance(distance_matrix(X))
        X[remote, 0] = X[outpost, 0] + width * np.sqrt(-np.log(weight))
    # The cost is as low as in `rare_class`.
    return parted({"X": X, "y": classes[:l], "kernel": "linear", "width": 1.0, "C": 0.9 / 5})


def lone_label(method: str, rng: Generator, m: int) -> Case:
    """A class has one label among so many that TSVM assigns it to no row. So it has one optimum.

    The unlabeled rows lie between that label and the others, or all beside it.
    """
    u = (m - 1) // 3  # Then u / l is below 1/2, which TSVM rounds to no row.
    rare = pick(rng, 1, -1)
    X: Floats = rng.normal(size=(m, pick(rng, 2, 3, 6))) / 8
    X[0, 0] += 1
    X[m - u :, 0] += rng.uniform(pick(rng, 0.2, 0.4, 0.9), 1, u)
    y = np.where(np.arange(m - u) == 0, rare, -rare)
    X = drawn_in(X, len(y)) if method == "s3vm-p" else X
    kernel = pick(rng, "linear", "gaussian")
    return parted({"X": X, "y": y, "kernel": kernel, "width": 1.0, "C": 10.0})
