"""What a run will take, so that a user can be told before it starts."""

from collections.abc import Callable
from dataclasses import dataclass

from .multiclass import positive_classes

BYTES_OF_A_NUMBER = 8
MEASURED_ROWS = 5000  # Each method states its time at this size; see docs/timings.md.
PRODUCTS_A_SECOND = 2e10  # multiplications in a product of two matrices, on two cores


@dataclass(frozen=True)
class Size:
    rows: int  # labeled and unlabeled
    labeled: int
    features: int  # for sparse rows, the mean number that are not zero
    classes: int
    sparse_columns: int = 0  # for sparse rows, the number of all their features


@dataclass(frozen=True)
class Cost:
    """A rough forecast: the time varies severalfold with the data and the machine."""

    bytes: float
    seconds: float

    def __str__(self) -> str:
        return f"about {memory_in_words(self.bytes)} of memory and {time_in_words(self.seconds)}"


def matrix_bytes(rows: int) -> int:
    return BYTES_OF_A_NUMBER * rows**2


def growing_time(*, squared: float, cubed: float = 0.0) -> Callable[[Size], float]:
    """A method's time at any size, from its seconds for two classes at MEASURED_ROWS.

    `squared` grows as m^2 and is spent for each two-class problem. `cubed` grows as m^3.
    """

    def seconds(size: Size) -> float:
        times, problems = size.rows / MEASURED_ROWS, len(positive_classes(size.classes))
        distances = size.rows**2 * size.features / PRODUCTS_A_SECOND
        return distances + squared * problems * times**2 + cubed * times**3

    return seconds


def memory_in_words(count: float) -> str:
    if count < 1e9:
        return f"{max(1, count / 1e6):.0f} MB"
    return f"{count / 1e9:.1f} GB" if count < 1e10 else f"{count / 1e9:,.0f} GB"


def time_in_words(seconds: float) -> str:
    for unit, length in (("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"
