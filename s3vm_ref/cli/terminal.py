"""Messages and progress. Both go to standard error, which leaves standard output to the data."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from tqdm import tqdm

from ..base.progress import Progress

DEFAULT = " (default: %(default)s)"  # ends the help of a flag
FIRST_LINE = 30.0  # seconds, before a log gets a line of progress


def say(message: str) -> None:
    if sys.stderr is not None:  # It is None when closed, and tqdm would then use standard output.
        tqdm.write(message, file=sys.stderr)


@contextmanager
def progress_bar(task: str) -> Iterator[Progress]:
    """On a terminal, a bar once the task has taken a second. In a log, a line now and then."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield _progress_lines(task)
        return
    layout = "{l_bar}{bar}| {elapsed}"
    with tqdm(desc=task, total=100, bar_format=layout, delay=1, leave=False) as bar:
        yield lambda done: bar.update(int(100 * done) - bar.n)


def _progress_lines(task: str) -> Progress:
    start, pause = monotonic(), FIRST_LINE

    def report(done: float) -> None:
        nonlocal pause
        elapsed = monotonic() - start
        if elapsed >= pause and done < 1:
            say(f"{task}: {done:.0%} after {tqdm.format_interval(elapsed)}")
            pause = 2 * elapsed  # So a run of hours still writes only a few lines.

    return report
