"""Accuracy and time against the size of the transduced sample: the table of docs/models.md."""

import time
import warnings

import numpy as np
from development import read
from sklearn.metrics import roc_auc_score

from s3vm_ref import DoubtWarning, induce
from s3vm_ref.experiments.data import draw_labeled
from s3vm_ref.pipeline import METHODS
from s3vm_ref.scaling import scale_columns

SETS = {"sat": 10, "keel-satimage": 18, "keel-texture": 33}  # the largest, and their labels
SAMPLES, SPLITS = (250, 500, 1000, 2000, 4000), 4
LONGEST = 5  # seconds of a mean run, after which a method gets no larger sample


def runs(method, sample):
    """Accuracy on all unlabeled rows, seconds, and the AUC of confidence on the extended ones."""
    for name, labels in SETS.items():
        X, y = read(name)
        X = scale_columns(X, "minmax")
        for split in range(SPLITS):
            L = draw_labeled(y, labels, np.random.default_rng(split))
            U, start = np.setdiff1d(np.arange(len(y)), L), time.process_time()
            found = induce(X[L], y[L], X[U], method, sample=sample, seed=split)
            seconds, right = time.process_time() - start, found.labels == y[U]
            outside = right[found.extended], found.confidence[found.extended]
            auc = roc_auc_score(*outside) if len(set(outside[0])) == 2 else np.nan
            yield 100 * right.mean(), seconds, auc


if __name__ == "__main__":
    warnings.simplefilter("ignore", DoubtWarning)
    print("| Method |", " | ".join(map(str, SAMPLES)), "| AUC on extended rows, largest sample |")
    for method in METHODS:
        cells, seconds = [], 0
        for sample in SAMPLES:
            if seconds < LONGEST:
                accuracy, seconds, auc = np.nanmean(list(runs(method, sample)), axis=0)
                cells.append(f"{accuracy:.1f} ({seconds:.1f} s)")
            else:
                cells.append("")
        print(f"| {method} | {' | '.join(cells)} | {auc:.2f} |", flush=True)
