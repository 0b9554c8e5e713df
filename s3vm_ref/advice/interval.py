"""A figure that is known only within bounds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Interval:
    """The best guess at a share of the rows, and the ends of a confidence interval for it."""

    value: float
    low: float
    high: float
