"""Kernels that the unlabeled rows help to shape. Each is a guess at what makes rows alike.

No label is read. Of each m x m kernel only the columns of the first l rows are made, and those only
for a block of rows at a time.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Ints, blocks
from ..base.progress import Meter, Progress, unreported
from .gaussian_powers import GaussianPowers
from .graph_kernel import GraphKernel
from .space import SMALL, Space

# The graph's share in a mixed kernel. Neighbours are nearer in a large table, and so say more.
# Both were tuned on the development sets of docs/blend.md.
GRAPH_SHARE_IF_SMALL, GRAPH_SHARE_IF_LARGE = 0.5, 0.85


@dataclass(frozen=True)
class Family:
    """The kernels of one view of the rows: each power alone, and mixed with the graph's kernel."""

    smooth: GaussianPowers  # the kernels that need no graph
    graph: GraphKernel
    graph_share: float

    @classmethod
    def of(
        cls,
        space: Space,
        powers: dict[str, int],
        l: int,
        rng: np.random.Generator,
        progress: Progress = unreported,
    ) -> "Family":
        share = GRAPH_SHARE_IF_SMALL if space.n <= SMALL else GRAPH_SHARE_IF_LARGE
        return cls(GaussianPowers(space, l, powers), GraphKernel(space, l, rng, progress), share)

    def among_labeled(self) -> Iterator[tuple[str, Floats]]:
        for name, K in self.smooth.K_ll.items():
            yield name, K
            yield f"{name}+graph", self._mixed(K, self.graph.K_ll)

    def columns(self, names: Collection[str], rows: Ints) -> dict[str, Floats]:
        needs_graph = bool(self.with_graph(names))
        if not needs_graph and self.smooth.K_ll.keys().isdisjoint(names):
            return {}
        found = self.smooth.columns(rows)
        if needs_graph:
            graph = self.graph.columns(rows)
            found |= {f"{name}+graph": self._mixed(K, graph) for name, K in found.items()}
        return found

    def with_graph(self, names: Collection[str]) -> list[str]:
        """Those of the named kernels that this family's graph is part of."""
        return [f"{name}+graph" for name in self.smooth.K_ll if f"{name}+graph" in names]

    def _mixed(self, smooth: Floats, graph: Floats) -> Floats:
        return (1 - self.graph_share) * smooth + self.graph_share * graph


@dataclass(frozen=True)
class Shapes:
    """All the kernels. Each is centred, and its diagonal is 1 on average over the labeled rows."""

    families: list[Family]
    places: Ints  # of the unlabeled rows: their numbers in the families' spaces

    @property
    def error(self) -> float:
        """A model with a smaller weight adds less to a score than the kernels' own error does."""
        return 1e-9 if self.families[0].graph.is_exact else 0.01

    def among_labeled(self) -> Iterator[tuple[str, Floats]]:
        """Each kernel's name, and its l x l matrix."""
        for family in self.families:
            yield from family.among_labeled()

    def to_labeled(
        self, uses: Mapping[str, Floats], numbers_a_row: int, progress: Progress = unreported
    ) -> Iterator[tuple[slice, dict[str, Floats]]]:
        """For each block of unlabeled rows, some kernels between it and the labeled rows.

        `uses` names those kernels, each with the vectors that the caller will multiply it by.
        A block is small enough for the caller to make `numbers_a_row` for each of its rows.
        """
        unfinished = [family for family in self.families if family.with_graph(uses)]
        *solving, reading = Meter(progress).phases(len(unfinished) + 1)
        for family, report in zip(unfinished, solving):
            family.graph.finish(np.hstack([uses[name] for name in family.with_graph(uses)]), report)
        u = len(self.places)
        for rows in blocks(u, max(numbers_a_row, self.families[0].smooth.widest), entries=2**19):
            kernels: dict[str, Floats] = {}
            for family in self.families:
                kernels |= family.columns(uses, self.places[rows])
            yield rows, kernels
            reading(min(1, rows.stop / u))
