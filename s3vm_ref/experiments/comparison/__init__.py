"""Is another program as good as the reference, and how much faster? Needs [check] and [paper]."""

from collections.abc import Callable, Sequence
from typing import Any

from threadpoolctl import threadpool_limits

from ...base.progress import Meter, Progress, unreported
from ...base.validation import check_count, with_default_float_errors
from ...testing import COMPONENTS, CheckFailure
from ...testing.engine.trial import Trial
from ..data import UCI, Dataset
from ..runs import Cell, cells_of, checked_datasets
from .measuring import above_optimum, measure
from .report import Comparison
from .summary import Summary, summarise
from .verdict import judge

__all__ = ["compare"]

# sat's 3,041 rows would take longer than all the others together.
DEFAULT_SETS = tuple(name for name in UCI if name != "sat")


@with_default_float_errors
def compare(
    candidate: Callable[..., Any],
    method: str = "s3vm-us",
    *,
    datasets: Sequence[str | Dataset] = DEFAULT_SETS,
    labels: Sequence[int] = (10,),
    splits: int = 8,
    protocol: str = "tables",
    seed: int = 0,
    tolerance: float | None = None,
    progress: Progress = unreported,
) -> Comparison:
    """Run the candidate and the reference on the first `splits` of each of the paper's settings.

    The candidate and `tolerance` are as for `check_method`. `datasets`, `labels`,
    `protocol` and `seed` are as for `reproduce`.
    """
    trial = Trial(COMPONENTS["method"].choosing(method), candidate, tolerance)
    check_count("splits", splits, least=2)
    sets = checked_datasets(datasets, labels, protocol, seed)
    cells_by_set = [list(cells_of(data, sorted(set(labels)), protocol, seed)) for data in sets]

    summaries: list[Summary] = []
    for cells, set_progress in zip(cells_by_set, Meter(progress).phases(len(sets))):
        chosen = [cell for cell in cells if cell.split < splits]
        try:
            summaries.append(_on_one_set(trial, chosen, set_progress))
        except CheckFailure as failure:
            verdict = f"It fails on {cells[0].data.name}, as follows. Run `s3vm-ref check` first."
            return Comparison(method, tuple(summaries), None, False, verdict, failure)
    every_split = [split for summary in summaries for split in summary.measured]
    overall = summarise("all", every_split, [summary.above_optimum for summary in summaries])
    passed, verdict = judge(method, summaries, overall)
    return Comparison(method, tuple(summaries), overall, passed, verdict)


def _on_one_set(trial: Trial, cells: Sequence[Cell], progress: Progress) -> Summary:
    with threadpool_limits(1):  # Idle threads of BLAS spin, which would count as processor time.
        if trial.calls == 0:  # Loading and compiling are no part of either side's time.
            measure(trial, cells[0])
        measured = []
        for cell in cells:
            measured.append(measure(trial, cell))
            progress(len(measured) / len(cells))
        return summarise(cells[0].data.name, measured, [above_optimum(trial, cells[0])])
