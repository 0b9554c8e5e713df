"""How many rows a method takes, and what to say when they are too many."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from .kernel import Given
from .memory import matrix_bytes, memory_in_words, one_matrix
from .methods import AnyMethod, as_method
from .settings import MAX_ROWS, Settings

USE_A_SAMPLE = "give `sample` to induce or to an estimator, which then transduces only that many"


def row_limit(method: AnyMethod, settings: Settings) -> float:
    """The most rows that the method takes. The caller's own kernel is always a whole matrix."""
    default = as_method(method).max_rows
    if isinstance(settings.kernel_kind, Given):
        default = min(default, MAX_ROWS)
    return settings.max_rows or default


def check_rows(method: AnyMethod, settings: Settings, labeled: int, unlabeled: int) -> None:
    """Refuse a problem that is too large, before anything of size m x m exists."""
    check_size(labeled + unlabeled, [method], row_limit(method, settings), otherwise=USE_A_SAMPLE)
    # Whatever the method, the SVM holds the kernel between all the labeled rows.
    check_size(labeled, [], settings.max_rows or MAX_ROWS, otherwise="label fewer rows")


def check_size(
    m: int,
    methods: Sequence[AnyMethod],
    max_rows: float,
    limit_name: str = "max_rows",
    otherwise: str = "use a sample of the rows",
) -> None:
    """Refuse more than `max_rows` rows, and say what their matrix would take.

    That is left unsaid if `methods` names some, and none of them makes such a matrix.
    """
    if m <= max_rows:
        return
    rows = f"there are {m:,} rows"
    if not methods or any(as_method(method).memory is one_matrix for method in methods):
        memory = memory_in_words(matrix_bytes(m))
        rows = f"{m:,} rows would take about {memory} of memory"
    raise ValueError(f"{rows}, and {limit_name} is {max_rows:,}: raise that limit, or {otherwise}")


@contextmanager
def explaining_lack_of_memory(task: str, bytes_needed: float) -> Iterator[None]:
    """NumPy names the array that it could not make. A user needs to hear what to do."""
    try:
        yield
    except MemoryError as error:
        takes = f"{task} takes about {memory_in_words(bytes_needed)}"
        raise MemoryError(f"memory ran out: {takes}. With less, {USE_A_SAMPLE}") from error
