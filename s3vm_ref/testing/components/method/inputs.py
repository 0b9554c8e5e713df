"""The inputs of `method`.

On most inputs a guarded method gives the SVM's labels, and so would a program that does nothing
else. So we add inputs whose answer is known and is not the SVM's: the small proven cases, and three
kinds of any size.
"""

import json
from dataclasses import replace
from fractions import Fraction
from functools import partial
from importlib.resources import files

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from numpy.random import Generator

from ....base.arrays import Floats, Ints, Mask
from ...engine.cases import EVERY_SIZE, MEDIUM, SMALL, Case, Kind, pick, repeated
from ...engine.matrices import distance_matrix, squared_distances
from ...engine.samples import Sample, blobs, turned, usual_kinds
from ...strategies import costs, problems
from ..dual.inputs import FAR, drawn_kernel, seeded_kernel
from ..linkage.leaves import Leaves
from ..propagation.inputs import LONGEST_WALK
from ..propagation.judge import harmonic_scores
from ..tsvm.judge import count_positives
from .guards import default_graph

TINY_CASES = 100  # Each takes a whole TSVM.
# W's diagonal changes no score. But it lengthens the walks, and a direct solve that keeps it loses
# as many digits as they have.
LONGEST_WALK_WITH_DIAGONAL = 1e9


def joined(case: Case) -> Case:
    """The case with all its rows in X, as the parts of a method take them."""
    rest = {name: case[name] for name in ("y", "kernel", "width", "C")}
    return {"X": np.vstack([case["X_labeled"], case["X_unlabeled"]]), **rest}


def parted(case: Case) -> Case:
    """The reverse of `joined`."""
    X, y = case["X"], case["y"]
    settings = {name: case[name] for name in ("kernel", "width", "C")}
    return {"X_labeled": X[: len(y)], "y": y, "X_unlabeled": X[len(y) :], **settings}


def is_fair(method: str, case: Case) -> bool:
    """Whether any right program can answer a joined case."""
    if np.all(case["X"] == case["X"][0]):
        return False  # The mean distance is 0.
    return method != "s3vm-p" or not _too_remote(case["X"], len(case["y"])).any()


def _too_remote(X: Floats, l: int) -> Mask:
    """The unlabeled rows that are too weakly linked in S3VM-p's graph for some right solver."""
    with np.errstate(all="ignore"):
        W = default_graph(distance_matrix(X))
        np.fill_diagonal(W, 0)
        graph = harmonic_scores(W, np.zeros(l, dtype=np.int64))
        stays = 1 + 1 / W[l:].sum(axis=1)  # the steps for which a walk stays put, with the diagonal
        too_long = (graph.walk > LONGEST_WALK) | (graph.walk * stays > LONGEST_WALK_WITH_DIAGONAL)
    return np.asarray(too_long | ~graph.reached)


def proven_cases(method: str) -> list[Case]:
    """Small cases on which every local optimum of TSVM gives the same labels.

    `python -m tests.benchmarks.proven_cases` finds them, and keeps those that show the most bugs.
    """
    lines = files(__package__).joinpath("proven.jsonl").read_text("utf-8").splitlines()
    records = map(json.loads, lines)
    return [record["input"] for record in records if method in record["methods"]]


@st.composite
def method_cases(draw: st.DrawFn, method: str, extreme_scales: bool = False) -> Case:
    problem = draw(problems(max_unlabeled=12))
    kernel, scale = drawn_kernel(draw, problem.X, extreme_scales, rows=True)
    case = kernel | {"y": problem.y, "C": draw(costs()) / scale}
    assume(is_fair(method, case))
    return parted(case)


