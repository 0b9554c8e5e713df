"""Tables 1 and 2 in Markdown, beside the paper's figures, with their summaries."""

from collections.abc import Iterable, Sequence

import numpy as np

from .data import BENCHMARK, PAPER, UNAVAILABLE
from .results import Results, Setting, gains, published, verdict

MARKS = {1: " ▲", 0: "", -1: " ▼"}  # for a win, a tie and a loss


def as_markdown(results: Results, methods: Sequence[str], protocol: str) -> str:
    # Under its own defaults the project runs another experiment, which the paper has no figure for.
    paper = {} if protocol == "defaults" else published()
    in_paper = {s: r for s, r in results.items() if s.dataset in PAPER + UNAVAILABLE}
    others = {s: r for s, r in results.items() if s not in in_paper}
    missing = [name for name in PAPER + UNAVAILABLE if all(s.dataset != name for s in results)]
    parts = [
        f"# Accuracy under the protocol `{protocol}`",
        "Mean ± standard deviation over the splits, in percent; the paper's mean is in brackets. "
        "▲ and ▼ mark a significant win or loss against the SVM (paired t-test, 95%).",
        f"Sets of the paper that were not run: {', '.join(missing) or 'none'}.",
    ]
    for title, group in (("The paper's sets", in_paper), ("Other sets", others)):
        if group and len(methods) > 1:
            parts += [
                f"## {title} against the SVM: {len(group)} settings",
                _summary(group, methods),
            ]
    if differences := _differences(results, paper):
        parts += ["## Distance from the paper, in points", _agreement(differences, methods)]
        parts += ["The largest differences:", _largest(differences)]
    for number, n_labeled in ((1, 10), (2, 100)):
        if table := {s: r for s, r in results.items() if s.n_labeled == n_labeled}:
            parts += [f"## Table {number}: {n_labeled} labels", _accuracies(table, methods, paper)]
    return "\n\n".join(parts) + "\n"


def _markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def _name(setting: Setting) -> str:
    return ", ".join(map(str, setting))


def _counts(results: Results, method: str) -> str:
    """Wins, ties and losses against the SVM, as in 3/37/0."""
    verdicts = [verdict(accuracies, method) for accuracies in results.values()]
    return "/".join(str(verdicts.count(outcome)) for outcome in MARKS)


def _accuracies(
    results: Results, methods: Sequence[str], paper: dict[tuple[Setting, str], float]
) -> str:
    def entry(setting: Setting, method: str) -> str:
        ours, mark = results[setting][method], MARKS[verdict(results[setting], method)]
        theirs = f" ({paper[setting, method]})" if (setting, method) in paper else ""
        return f"{np.mean(ours):.1f} ± {np.std(ours, ddof=1):.1f}{mark}{theirs}"

    rows = [[s.dataset, s.kernel, *(entry(s, method) for method in methods)] for s in results]
    means = [np.mean([np.mean(r[method]) for r in results.values()]) for method in methods]
    rows.append(["mean", "", *(f"{mean:.1f}" for mean in means)])
    rows.append(["win/tie/loss", "", "", *(_counts(results, method) for method in methods[1:])])
    return _markdown(["Set", "Kernel", *methods], rows)


def _summary(results: Results, methods: Sequence[str]) -> str:
    sizes = sorted({setting.n_labeled for setting in results})
    rows = []
    for method in methods[1:]:
        gain = {setting: gains(r, method).mean() for setting, r in results.items()}
        means = [np.mean([g for s, g in gain.items() if s.n_labeled == size]) for size in sizes]
        worst = min(gain, key=lambda setting: gain[setting])
        figures = [*(f"{mean:+.2f}" for mean in means), f"{gain[worst]:+.2f} ({_name(worst)})"]
        rows.append([method, _counts(results, method), *figures])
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


def _agreement(differences: dict[tuple[Setting, str], float], methods: Sequence[str]) -> str:
    rows = []
    for official, splits in ((True, "benchmark, official"), (False, "UCI, random")):
        for method in methods:
            sizes = [
                abs(difference)
                for (setting, name), difference in differences.items()
                if name == method and (setting.dataset in BENCHMARK) == official
            ]
            if sizes:
                mean, worst = f"{np.mean(sizes):.2f}", f"{max(sizes):.2f}"
                rows.append([splits, method, len(sizes), mean, worst])
    return _markdown(["Sets and splits", "Method", "Settings", "Mean", "Worst"], rows)


def _largest(differences: dict[tuple[Setting, str], float]) -> str:
    ranked = sorted(differences.items(), key=lambda item: -abs(item[1]))[:10]
    rows = [[_name(setting), method, f"{d:+.1f}"] for (setting, method), d in ranked]
    return _markdown(["Setting", "Method", "Ours minus the paper's"], rows)
