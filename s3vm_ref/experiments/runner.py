"""Run an experiment's cells as independent joblib tasks, and write its folder."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from joblib.externals.loky import get_reusable_executor
from joblib.parallel import get_active_backend

from ..base.validation import check_choice, with_default_float_errors
from ..base.writing import write_whole
from ..pipeline import METHODS
from .data import Dataset
from .figures import draw_figures
from .journal import Journal
from .markdown import as_markdown
from .own_methods import OwnMethod
from .results import Results, Setting, as_csv
from .runs import EPSILONS, Cell, cells_of, check_experiment

__all__ = ["reproduce"]

PAPER_METHODS = ("svm", "tsvm", "s3vm-c", "s3vm-p", "s3vm-us")


@with_default_float_errors
def reproduce(
    datasets: Sequence[Dataset],
    out: Path | str,
    *,
    labels: Sequence[int] = (10, 100),
    methods: Sequence[str] = PAPER_METHODS,
    protocol: str = "tables",
    seed: int = 0,
    jobs: int = -1,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Results:
    """Write results.csv, tables.md and the figures into `out`, computing only what it lacks.

    The SVM always runs, as the baseline. A method may be your own, as "MODULE:FUNCTION"; that
    is run afresh each time. `progress` gets the cells done and the cells to do.
    """
    check_experiment(datasets, labels, protocol, seed)
    own = {name: OwnMethod.named(name) for name in methods if ":" in name}
    for method in set(methods) - set(own):
        check_choice("methods", method, [*METHODS, "MODULE:FUNCTION"])
    methods = [method for method in METHODS if method == "svm" or method in methods]
    cells = [c for data in datasets for c in cells_of(data, sorted(set(labels)), protocol, seed)]
    out = Path(out)
    out.mkdir(parents=True, exist_ok=True)
    journal = Journal(out)
    accuracy = _compute(cells, methods, [*own.values()], journal, jobs, progress)
    methods += own

    results: Results = {}
    for cell in cells:
        accuracies = results.setdefault(Setting(cell.data.name, cell.n_labeled, cell.kernel), {})
        study = EPSILONS if "s3vm-us" in methods and cell.n_labeled == 10 else {}
        for name in dict.fromkeys([*methods, *study]):
            accuracies.setdefault(name, []).append(accuracy[cell.key][name])
    write_whole(out / "results.csv", as_csv(results).encode())
    write_whole(out / "tables.md", as_markdown(results, methods, protocol).encode())
    draw_figures(results, methods, out)
    return results


def _compute(
    cells: Sequence[Cell],
    methods: Sequence[str],
    own: Sequence[OwnMethod],
    journal: Journal,
    jobs: int,
    progress: Callable[[int, int], object],
) -> dict[str, dict[str, float]]:
    """Each cell's accuracies, by its key. The journal keeps those of our own methods alone."""
    tasks, accuracy = [], {cell.key: dict(journal.accuracy[cell.key]) for cell in cells}
    for cell in cells:
        lacking = [method for method in methods if method not in accuracy[cell.key]]
        if lacking or own:
            tasks.append(delayed(cell.run)(lacking, own))
    if own:
        get_reusable_executor().shutdown()  # An idle worker may hold the code as it was before.

    own_names = {method.name for method in own}
    progress(0, len(tasks))
    with closing(_in_parallel(tasks, jobs)) as finished:  # An interruption ends the workers too.
        for done, (key, found) in enumerate(finished, 1):
            accuracy[key] |= found
            to_keep = {name: found[name] for name in found if name not in own_names}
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
        options = {"n_jobs": 2, "pre_dispatch": 1}
    if not get_active_backend()[0].supports_return_generator:
        options["backend"] = "loky"  # "multiprocessing" gives no result before the last is ready.
    return Parallel(**options, batch_size=1, return_as="generator_unordered")(mixed)
