"""Trust the S3VM on the rows where propagation agrees with it most."""

from fractions import Fraction

import numpy as np

from ..propagation.without_subtraction import propagation

INHERITED = ("nearest_neighbours_only", "single_precision_weights")
BUGS = (*INHERITED, "shortlist_per_block", "unreached_rows_count")


def s3vm_p(y_svm, y_s3vm, y, X, eta, width, bug=None):
    u = len(y_svm)
    F = propagation(X, (y < 0).astype(int), width, bug if bug in INHERITED else None)
    h = y_s3vm * (F[:, 0] - F[:, 1])
    quota = int(Fraction(str(eta)) * u)
    rows = np.flatnonzero((h >= 0) & (F.any(1) | (bug == "unreached_rows_count")))
    if bug == "shortlist_per_block" and len(rows) > 256:
        blocks = np.split(rows, range(256, len(rows), 256))
        keep = 2 * quota // len(blocks) + 1
        rows = np.concatenate([b[np.argsort(-h[b], kind="stable")[:keep]] for b in blocks])
    top = rows[np.argsort(-h[rows], kind="stable")[:quota]]
    labels = y_svm.copy()
    labels[top] = y_s3vm[top]
    return labels


PROGRAMS = [("rows", s3vm_p, BUGS)]
