import numpy as np

from s3vm_ref.blend.joining import joined, shortest_edges
from s3vm_ref.structure.neighbours import Edges


def test_a_tie_goes_to_the_lowest_node_and_a_node_without_an_edge_is_its_own_nearest():
    edges = Edges(np.array([1, 1]), np.array([2, 0]), np.array([5.0, 5.0]))
    shortest, nearest = shortest_edges(edges, 4)
    assert shortest.tolist() == [5, 5, 5, np.inf]
    assert nearest.tolist() == [1, 0, 1, 3]


def test_a_long_chain_of_nearest_nodes_is_one_group():
    assert joined(np.array([1, 0, 1, 2, 3, 4, 6])).tolist() == [0, 0, 0, 0, 0, 0, 1]
