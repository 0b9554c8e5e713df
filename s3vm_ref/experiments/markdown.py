"""The accuracies in Markdown, beside the paper's figures, with their summaries and tests."""

from collections.abc import Iterable, Sequence

import numpy as np

from .data import BENCHMARK, PAPER, UNAVAILABLE
from .results import Compared, Results, Setting, gains, mean_accuracy, only, published, values_of
from .significance import (
    across_sets,
    across_sets_caption,
    across_sets_table,
    p_value,
    verdict,
    win_tie_loss,
)

MARKS = {1: " ▲", 0: "", -1: " ▼"}  # for a win, a tie and a loss
PAPERS_TABLES = {10: "Table 1: ", 100: "Table 2: "}  # by their numbers of labels


def as_markdown(results: Results, compared: Compared, protocol: str) -> str:
    # Under its own defaults the project runs another experiment, which the paper has no figure for.
    paper = {} if protocol == "defaults" else published()
    in_paper = {s: r for s, r in results.items() if s.dataset in PAPER + UNAVAILABLE}
    others = {s: r for s, r in results.items() if s not in in_paper}
    missing = [name for name in PAPER + UNAVAILABLE if all(s.dataset != name for s in results)]
    baseline = compared.baseline_in_words
    parts = [
        f"# Accuracy under the protocol `{protocol}`",
        "Mean ± standard deviation over the splits, in percent; the paper's mean is in brackets. "
        f"▲ and ▼ mark a significant win or loss against {baseline} (paired t-test, 95%).",
        f"Sets of the paper that were not run: {', '.join(missing) or 'none'}.",
    ]
    for title, group in (("The paper's sets", in_paper), ("Other sets", others)):
        if group and compared.rivals:
            parts += [
                f"## {title} against {baseline}: {len(group)} settings",
                _summary(group, compared),
            ]
    if tests := across_sets(results, compared):
        header, *rows = across_sets_table(tests, compared)
        parts += [
            "## Across data sets",
            across_sets_caption(tests, compared),
            _markdown(header, rows),
        ]
    if differences := _differences(results, paper):
        parts += ["## Distance from the paper, in points", _agreement(differences, compared)]
        parts += ["The largest differences:", _largest(differences, compared)]
    for n_labeled in values_of(results, "n_labeled"):
        table, number = only(results, n_labeled=n_labeled), PAPERS_TABLES.get(n_labeled, "")
        parts += [f"## {number}{n_labeled} labels", _accuracies(table, compared, paper)]
        if compared.rivals:
            parts += [f"The p-values against {baseline}:", _p_values(table, compared)]
    return "\n\n".join(parts) + "\n"


def _markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = [[str(cell).replace("|", r"\|") for cell in line] for line in lines]
    return "\n".join("| " + " | ".join(line) + " |" for line in cells)


def _name(setting: Setting) -> str:
    return ", ".join(map(str, setting))


def _accuracies(
    results: Results, compared: Compared, paper: dict[tuple[Setting, str], float]
) -> str:
    methods, baseline = compared.methods, compared.baseline

    def entry(setting: Setting, method: str) -> str:
        ours, mark = results[setting][method], MARKS[verdict(results[setting], method, baseline)]
        theirs = f" ({paper[setting, method]})" if (setting, method) in paper else ""
        return f"{np.mean(ours):.1f} ± {np.std(ours, ddof=1):.1f}{mark}{theirs}"

    rows = [[s.dataset, s.kernel, *(entry(s, method) for method in methods)] for s in results]
    rows.append(["mean", "", *(f"{mean_accuracy(results, method):.1f}" for method in methods)])
    counts = ["" if m == baseline else win_tie_loss(results, m, baseline) for m in methods]
    rows.append(["win/tie/loss", "", *counts])
    return _markdown(["Set", "Kernel", *map(compared.name, methods)], rows)


def _p_values(results: Results, compared: Compared) -> str:
    rows = [
        [s.dataset, s.kernel, *(f"{p_value(r, m, compared.baseline):.2g}" for m in compared.rivals)]
        for s, r in results.items()
    ]
    return _markdown(["Set", "Kernel", *map(compared.name, compared.rivals)], rows)


def _summary(results: Results, compared: Compared) -> str:
    sizes, baseline = values_of(results, "n_labeled"), compared.baseline
    rows = []
    for method in compared.rivals:
        gain = {setting: gains(r, method, baseline).mean() for setting, r in results.items()}
        means = [np.mean([g for s, g in gain.items() if s.n_labeled == size]) for size in sizes]
        worst = min(gain, key=lambda setting: gain[setting])
        figures = [*(f"{mean:+.2f}" for mean in means), f"{gain[worst]:+.2f} ({_name(worst)})"]
        rows.append([compared.name(method), win_tie_loss(results, method, baseline), *figures])
    columns = [f"Mean gain, {size} labels" for size in sizes]
    return _markdown(["Method", "Win/tie/loss", *columns, "Worst setting"], rows)


def _differences(
    results: Results, paper: dict[tuple[Setting, str], float]
) -> dict[tuple[Setting, str], float]:
    """Our mean accuracy less the paper's, wherever both have one."""
    return {
        (setting, method): float(np.mean(results[setting][method])) - theirs
        for (setting, method), theirs in paper.items()
        if method in results.get(setting, {})
    }


def _agreement(differences: dict[tuple[Setting, str], float], compared: Compared) -> str:
    rows = []
    for official, splits in ((True, "benchmark, official"), (False, "UCI, random")):
        for method in compared.methods:
            sizes = [
                abs(difference)
                for (setting, name), difference in differences.items()
                if name == method and (setting.dataset in BENCHMARK) == official
            ]
            if sizes:
                mean, worst = f"{np.mean(sizes):.2f}", f"{max(sizes):.2f}"
                rows.append([splits, compared.name(method), len(sizes), mean, worst])
    return _markdown(["Sets and splits", "Method", "Settings", "Mean", "Worst"], rows)


def _largest(differences: dict[tuple[Setting, str], float], compared: Compared) -> str:
    ranked = sorted(differences.items(), key=lambda item: -abs(item[1]))[:10]
    rows = [[_name(setting), compared.name(m), f"{d:+.1f}"] for (setting, m), d in ranked]
    return _markdown(["Setting", "Method", "Ours minus the paper's"], rows)
