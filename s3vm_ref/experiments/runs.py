"""One cell of an experiment: a data set, a number of labels, a kernel and a split."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, Ints, Rows, is_sparse
from ..base.validation import check_choice, check_count
from ..kernels import default_width, distances
from ..pipeline import Settings, check_size, transduce_each
from ..pipeline.geometry import GRAPH_WIDTH
from ..pipeline.methods import AnyMethod
from ..pipeline.settings import MAX_ROWS
from ..selection import s3vm_us
from ..structure import single_linkage
from .data import Dataset, load
from .protocols import PROTOCOLS, Grid, choose, grid_for

# Raise this with any change that alters a result, so that stored cells are computed again.
REVISION = 1
KERNELS = ("linear", "gaussian")  # the paper's
# Figure 3 repeats S3VM-us at other values of epsilon. They are stored under these names.
EPSILONS = {"s3vm-us": Settings.epsilon, "s3vm-us@0.2": 0.2, "s3vm-us@0.3": 0.3}


@dataclass(frozen=True)
class Cell:
    data: Dataset
    digest: str  # of the data
    delta: float
    n_labeled: int
    kernel: str
    split: int
    grid: Grid
    seed: int

    @property
    def key(self) -> str:
        """A fingerprint of everything that the accuracies depend on."""
        place = (self.data.name, self.digest, self.n_labeled, self.kernel, self.split, self.seed)
        rules = (Settings.k, Settings.eta, Settings.epsilon, GRAPH_WIDTH, REVISION)
        everything = (*place, self.grid.costs, self.grid.widths, *rules)
        return hashlib.sha256(repr(everything).encode()).hexdigest()[:20]

    def problem(self) -> tuple[Rows, Ints, Ints, Settings]:
        """All rows with the labeled ones first, their labels, the hidden ones, and the settings."""
        L, U = self.data.split(self.n_labeled, self.split, self.seed)
        X, y = self.data.X[np.append(L, U)], self.data.y[L]
        C, width = choose(self.grid, self.kernel, X, y, self.delta, self.seed)
        graph_width = GRAPH_WIDTH * self.delta  # Propagation too runs on the paper's graph.
        return X, y, self.data.y[U], Settings(self.kernel, C, width, graph_width, seed=self.seed)

    def run(self, methods: Sequence[AnyMethod]) -> tuple[str, dict[str, float]]:
        """The cell's key, and each method's accuracy on the unlabeled rows, in percent."""
        X, y, truth, settings = self.problem()
        results = transduce_each(X[: len(y)], y, X[len(y) :], methods, settings)
        labels = {method: result.labels for method, result in results.items()}
        if "s3vm-us" in results and self.n_labeled == 10:  # Figure 3: the other epsilons
            us, tree = results["s3vm-us"], single_linkage(distances(X))
            assert us.s3vm_labels is not None
            for name, epsilon in EPSILONS.items():
                if name not in labels:
                    labels[name] = s3vm_us(us.svm_labels, us.s3vm_labels, y, tree, epsilon).labels
        return self.key, {
            name: float(100 * np.mean(found == truth)) for name, found in labels.items()
        }


def checked_datasets(
    datasets: Sequence[str | Dataset], labels: Sequence[int], protocol: str, seed: int
) -> list[Dataset]:
    """Check the arguments that `reproduce` and `compare` share, and load each set by its name."""
    check_choice("protocol", protocol, PROTOCOLS)
    check_count("seed", seed, least=0)
    check_list("datasets", datasets)
    check_list("labels", labels)
    if not (len(datasets) and len(labels)):
        raise ValueError("datasets and labels must not be empty")
    for n_labeled in labels:
        check_count("each number of labels", n_labeled, least=2)
    sets = [load(data) if isinstance(data, str) else data for data in datasets]
    names = [data.name for data in sets]
    if len(set(names)) < len(names):
        raise ValueError(f"each of datasets needs a name of its own, but they are {names}")
    return sets


def check_list(name: str, given: object) -> None:
    if isinstance(given, str) or not isinstance(given, Collection):
        raise ValueError(f"{name} must be a list, even of one: put {given!r} in brackets")


def cells_of(data: Dataset, labels: Sequence[int], protocol: str, seed: int) -> Iterator[Cell]:
    """A cell for each number of labels, kernel and split that the protocol has for this set."""
    check_size(len(data.y), methods=[], max_rows=MAX_ROWS)
    X = data.X
    parts: list[Array] = [X.data, X.indices, X.indptr] if is_sparse(X) else [X]
    digest = hashlib.sha256(b"".join(part.tobytes() for part in [*parts, data.y])).hexdigest()
    data = data.as_in_paper()
    delta = default_width(distances(data.X))
    for n_labeled in map(int, labels):  # A NumPy integer would give another key.
        if n_labeled >= len(data.y):
            raise ValueError(f"{data.name} has {len(data.y)} rows, too few for {n_labeled} labels")
        for kernel in KERNELS:
            grid = grid_for(protocol, data.family, n_labeled, kernel)
            if grid:
                for split in range(data.splits):
                    yield Cell(data, digest, delta, n_labeled, kernel, split, grid, seed)
