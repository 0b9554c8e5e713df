"""Draw inputs with Hypothesis: from a seed, quietly, and without leaving a file behind."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.strategies import SearchStrategy

from ..engine.cases import T

PHASES = (Phase.generate, Phase.shrink)


def for_each_drawn(
    strategy: SearchStrategy[T], visit: Callable[[T], object], cases: int, seed: int
) -> None:
    """Visit so many drawn inputs. If a visit raises, visit simpler and simpler ones."""
    __tracebackhide__ = True  # for pytest

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=cases,
        database=None,
        deadline=None,
        phases=PHASES,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def drawn(one: T) -> None:
        visit(one)

    with _temporary_home():
        drawn()


@contextmanager
def _temporary_home() -> Iterator[None]:
    """Hypothesis keeps caches even without a database, by default in .hypothesis/."""
    home: Any = storage_directory(intent_to_write=False)
    with tempfile.TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(getattr(home, "path", home))  # Older versions give the path.
