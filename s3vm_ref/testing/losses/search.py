"""Try inputs from the smallest upwards, until a rule is less accurate than the SVM on one."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Floats, Ints
from ...base.own_code import call, name_of
from ...base.validation import check_count, with_default_float_errors
from ...kernels import distances
from ...pipeline import Settings, transduce_each
from ...pipeline.own_rules import RuleFunction, apply_rule, as_rule
from ...structure import path_lengths, single_linkage
from .inputs import every_layout, every_prediction, random_layout, random_predictions
from .loss import Loss
from .paper_rules import PaperRule

Assumption: TypeAlias = Callable[[Ints, Floats], ArrayLike | None]
FEWEST_ROWS = 3  # a label of each class, and a row to label
MOST_EXHAUSTIVE_ROWS = 7  # Each further row multiplies the time by about thirty.
EFFORT_TO_SHRINK = 10  # Once there is a loss, each smaller size gets so many times the cases.


def cluster_assumption(y: Ints, X: Floats) -> Ints:
    """Each unlabeled row's class is the sign of its t: that of the first label that it joins.

    A row that joins both classes at once has t = 0, and no class.
    """
    paths = path_lengths(single_linkage(distances(X)), y)
    return np.asarray(np.sign(paths.n - paths.p)[len(y) :])


@dataclass(frozen=True)
class LossSearch:
    """What was searched. Print it to read that in words."""

    loss: Loss | None
    tried: dict[int, int]  # the number of inputs that met the assumption, by their number of rows
    # With at most this many rows there is no loss, if the rule and the assumption see only which
    # clusters merge at which step. None if no size is proved.
    proved_rows: int | None

    def __str__(self) -> str:
        proved = [m for m in self.tried if m <= (self.proved_rows or 0)]
        others = [m for m in self.tried if m not in proved]
        lines = [f"Found a loss on {len(self.loss.X)} rows." if self.loss else "Found no loss."]
        if proved:
            lines += [
                f"No loss in {self._inputs(proved)}: every dendrogram, with any two predictions.",
                "That is a proof if the rule and the assumption see only which clusters merge at",
                "which step, and not the distances or the order of the rows.",
            ]
        if others:
            lines.append(f"Tried without proof: {self._inputs(others)}.")
        return "\n".join(lines)

    def _inputs(self, sizes: list[int]) -> str:
        rows = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else sizes[0]
        return f"{sum(self.tried[m] for m in sizes):,} inputs of {rows} rows"


def find_loss(rule: str | RuleFunction, **options: Any) -> Loss | None:
    """The smallest input found on which the rule is less accurate than the SVM, or None.

    `search_for_loss` explains the options, and also tells what was searched.
    """
    return search_for_loss(rule, **options).loss


@with_default_float_errors
def search_for_loss(
    rule: str | RuleFunction,
    *,
    assumption: Assumption = cluster_assumption,
    real_machines: bool = False,
    exhaustive_rows: int = 5,
    most_rows: int = 20,
    cases: int = 400,
    seed: int = 0,
    **options: Any,
) -> LossSearch:
    """Look for a loss of a function `rule(y_svm, y_s3vm, y, X)`, or of a paper's rule by its name.

    - `assumption(y, X)`: the true class of each unlabeled row. A row with the class 0 does not
      count, and None leaves out the whole input.
    - `real_machines`: whether the predictions come from the SVM and TSVM. Otherwise they are free.
    - `exhaustive_rows`: up to this many rows, every dendrogram is tried, with every two free
      predictions.
    - `cases`: the number of random inputs of each size, up to `most_rows`.
    - `options`: those of `transduce`, for a paper's rule and for the real machines.
    """
    check_count("exhaustive_rows", exhaustive_rows, least=0)
    if exhaustive_rows > MOST_EXHAUSTIVE_ROWS:
        raise ValueError(f"exhaustive_rows may be at most {MOST_EXHAUSTIVE_ROWS}: more take days")
    check_count("most_rows", most_rows, least=FEWEST_ROWS)
    check_count("cases", cases)
    as_rule(rule)  # It refuses what is no rule.
    settings = Settings(seed=seed, **options)
    if options and callable(rule) and not real_machines:
        raise ValueError(f"{', '.join(options)} would reach nothing: give it to your rule itself")
    function = rule if callable(rule) else PaperRule(rule, **options)
    machines = settings if real_machines else None
    search = _Search(function, assumption, machines, np.random.default_rng(seed))

    # Step 1: take each size in turn, up to the first loss.
    loss, searched_whole = None, FEWEST_ROWS - 1
    for m in range(FEWEST_ROWS, most_rows + 1):
        is_exhaustive = m <= exhaustive_rows
        every = search.every_input(m) if is_exhaustive else []
        # Random inputs follow even then, since a rule may see more than the dendrogram.
        loss = search.first_loss(chain(every, search.draw(m, cases)))
        if loss:
            break
        if is_exhaustive:
            searched_whole = m
    if not search.tried:
        raise ValueError(f"no input met the assumption {name_of(assumption)}")

    # Step 2: try one row fewer, for as long as that loses too. Start from the loss's own rows.
    while loss and len(loss.X) - 1 > searched_whole:
        drawn = search.draw(len(loss.X) - 1, EFFORT_TO_SHRINK * cases)
        smaller = search.first_loss(chain(search.without_one_row(loss), drawn))
        if smaller is None:
            break
        loss = smaller

    sees_distances = real_machines or name_of(function).startswith(("s3vm-c", "s3vm-p"))
    is_proof = searched_whole >= FEWEST_ROWS and not sees_distances
    return LossSearch(
        loss, dict(sorted(search.tried.items())), searched_whole if is_proof else None
    )


Input: TypeAlias = tuple[Ints, Ints, Ints, Floats, Ints]  # y_svm, y_s3vm, y, X and the truth


@dataclass(frozen=True)
class _Search:
    rule: RuleFunction
    assumption: Assumption
    machines: Settings | None  # those of the real machines, or None for free predictions
    rng: np.random.Generator
    tried: Counter[int] = field(default_factory=Counter)  # inputs, by their number of rows

    def first_loss(self, inputs: Iterable[Input]) -> Loss | None:
        for y_svm, y_s3vm, y, X, truth in inputs:
            self.tried[len(X)] += 1
            labels = apply_rule(self.rule, y_svm, y_s3vm, y, X).labels
            if np.sum(labels == truth) < np.sum(y_svm == truth):
                return Loss(self.rule, y_svm, y_s3vm, y, X, truth, labels)
        return None

    def every_input(self, m: int) -> Iterator[Input]:
        for y, X in every_layout(m):
            truth = self.truth(y, X)
            if truth is not None:
                pairs = [self.predict(y, X)] if self.machines else every_prediction(len(truth))
                for y_svm, y_s3vm in pairs:
                    yield y_svm, y_s3vm, y, X, truth

    def draw(self, m: int, cases: int) -> Iterator[Input]:
        for _ in range(cases):
            y, X = random_layout(m, self.rng)
            truth = self.truth(y, X)
            if truth is not None:
                pair = self.predict(y, X) if self.machines else random_predictions(truth, self.rng)
                yield *pair, y, X, truth

    def without_one_row(self, loss: Loss) -> Iterator[Input]:
        for dropped in range(len(loss.X)):
            kept = np.arange(len(loss.X)) != dropped
            L, U = np.split(kept, [len(loss.y)])
            y, X = loss.y[L], loss.X[kept]
            truth = self.truth(y, X) if len(set(y)) == 2 and U.any() else None
            if truth is not None:
                as_before = loss.y_svm[U], loss.y_s3vm[U]
                y_svm, y_s3vm = self.predict(y, X) if self.machines else as_before
                yield y_svm, y_s3vm, y, X, truth

    def truth(self, y: Ints, X: Floats) -> Ints | None:
        """The assumption's answer, checked. None if it gives no row a class."""
        who, u = f"the assumption {name_of(self.assumption)}", len(X) - len(y)
        answer = call(who, self.assumption, y.copy(), X.copy())
        if answer is None:
            return None
        truth = np.asarray(answer)
        if truth.shape != (u,) or truth.dtype == bool or not set(truth.tolist()) <= {-1, 0, 1}:
            raise ValueError(f"{who} must give -1, 0 or +1 for each of {u} rows, not {answer!r}")
        return truth.astype(np.int64) if truth.any() else None

    def predict(self, y: Ints, X: Floats) -> tuple[Ints, Ints]:
        assert self.machines is not None
        result = transduce_each(X[: len(y)], y, X[len(y) :], ["tsvm"], self.machines)["tsvm"]
        return result.svm_labels, result.labels
