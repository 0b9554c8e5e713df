from pathlib import Path

import numpy as np

from s3vm_ref.experiments.data import load
from s3vm_ref.kernels import distances, gaussian_kernel, mean_distance

ROOT = Path(__file__).parent.parent


def column(*values):
    return np.array(values, dtype=float)[:, None]


def gaussian(X):
    D = distances(X)
    return gaussian_kernel(D, mean_distance(D) or 1)


def real_rows(name, n_labeled=10, u=None, split=0):
    """All rows with the labeled ones first, their labels, and the truth for the others."""
    data = load(name).as_in_paper()
    L, U = data.split(n_labeled, split)
    return data.X[np.append(L, U[:u])], data.y[L], data.y[U[:u]]