def method_on(method: str, rng: Generator, sample: Sample) -> Case:
    m = len(sample.X)
    # With few unlabeled rows, the judge knows every optimum however many rows are labeled.
    few_unlabeled = m - pick(rng, 4, 6)
    l = pick(rng, 4 + m // 20, 10 + m // 20, 2 + m // 3, few_unlabeled if m <= 300 else m // 2)
    y = sample.signs(max(2, min(m - 1, l)))
    if method == "s3vm-p":
        sample = replace(sample, X=_drawn_in(sample.X, len(y)))
    inputs, unit = seeded_kernel(rng, sample)
    return parted(inputs | {"y": y, "C": unit * pick(rng, 0.3, 1, 10, 10)})


def _drawn_in(X: Floats, l: int) -> Floats:
    """The rows, with any that is too remote moved halfway to a labeled row until it is not."""
    X = X.copy()
    for _ in range(20):  # By then it is a million times nearer.
        remote = l + np.flatnonzero(_too_remote(X, l))
        if not len(remote):
            break
        nearest = squared_distances(X[remote], X[:l]).argmin(axis=1)
        X[remote] = (X[remote] + X[nearest]) / 2
    return X


def _classes(rng: Generator, m: int, l: int, l_positive: int) -> Ints:
    """The classes of m rows, with as many positives among the unlabeled as TSVM will assign."""
    positives = count_positives(m - l, Fraction(l_positive, l))
    y = rng.permutation(np.where(np.arange(l) < l_positive, 1, -1))
    return np.append(y, rng.permutation(np.where(np.arange(m - l) < positives, 1, -1)))


def _strips(kernel: str, rng: Generator, m: int) -> Case:
    """Two strips in line, each a class. The SVM ranks the rows rightly, but cuts through a strip.

    That is because this strip has its labels at the far end, and the other at the near end.
    """
    l = 2 * (2 + m // 40)
    classes = _classes(rng, m, l, pick(rng, l // 2, l // 2, l // 3 + 1))
    cut = pick(rng, 1, -1)  # the class of that strip, which is 1 long
    step = 1 / np.sum(classes[l:] == cut)
    # The denser it is beside the other, the earlier it merges, and the surer S3VM-us is of it.
    steps = {cut: step, -cut: step * pick(rng, 2, 2, 1.1)}

    depth = np.empty(m)  # of each row in its strip, from the near end
    depth[:l] = np.where(classes[:l] == cut, rng.uniform(0.9, 1, l), rng.uniform(0, 0.05, l))
    for label in (1, -1):
        rows = l + np.flatnonzero(classes[l:] == label)
        depth[rows] = steps[label] * (rng.permutation(len(rows)) + rng.uniform(0, 0.3, len(rows)))
    apart = max(0.25, 4.5 * step)  # well parted for the judge, beside hops of up to 2.6 steps
    across = rng.uniform(0, 0.1 * step, (m, pick(rng, 1, 2, 7)))
    X = turned(rng, np.column_stack([classes * (apart / 2 + depth), across]))
    # The width exceeds both strips together, so the Gaussian kernel is nearly linear on them.
    return parted({"X": X, "y": classes[:l], "kernel": kernel, "width": 6.0, "C": 100.0})


def _rare_class(rng: Generator, m: int) -> Case:
    """Two tight clouds. Under a low cost the SVM gives up the class of one, and TSVM finds it.

    One label of that class is in the other cloud, so propagation is surest of the disputed rows.
    """
    l_rare, rare = 4 + m // 100, pick(rng, 1, -1)
    l = 3 * l_rare
    classes = _classes(rng, m, l, l_rare if rare > 0 else l - l_rare)
    in_rare_cloud = classes == rare
    in_rare_cloud[np.argmax(in_rare_cloud)] = False
    X = rng.uniform(0, 0.3, (m, pick(rng, 2, 3)))
    X[in_rare_cloud, 0] += 1
    # Either kernel puts the clouds about 1 apart, so their scores differ by C l_rare at most.
    settings = {"kernel": pick(rng, "linear", "gaussian"), "width": 1.2, "C": 0.9 / l_rare}
    return parted({"X": turned(rng, X), "y": classes[:l], **settings})


def _lone_label(method: str, rng: Generator, m: int) -> Case:
    """A class has one label among so many that TSVM assigns it to no row. So it has one optimum.

    The unlabeled rows lie between that label and the others, or all beside it.
    """
    u = (m - 1) // 3  # Then u / l is below 1/2, which TSVM rounds to no row.
    rare = pick(rng, 1, -1)
    X: Floats = rng.normal(size=(m, pick(rng, 2, 3, 6))) / 8
    X[0, 0] += 1
    X[m - u :, 0] += rng.uniform(pick(rng, 0.2, 0.4, 0.9), 1, u)
    y = np.where(np.arange(m - u) == 0, rare, -rare)
    X = _drawn_in(X, len(y)) if method == "s3vm-p" else X
    kernel = pick(rng, "linear", "gaussian")
    return parted({"X": X, "y": y, "kernel": kernel, "width": 1.0, "C": 10.0})


def _narrow_kernel(method: str, rng: Generator, m: int) -> Case:
    """Most rows are so many widths apart that the kernel has lost their distances."""
    case = joined(method_on(method, rng, blobs(rng, m, d=pick(rng, 1, 2, 2), c=2)))
    hops = Leaves.of_distances(distance_matrix(case["X"])).heights
    # At 4.5 widths a Gaussian is below 1e-8, and differences in it are below a tie's 1e-9.
    width = float(np.quantile(hops, rng.uniform(0.4, 0.8))) / 4.5
    return parted(case | {"kernel": "gaussian", "width": width, "C": pick(rng, 1.0, 10.0)})


def method_kinds(method: str) -> list[Kind]:
    return [
        Kind("hard", "two strips, linear", EVERY_SIZE[::2], partial(_strips, "linear")),
        Kind("large", "two strips, Gaussian", EVERY_SIZE[1::2], partial(_strips, "gaussian")),
        Kind("hard", "a rare class", EVERY_SIZE[4::2], _rare_class),
        Kind("hard", "a lone label", repeated(MEDIUM, 2), partial(_lone_label, method)),
        Kind("hard", "a narrow kernel", repeated(SMALL, 3), partial(_narrow_kernel, method)),
        *usual_kinds(partial(method_on, method), FAR),
    ]
