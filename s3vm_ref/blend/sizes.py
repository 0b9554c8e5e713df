"""The sizes past which blend is approximated. The tests lower them, to compare on small tables."""

from ..base.arrays import Ints, draw_rows

EXACT_ROWS = 2000  # Up to this many rows nothing is approximated, and a run takes about a second.
FEWEST_LANDMARKS = 400  # A mean over them is off by a twentieth of its terms' deviation.
CANDIDATES = 2000  # for a row's neighbours. On images, 9 in 10 true neighbours are among them.
MOST_NODES = 200_000  # Any further rows read the graph, but do not help to make it.
MOST_GRAPH_ENTRIES = 200_000_000  # nodes times labels: the graph's kernel then takes 800 MB
SOLVE_TOLERANCE = 0.05  # of the error, relative to the solution. A third of it moves no accuracy.
# In a large table, a model with less of the evidence adds less to a score than the error does.
LEAST_WEIGHT = 0.01


def landmark_count(m: int) -> int:
    """All m rows of a small table. Past that the count falls gradually, so that nothing jumps."""
    return min(m, max(FEWEST_LANDMARKS, EXACT_ROWS**2 // m))


def landmarks(m: int, seed: int) -> Ints:
    """Rows that are drawn at random, and stand for all m rows in a mean or a sum."""
    return draw_rows(m, landmark_count(m), seed)


def node_count(m: int, l: int) -> int:
    """How many of m different rows make the graph, if l of them are labeled."""
    return min(m, max(l + EXACT_ROWS, min(MOST_NODES, MOST_GRAPH_ENTRIES // l)))
