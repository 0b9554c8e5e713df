"""What the rules read from the unlabeled rows: clusters, a dendrogram, or propagated labels."""

from .dendrogram import Dendrogram
from .linkage import naive_single_linkage, single_linkage
from .lloyd import kmeans
from .paths import path_lengths, path_nodes
from .propagation import propagate, propagation_steps

__all__ = [
    "Dendrogram",
    "kmeans",
    "naive_single_linkage",
    "path_lengths",
    "path_nodes",
    "propagate",
    "propagation_steps",
    "single_linkage",
]
