"""Every small case, against the textbook and the invariants. The benchmark goes one row further."""

import pytest

from ..benchmarks.small_sizes import BOUNDS, count_cases, dendrograms, partitions


def test_the_enumerations_are_complete():
    """Bell's numbers, and those of the chains in the lattice of partitions."""
    assert [len(set(partitions(m))) for m in range(1, 6)] == [1, 2, 5, 15, 52]
    assert [len({D.tobytes() for D in dendrograms(m)}) for m in range(2, 6)] == [1, 4, 32, 436]


@pytest.mark.parametrize(
    ("name", "cases"), [("paths", 2716), ("s3vm-c", 5996), ("s3vm-p", 1696), ("s3vm-us", 3120)]
)
def test_every_small_case(name, cases):
    assert count_cases(name, BOUNDS[name][1]) == cases
