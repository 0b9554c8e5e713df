"""The checks' real, hard and large inputs, for properties of your own. A seed fixes each."""

from collections.abc import Iterator, Sequence

from numpy.random import Generator

from ..base.validation import check_choice, check_count
from .components import COMPONENTS
from .components.dual.inputs import FAR
from .engine.budget import ladder
from .engine.cases import Case, Kind
from .engine.samples import Sample, usual_kinds
from .strategies import DrawnProblem

TIER_NAMES = ("real", "hard", "large")


def seeded_problems(
    tier: str, *, most_rows: int = 300, labeled: int = 10, seed: int = 0
) -> Iterator[tuple[str, DrawnProblem]]:
    """The problems of the tier "real", "hard" or "large", each after its name, smallest first.

    Each has `labeled` labels of -1 and +1, or fewer if it has few rows, and the hidden `truth`.
    """
    check_count("labeled", labeled, least=2)

    def with_truth(rng: Generator, sample: Sample) -> Case:
        return {"X": sample.X, "classes": sample.signs(len(sample.X))}

    kinds = [kind for kind in usual_kinds(with_truth, FAR) if not kind.needs_claim]
    for name, case in _built(kinds, tier, most_rows, seed):
        l = min(labeled, len(case["X"]) // 2)
        yield name, DrawnProblem(case["X"], case["classes"][:l], case["classes"][l:])


def seeded_cases(
    component: str, tier: str, *, most_rows: int = 300, inputs: str = "matrix", seed: int = 0
) -> Iterator[tuple[str, Case]]:
    """The same for one component, such as "dual": the arguments that its check would pass."""
    check_choice("component", component, COMPONENTS)
    taking = COMPONENTS[component].taking(inputs)
    for name, case in _built(taking.fitting_kinds, tier, most_rows, seed):
        yield name, taking.arguments(case)


def _built(
    kinds: Sequence[Kind], tier: str, most_rows: int, seed: int
) -> Iterator[tuple[str, Case]]:
    check_choice("tier", tier, TIER_NAMES)
    for rung in ladder(kinds, most_rows, seed):
        if rung.tier == tier:
            yield f"{rung.kind}, {rung.m} rows", rung.build()
