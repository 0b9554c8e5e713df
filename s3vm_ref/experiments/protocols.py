"""How C and the kernel's width are set in each experiment."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..base.arrays import Floats, Ints, Rows, sign
from ..base.folds import deal_folds
from ..kernels import distances, gaussian_kernel, linear_kernel, squared_norms
from ..pipeline import Settings
from ..svm import solve_smo

FOLDS = 5


@dataclass(frozen=True)
class Grid:
    """The candidates; cross-validation chooses among several, and a tie goes to the first."""

    costs: tuple[float, ...] | None  # None stands for m / (the sum of the squared norms)
    widths: tuple[float, ...] = (1,)  # as multiples of delta


COSTS = (0.1, 1, 10, 100)
WIDTHS = (4, 2, 1, 0.5, 0.25)
_UCI = {
    ("uci", 10, "linear"): Grid((1,)),
    ("uci", 10, "gaussian"): Grid((1,)),
    ("uci", 100, "linear"): Grid(COSTS),
    ("uci", 100, "gaussian"): Grid(COSTS, WIDTHS),
}
PROTOCOLS = {
    # What reproduces Tables 1 and 2.
    "tables": _UCI
    | {
        ("benchmark", 10, "linear"): Grid(None),
        ("benchmark", 10, "gaussian"): Grid((100,)),
        ("benchmark", 100, "linear"): Grid(None),
        ("benchmark", 100, "gaussian"): Grid((100,)),
    },
    # Section 5.1 as it is written.
    "text": _UCI
    | {
        ("benchmark", 10, "linear"): Grid(None),
        ("benchmark", 10, "gaussian"): Grid(None),
        ("benchmark", 100, "linear"): Grid((100,)),
        ("benchmark", 100, "gaussian"): Grid((100,), WIDTHS),
    },
    # Not in the paper: the defaults of `transduce`, whose SVM is a much stronger baseline.
    "defaults": {
        (family, n_labeled, str(Settings.kernel)): Grid((Settings.C,))
        for family, n_labeled in product(("benchmark", "uci"), (10, 100))
    },
}


def grid_for(protocol: str, family: str, n_labeled: int, kernel: str) -> Grid | None:
    """Under 100 labels are treated as the paper's 10, and more as its 100. None skips a kernel."""
    return PROTOCOLS[protocol].get((family, 10 if n_labeled < 100 else 100, kernel))


def choose(
    grid: Grid, kernel: str, X: Rows, y: Ints, delta: float, seed: int
) -> tuple[float, float]:
    """C and the width for the rows X, of which only the first len(y) are cross-validated."""
    costs = grid.costs or (X.shape[0] / float(squared_norms(X).sum()),)
    candidates = [(float(C), width * delta) for width, C in product(grid.widths, costs)]
    if len(candidates) == 1:
        return candidates[0]
    labeled = X[: len(y)]
    folds = deal_folds(np.random.default_rng(seed).permutation(len(y)), y, FOLDS)
    D = distances(labeled)

    def correct(candidate: tuple[float, float]) -> int:
        C, width = candidate
        K = linear_kernel(labeled) if kernel == "linear" else gaussian_kernel(D, width)
        return sum(_held_out_correct(K, y, C, test) for test in folds)

    return max(candidates, key=correct)


def _held_out_correct(K: Floats, y: Ints, C: float, test: Ints) -> int:
    train = np.setdiff1d(np.arange(len(y)), test)
    if len(np.unique(y[train])) < 2:
        return 0  # The same for every candidate.
    solution = solve_smo(K[np.ix_(train, train)], y[train], C, tolerance=1e-3)
    return int(np.sum(sign(solution.score(K[np.ix_(test, train)])) == y[test]))
