"""Messages and progress. Both go to standard error, which leaves standard output to the data."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from ..base.progress import Progress

DEFAULT = " (default: %(default)s)"  # ends the help of a flag


def say(message: str) -> None:
    if sys.stderr is not None:  # It is None when closed, and tqdm would then use standard output.
        tqdm.write(message, file=sys.stderr)


@contextmanager
def progress_bar(task: str) -> Iterator[Progress]:
    """A bar that appears only on a terminal, and only if the task takes over a second."""
    layout = "{l_bar}{bar}| {elapsed}"
    hidden = sys.stderr is None or not sys.stderr.isatty()
    with tqdm(desc=task, total=100, bar_format=layout, disable=hidden, delay=1, leave=False) as bar:
        yield lambda done: bar.update(int(100 * done) - bar.n)
