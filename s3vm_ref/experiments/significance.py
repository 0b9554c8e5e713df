"""Does a method differ from the baseline: in one setting, and across data sets?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import friedmanchisquare, rankdata, ttest_rel, wilcoxon

from .results import (
    Accuracies,
    Compared,
    Results,
    Setting,
    as_csv,
    gains,
    mean_accuracy,
    only,
    values_of,
)

LEVEL = 0.05  # the paper's: a smaller p-value is significant
DIGITS = 9  # Accuracies that differ only past this digit are equal, but for rounding.


def p_value(accuracies: Accuracies, method: str, baseline: str = "svm") -> float:
    """Of the two-sided paired t-test over the splits."""
    gain = gains(accuracies, method, baseline).round(DIGITS)
    # With no variance the test is undefined: identical results tie, and a constant gain is certain.
    if np.ptp(gain) == 0:
        return 1.0 if gain[0] == 0 else 0.0
    return float(ttest_rel(accuracies[method], accuracies[baseline]).pvalue)


def verdict(accuracies: Accuracies, method: str, baseline: str = "svm") -> int:
    """+1 for a significant win over the baseline, -1 for a loss, and 0 for a tie."""
    if p_value(accuracies, method, baseline) >= LEVEL:
        return 0
    return int(np.sign(gains(accuracies, method, baseline).mean()))


def win_tie_loss(results: Results, method: str, baseline: str = "svm") -> str:
    """The numbers of settings, as in 3/37/0."""
    verdicts = [verdict(accuracies, method, baseline) for accuracies in results.values()]
    return "/".join(str(verdicts.count(outcome)) for outcome in (1, 0, -1))


def p_values_csv(results: Results, compared: Compared) -> str:
    rows: list[list[object]] = [[*Setting._fields, "method", "baseline", "gain", "p_value"]]
    for setting, accuracies in results.items():
        for method in compared.rivals:
            pair = method, compared.baseline
            gain, p = gains(accuracies, *pair).mean(), p_value(accuracies, *pair)
            rows.append([*setting, *pair, f"{gain:.6f}", f"{p:.6g}"])
    return as_csv(rows)


@dataclass(frozen=True)
class AcrossSets:
    """Demšar's (2006) tests, on one mean accuracy for each data set and method."""

    title: str  # of the settings that those means are taken over
    sets: int
    ranks: dict[str, float]  # each method's mean rank; the most accurate on a set has rank 1
    friedman: float | None  # the p-value that any methods differ. It needs three of them.
    wilcoxon: dict[str, float]  # each rival's p-value against the baseline, by Holm's correction


def across_sets(results: Results, compared: Compared) -> list[AcrossSets]:
    """For each number of labels and kernel, and then for all of them together.

    The settings of one data set are not independent, so a set never counts twice in a test.
    """
    if len(values_of(results, "dataset")) < 2 or not compared.rivals:
        return []
    groups = {
        f"{n_labeled} labels, {kernel}": only(results, n_labeled=n_labeled, kernel=kernel)
        for n_labeled in values_of(results, "n_labeled")
        for kernel in values_of(results, "kernel")
    }
    if len(groups) > 1:
        groups["all settings"] = results
    return [_test(title, group, compared) for title, group in groups.items()]


def _test(title: str, results: Results, compared: Compared) -> AcrossSets:
    sets = [only(results, dataset=name) for name in values_of(results, "dataset")]
    means = {m: np.array([mean_accuracy(one, m) for one in sets]) for m in compared.methods}
    table = np.round(list(means.values()), DIGITS)  # methods x sets
    ranks = rankdata(-table, axis=0).mean(axis=1)

    # Neither test is defined where all accuracies are equal, and then nothing differs.
    friedman = None
    if len(table) >= 3:
        friedman = float(friedmanchisquare(*table).pvalue) if np.any(table != table[0]) else 1.0
    differences = [(means[m] - means[compared.baseline]).round(DIGITS) for m in compared.rivals]
    p_values = [float(wilcoxon(d).pvalue) if d.any() else 1.0 for d in differences]
    corrected = dict(zip(compared.rivals, holm(p_values)))
    return AcrossSets(title, len(sets), dict(zip(means, ranks)), friedman, corrected)


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct for n tests: the smallest p-value times n, the next times n - 1, and so on."""
    corrected, largest = list(p_values), 0.0
    for done, i in enumerate(np.argsort(p_values)):
        largest = max(largest, (len(p_values) - done) * p_values[i])  # They keep their order.
        corrected[i] = min(1.0, largest)
    return corrected


def across_sets_table(tests: Sequence[AcrossSets], compared: Compared) -> list[list[str]]:
    """With its header: a column for each test, and a row for each method's rank and p-value."""

    def entry(test: AcrossSets, method: str) -> str:
        p = f" (p = {test.wilcoxon[method]:.2g})" if method in test.wilcoxon else ""
        return f"{test.ranks[method]:.2f}{p}"

    rows = [["Method", *(test.title for test in tests)]]
    rows += [[compared.name(m), *(entry(test, m) for test in tests)] for m in compared.methods]
    if tests[0].friedman is not None:
        rows.append(["Friedman", *(f"p = {test.friedman:.2g}" for test in tests)])
    return rows


def across_sets_caption(tests: Sequence[AcrossSets], compared: Compared) -> str:
    return (
        f"Mean ranks over {tests[0].sets} data sets; 1 is the best. Friedman's test asks whether "
        "any of three or more methods differ. If they do, the p-value beside a rank says whether "
        f"that method differs from {compared.baseline_in_words} (Wilcoxon's signed-rank "
        "test, with Holm's correction in each column)."
    )
