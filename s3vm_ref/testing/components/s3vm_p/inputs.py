"""The inputs of `s3vm-p`.

A row's h says how strongly label propagation supports the S3VM's label. The rule takes that label
for the rows with the largest h > 0, up to a quota of eta * u rows.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from ....base.arrays import Floats
from ...engine.cases import LARGE, Case, Kind, pick
from ...engine.precision import Precision
from ...engine.samples import Sample, blobs
from ...engine.tiny import tiny_graph, tiny_problem, tiny_share
from ..propagation.inputs import PROPAGATION_KINDS, propagation_on, weights_of
from ..rule import all_disputed, tiny_labels
from .judge import support

# 0.58 * 50 is 29, but less in floating point. Every unlabeled row is nearer the positive one.
EXACT_QUOTA = all_disputed(50) | {
    "X": np.c_[[0, 2, *np.arange(50) / 100]],
    "width": 1.0,
    "eta": 0.58,
}


def tiny_s3vm_p(rng: Generator, m: int, extreme: bool) -> Case:
    X, y = tiny_problem(rng, m, extreme)
    # Large quotas reach down to the rows whose h is 0 or less.
    eta = pick(rng, tiny_share(partial(pick, rng), m - len(y)), pick(rng, 0.5, 0.8, 1.0))
    return tiny_labels(rng, m, y) | tiny_graph(partial(pick, rng), X) | {"eta": eta}


def _leans(case: Case) -> tuple[Floats, Floats]:
    """The h of each unlabeled row if the S3VM says +1, and its error. y holds -1 and +1."""
    W = weights_of(case)
    return support(np.ones(len(W) - len(case["y"]), dtype=np.int64), case["y"], W, Precision(1e-6))


def _with_predictions(rng: Generator, graph: Case) -> Case:
    """Add both machines' predictions, and an eta, to a case with a graph.

    The quota mostly ends between the two rows whose h is closest. Then a small error in h changes
    a label, which is all that the judge sees.
    """
    y = 2 * (graph["y"] % 2) - 1
    lean, error = _leans(graph | {"y": y})
    u = len(lean)
    contradicts = rng.random(u) < pick(rng, 0.1, 0.4)
    y_s3vm = np.where(lean >= 0, 1, -1) * np.where(contradicts, -1, 1)
    disputed = rng.random(u) < pick(rng, 1, 1, 0.6)
    y_svm = np.where(disputed, -y_s3vm, y_s3vm)

    h = (y_s3vm * lean)[np.isfinite(lean)]
    drops = -np.diff(np.sort(h[h > 0])[::-1])  # from each supported row to the next
    drops[drops < 3 * error.max()] = np.inf  # The judge would take these for ties.
    narrowest = 1 + drops.argmin() if len(drops) else 1  # the quota that ends at the least drop
    quota = pick(rng, narrowest, narrowest, narrowest, rng.integers(len(drops) + 2), u // 10, u)
    # A short decimal such as 0.58 must give its quota exactly, as a user means it. With a longer
    # one, rounding might rightly decide, so eta * u then lies halfway to the next quota.
    eta = float(quota / u if 10_000 * quota % u == 0 else round((quota + 0.5) / u, 7))
    return graph | {"y_svm": y_svm, "y_s3vm": y_s3vm, "y": y, "eta": min(eta, 1.0)}


def s3vm_p_on(rng: Generator, sample: Sample) -> Case:
    return _with_predictions(rng, propagation_on(rng, sample))


def _predicted(build: Callable[[Generator, int], Case], rng: Generator, m: int) -> Case:
    return _with_predictions(rng, build(rng, m))


def _best_together(rng: Generator, m: int) -> Case:
    """The rows to take are the first ones or the last, so a shortlist for each block loses some."""
    case = s3vm_p_on(rng, blobs(rng, m, d=3, c=2))
    X, l = case["X"], len(case["y"])
    lean, _ = _leans(case)
    order = np.argsort(abs(lean) * pick(rng, 1, -1))
    X[l:] = X[l:][order]
    y_s3vm = np.where(lean[order] >= 0, 1, -1)
    return case | {"y_svm": -y_s3vm, "y_s3vm": y_s3vm, "eta": pick(rng, 0.1, 0.2)}


def _all_wanted(build: Callable[[Generator, int], Case], rng: Generator, m: int) -> Case:
    """Every row is disputed and supported, and the quota has room, so losing any one shows."""
    case = _predicted(build, rng, m)
    y_s3vm = np.where(_leans(case)[0] >= 0, 1, -1)
    return case | {"y_svm": -y_s3vm, "y_s3vm": y_s3vm, "eta": 1.0}


S3VM_P_KINDS = [
    replace(one, build=partial(_predicted, one.build))
    for one in PROPAGATION_KINDS
    if one.name != "many classes"
]
S3VM_P_KINDS += [
    replace(
        one,
        name=f"{one.name}, all wanted",
        sizes=one.sizes[:4],
        build=partial(_all_wanted, one.build),
    )
    for one in PROPAGATION_KINDS
    if one.tier == "hard" and one.needs_double
]
S3VM_P_KINDS += [Kind("large", "the best rows together", LARGE, _best_together)]
