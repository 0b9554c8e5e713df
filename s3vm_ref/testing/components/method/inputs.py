"""The inputs of `method`."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib.resources import files

import numpy as np
from numpy.random import Generator

from ...engine.cases import EVERY_SIZE, LARGE, MEDIUM, SMALL, Case, Kind, pick, repeated
from ...engine.matrices import distance_matrix
from ...engine.samples import Sample, Shape, blobs, duplicates, many_features, usual_kinds
from ...engine.tiny import COSTS, scale, tiny_kernel, tiny_problem
from ..dual.inputs import DUAL_KINDS, FAR, seeded_kernel
from ..linkage.leaves import Leaves
from .arguments import drawn_in, is_fair, joined, parted
from .known_answers import lone_label, one_dispute, rare_class, remote_rows, strips, thick_strips

TINY_CASES = 100  # Each takes a whole TSVM.


def proven_cases(method: str) -> list[Case]:
    """Small cases on which every local optimum of TSVM gives the same labels.

    `python -m tests.benchmarks.proven_cases` finds them, and keeps those that show the most bugs.
    """
    lines = files(__package__).joinpath("proven.jsonl").read_text("utf-8").splitlines()
    records = map(json.loads, lines)
    return [record["input"] for record in records if method in record["methods"]]


def tiny_method(method: str, rng: Generator, m: int, extreme: bool) -> Case:
    while True:
        X, y = tiny_problem(rng, m)
        kernel, divisor = tiny_kernel(partial(pick, rng), X, scale(rng, extreme, 15))
        case = kernel | {"y": y, "C": pick(rng, *COSTS) / divisor}
        if is_fair(method, case):
            return parted(case)


def method_on(method: str, rng: Generator, sample: Sample, mostly_labeled: bool = False) -> Case:
    m = len(sample.X)
    # With few unlabeled rows, the judge knows every optimum however many rows are labeled.
    few_unlabeled = m - pick(rng, 4, 6)
    l = pick(rng, 4 + m // 20, 10 + m // 20, 2 + m // 3, few_unlabeled if m <= 300 else m // 2)
    if mostly_labeled:
        l = 2 * m // 3
    y = sample.signs(max(2, min(m - 1, l)))
    if method == "s3vm-p":
        sample = replace(sample, X=drawn_in(sample.X, len(y)))
    inputs, unit = seeded_kernel(rng, sample)
    return parted(inputs | {"y": y, "C": unit * pick(rng, 0.3, 1, 10, 10)})


def _narrow_kernel(method: str, rng: Generator, m: int) -> Case:
    """Most rows are so many widths apart that the kernel has lost their distances."""
    case = joined(method_on(method, rng, blobs(rng, m, d=pick(rng, 1, 2, 2), c=2)))
    hops = Leaves.of_distances(distance_matrix(case["X"])).heights
    # At 4.5 widths a Gaussian is below 1e-8, and differences in it are below a tie's 1e-9.
    width = float(np.quantile(hops, rng.uniform(0.4, 0.8))) / 4.5
    return parted(case | {"kernel": "gaussian", "width": width, "C": pick(rng, 1.0, 10.0)})


def _sorted(build: Callable[[Generator, int], Case], rng: Generator, m: int) -> Case:
    """The labeled rows are sorted by class, and the others by their last column."""
    case = build(rng, m)
    X_labeled, y, X_unlabeled = case["X_labeled"], case["y"], case["X_unlabeled"]
    direction = pick(rng, 1, -1)
    by_class, by_column = np.argsort(direction * y), np.argsort(direction * X_unlabeled[:, -1])
    in_order = {"X_labeled": X_labeled[by_class], "y": y[by_class]}
    return case | in_order | {"X_unlabeled": X_unlabeled[by_column]}


def _moved(
    build: Callable[[Generator, int], Case], factor: float, offset: float, rng: Generator, m: int
) -> Case:
    """The same problem in other units, or away from the origin."""
    case = joined(build(rng, m))
    # A plain solver would lose the digits of a linear kernel in such units, or so far out.
    moved = {"X": case["X"] * factor + offset, "width": case["width"] * factor}
    return parted(case | moved | {"kernel": "gaussian"})


def _behind_zeros(build: Callable[[Generator, int], Case], rng: Generator, m: int) -> Case:
    """Constant columns come first, so the first few columns, or the first 256, show nothing."""
    case = joined(build(rng, m))
    return parted(case | {"X": np.hstack([np.zeros((m, pick(rng, 20, 260))), case["X"]])})


def _from_dual(method: str, dual: Kind, rng: Generator, m: int) -> Case:
    """A hard problem for the solver, with the labels of its last rows hidden.

    With 6 unlabeled rows the judge knows TSVM's optima. More of them show more of the SVM.
    """
    case = dual.build(rng, m)
    l = m - pick(rng, 6, m // 3)
    y = case["y"][:l]
    if len(set(y)) < 2:  # A rare class has lost all its labels.
        y[0] *= -1
    X = drawn_in(case["X"], l) if method == "s3vm-p" else case["X"]
    return parted(case | {"X": X, "y": y, "C": case["C"].min()})


def _other_kernel(case: Case) -> Case:
    return case | {"kernel": "linear" if case["kernel"] == "gaussian" else "gaussian"}


def _one_label_fewer(case: Case) -> Case:
    fewer = parted(joined(case) | {"y": case["y"][:-1]})
    return fewer if len(set(fewer["y"])) == 2 else case


# A cache must not answer any of these with what it kept from the case before. The case itself is
# sent between them, so that each differs from the last in one thing alone.
_CHANGES: Sequence[Callable[[Case], Case]] = (
    lambda case: case | {"width": case["width"] / 6},
    _other_kernel,
    lambda case: case | {"C": case["C"] / 50},
    lambda case: case | {"y": -case["y"]},
    _one_label_fewer,
    lambda case: case | {"X_unlabeled": case["X_unlabeled"][::-1]},
    lambda case: case | {"X_labeled": case["X_labeled"][::-1]},
)
AGAIN = [vary for change in _CHANGES for vary in (dict, change)]
# Each factor and offset, for the reasons that `usual_kinds` has.
MOVES = {"small units": (1e-9, 0), "large units": (1e10, 0), "far from the origin": (1, FAR)}
HARD_DUALS = ("slow, linear", "slow, Gaussian", "extreme costs", "small kernel", "large kernel")
CROSS_SECTIONS: dict[str, Shape] = {
    "clouds": blobs,
    "many features": many_features,
    "duplicates": duplicates,
}


def method_kinds(method: str) -> list[Kind]:
    late_columns = partial(_behind_zeros, partial(tiny_method, method, extreme=False))
    return [
        Kind("hard", "a narrow kernel", repeated(SMALL, 3), partial(_narrow_kernel, method)),
        Kind("hard", "few rows, in the last columns", repeated((12, 15, 18), 10), late_columns),
        *usual_kinds(partial(method_on, method), FAR),
        *_solver_kinds(method),
        *_known_answer_kinds(method),
    ]


def _solver_kinds(method: str) -> list[Kind]:
    """Those on which a shortcut in the SVM shows: it has many labels, or is hard to solve."""

    def labeled(shape: Shape, rng: Generator, m: int) -> Case:
        return method_on(method, rng, shape(rng, m), mostly_labeled=True)

    overlapping = partial(labeled, partial(blobs, d=3, c=2, apart=2))

    def tiny_multipliers(rng: Generator, m: int) -> Case:
        """They are below a threshold of 1e-6, but their sum is far above cvxopt's tolerance."""
        case = joined(overlapping(rng, m))
        return parted(case | {"X": 500 * case["X"], "kernel": "linear", "C": 8e-7})

    kinds = [
        Kind("large", "many labels, sorted", LARGE, partial(_sorted, overlapping)),
        Kind("large", "many labels and features", LARGE[:-1], partial(labeled, many_features)),
        Kind("hard", "the same rows again", (36, 100), overlapping, variations=AGAIN),
    ]
    kinds.append(Kind("hard", "tiny multipliers", MEDIUM[2:5], tiny_multipliers))
    for dual in DUAL_KINDS:
        if dual.name in HARD_DUALS:
            sizes = [m for m in dual.sizes if m <= 300]  # TSVM solves each some twenty times.
            if method == "svm":  # It is quick, and a rough solve changes a label only now and then.
                sizes = repeated(sizes, 4)
            kinds.append(replace(dual, sizes=sizes, build=partial(_from_dual, method, dual)))
    return kinds


