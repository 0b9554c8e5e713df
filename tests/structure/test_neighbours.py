import numpy as np

from s3vm_ref.kernels import distances
from s3vm_ref.structure.neighbours import exact_neighbours

from ..helpers import column


def ends_of(edges, row):
    return edges.end[edges.start == row].tolist()


def test_every_row_that_ties_with_the_tenth_neighbour_is_a_neighbour():
    D = distances(np.vstack([np.zeros(14), np.eye(14)]) * 0.1 + np.arange(14) / 3)
    assert ends_of(exact_neighbours(D, 10, ties=15), 0) == list(range(1, 15))


def test_a_limit_on_ties_drops_no_nearer_row():
    edges = exact_neighbours(distances(column(0, *[2] * 20, 1)), 3, ties=5)
    assert ends_of(edges, 0) == [1, 2, 3, 4, 5, 21]


def test_copies_of_a_row_are_joined_to_each_other_alone():
    edges = exact_neighbours(distances(column(*[0] * 12, *[1] * 12)), 10, ties=24)
    assert ends_of(edges, 12) == list(range(13, 24))
