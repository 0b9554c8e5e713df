"""Long work reports the share that is done, from 0 to 1, to a callback."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], object]


def unreported(done: float) -> None:
    """The callback of a caller who does not ask."""


def unobserved(step: object) -> None:
    """The same for a callback that is shown each step of a search."""


class Meter:
    """Deals one callback out to phases that do not know which others will follow."""

    def __init__(self, report: Progress | None) -> None:
        self.report, self._dealt = report or unreported, 0.0

    def phase(self, share: float) -> Progress:
        """A callback for the next phase, which takes this share of the work that is left."""
        start, length = self._dealt, share * (1 - self._dealt)
        self._dealt += length
        return lambda done: self.report(start + done * length)

    def phases(self, count: int) -> list[Progress]:
        """Callbacks for equal phases that end the work."""
        # Of three, the first takes 1/3 of what is left, the second 1/2, and the third all.
        return [self.phase(1 / left) for left in range(count, 0, -1)]
