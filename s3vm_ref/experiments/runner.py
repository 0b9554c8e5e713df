"""Run an experiment's cells as independent joblib tasks, and write its folder."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from joblib.externals.loky import get_reusable_executor
from joblib.parallel import get_active_backend

from ..base.validation import check_choice, with_default_float_errors
from ..base.writing import write_whole
from .data import Dataset
from .entries import Entry, entries_for
from .figures import draw_figures
from .journal import Journal
from .latex import as_latex
from .markdown import as_markdown
from .results import Compared, Results, Setting, accuracies_csv
from .runs import EPSILONS, Cell, cells_of, check_list, checked_datasets
from .significance import p_values_csv

__all__ = ["reproduce"]

PAPER_METHODS = ("svm", "tsvm", "s3vm-c", "s3vm-p", "s3vm-us")


@with_default_float_errors
def reproduce(
    datasets: Sequence[str | Dataset],
    out: Path | str,
    *,
    labels: Sequence[int] = (10, 100),
    methods: Sequence[Any] = PAPER_METHODS,
    rules: Sequence[Any] = (),
    proposals: Sequence[Any] = (),
    baseline: str = "svm",
    names: Mapping[str, str] | None = None,
    protocol: str = "tables",
    seed: int = 0,
    jobs: int = -1,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Results:
    """Write the tables and the figures into `out`, computing only what it lacks.

    - `datasets`: sets, or the names of ours.
    - `labels`: the numbers of labeled rows.
    - `methods`: names, methods that `guarded` has made, estimators, or functions
      `f(X_labeled, y, X_unlabeled)`. The SVM always runs.
    - `rules`: as for `guarded`. Each guards each of the `proposals`, which are like `methods`,
      or else TSVM.
    - `baseline`: the name of the method that the others are tested against.
    - `names`: from a method's name to the one that tables and legends show.
    - `progress`: gets the cells done and the cells to do.

    Your own code may also be named as "MODULE:NAME". It is run afresh each time.
    """
    sets = checked_datasets(datasets, labels, protocol, seed)
    for name, given in {"methods": methods, "rules": rules, "proposals": proposals}.items():
        check_list(name, given)
    entries = entries_for(methods, rules, proposals)
    check_choice("baseline, which is among the methods that run,", baseline, entries)
    for method in names or {}:
        check_choice("each method in names", method, entries)
    compared = Compared(list(entries), baseline, names or {})
    cells = [c for data in sets for c in cells_of(data, sorted(set(labels)), protocol, seed)]
    out = Path(out)
    out.mkdir(parents=True, exist_ok=True)
    accuracy = _compute(cells, entries, Journal(out), jobs, progress)

    results: Results = {}
    for cell in cells:
        accuracies = results.setdefault(Setting(cell.data.name, cell.n_labeled, cell.kernel), {})
        figure3 = EPSILONS if "s3vm-us" in entries and cell.n_labeled == 10 else {}
        for name in dict.fromkeys([*entries, *figure3]):  # each name once
            accuracies.setdefault(name, []).append(accuracy[cell.key][name])
    write_whole(out / "results.csv", accuracies_csv(results, compared.methods).encode())
    write_whole(out / "p-values.csv", p_values_csv(results, compared).encode())
    write_whole(out / "tables.md", as_markdown(results, compared, protocol).encode())
    write_whole(out / "tables.tex", as_latex(results, compared).encode())
    draw_figures(results, compared, out)
    return results


def _compute(
    cells: Sequence[Cell],
    entries: Mapping[str, Entry],
    journal: Journal,
    jobs: int,
    progress: Callable[[int, int], object],
) -> dict[str, dict[str, float]]:
    """Each cell's accuracies, by its key. The journal keeps those of our own methods alone."""
    afresh = [name for name, entry in entries.items() if not entry.is_built_in]
    tasks, accuracy = [], {cell.key: dict(journal.accuracy[cell.key]) for cell in cells}
    for cell in cells:
        lacking = [name for name in entries if name in afresh or name not in accuracy[cell.key]]
        if lacking:
            tasks.append(delayed(cell.run)([entries[name].method for name in lacking]))
    if afresh:
        get_reusable_executor().shutdown()  # An idle worker may hold the code as it was before.

    progress(0, len(tasks))
    with closing(_in_parallel(tasks, jobs)) as finished:  # An interruption ends the workers too.
        for done, (key, found) in enumerate(finished, 1):
            accuracy[key] |= found
            to_keep = {name: found[name] for name in found if name not in afresh}
            if to_keep:
                journal.add(key, to_keep)
            progress(done, len(tasks))
    return accuracy


def _in_parallel(tasks: list[Any], jobs: int) -> Any:
    """A generator of the tasks' results, each as soon as it is ready."""
    # Mixing large and small sets makes the time so far a fair guide to the time left.
    mixed = (tasks[i] for i in np.random.default_rng(0).permutation(len(tasks)))
    options: dict[str, Any] = {"n_jobs": jobs}
    if jobs == 1:
        # joblib would run a single job in this process, whose BLAS threads round differently.
        options = {"n_jobs": 2, "pre_dispatch": 1}  # two workers, but one task at a time
    if not get_active_backend()[0].supports_return_generator:
        options["backend"] = "loky"  # "multiprocessing" gives no result before the last is ready.
    return Parallel(**options, batch_size=1, return_as="generator_unordered")(mixed)