def _known_answer_kinds(method: str) -> list[Kind]:
    kinds = [
        Kind("hard", "two strips, linear", EVERY_SIZE[::2], partial(strips, "linear")),
        Kind("large", "two strips, Gaussian", EVERY_SIZE[1::2], partial(strips, "gaussian")),
        Kind("hard", "a lone label", repeated(MEDIUM, 2), partial(lone_label, method)),
        Kind("hard", "a rare class", EVERY_SIZE[4::2], partial(rare_class, blobs)),
    ]
    # S3VM-p departs from the SVM on a rare class, and the other methods on strips.
    name, known = ("a rare class", rare_class) if method == "s3vm-p" else ("strips", thick_strips)
    for section, shape in CROSS_SECTIONS.items():
        kinds.append(Kind("large", f"{name} of {section}", LARGE, partial(known, shape)))
    of_clouds = partial(known, blobs)
    kinds.append(Kind("large", f"{name}, sorted", repeated(LARGE, 2), partial(_sorted, of_clouds)))
    kinds.append(Kind("hard", f"{name} again", (50, 100), of_clouds, variations=AGAIN))
    late = partial(_behind_zeros, of_clouds)
    kinds.append(Kind("hard", f"{name}, in the last columns", repeated(SMALL[1:4], 2), late))
    for how, (factor, offset) in MOVES.items():
        build = partial(_moved, of_clouds, factor, offset)
        kinds.append(Kind("hard", f"{name}, {how}", MEDIUM[1:5], build, needs_double=True))
    if method == "s3vm-p":
        mixed = partial(_sorted, partial(rare_class, blobs, mixed=True))
        kinds.append(Kind("large", "mixed labels, sorted", repeated(LARGE[2:], 2), mixed))
        kinds.append(
            Kind("hard", "remote rows", repeated(LARGE[1:-1], 3), remote_rows, needs_double=True)
        )
    if method == "s3vm-us":
        nearly_tied = partial(strips, "linear", nearly_tied=True)
        kinds.append(Kind("hard", "two strips, nearly tied", SMALL, nearly_tied, needs_double=True))
        kinds.append(Kind("large", "one disputed row", LARGE[2:-1], one_dispute))
    return kinds
