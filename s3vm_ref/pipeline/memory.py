"""The memory that a run will take, so that a user can be told before it starts."""

from dataclasses import dataclass

BYTES_OF_A_NUMBER = 8


@dataclass(frozen=True)
class Size:
    rows: int  # labeled and unlabeled
    labeled: int
    features: int  # for sparse rows, the mean number that are not zero
    classes: int
    sparse_columns: int = 0  # for sparse rows, the number of all their features


def matrix_bytes(rows: int) -> int:
    return BYTES_OF_A_NUMBER * rows**2


def one_matrix(size: Size) -> float:
    """What most methods take: the distances between all rows, which then become the kernel."""
    return matrix_bytes(size.rows)


def memory_in_words(count: float) -> str:
    if count < 1e9:
        return f"{max(1, count / 1e6):.0f} MB"
    return f"{count / 1e9:.1f} GB" if count < 1e10 else f"{count / 1e9:,.0f} GB"
