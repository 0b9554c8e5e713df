"""S3VM-c: TSVM, guarded by k-means clusters."""

import numpy as np

from ...selection.by_clusters import ClusterChoice, by_clusters
from ..contract import Problem
from ..guard import Account, Chooser, Rule
from . import tsvm

SUMS = ("lb_svm", "lb_s3vm", "cf_svm", "cf_s3vm")  # Algorithm 1's, for each cluster


def prepare(problem: Problem) -> Chooser[ClusterChoice]:
    clusters = problem.geometry.clusters
    return lambda binary, y_svm, y_s3vm: by_clusters(y_svm, y_s3vm, binary.y, clusters)


def account(choice: ClusterChoice) -> Account:
    by_row = {name: getattr(choice, name)[choice.clusters] for name in SUMS}
    trusted, taken = len(np.unique(choice.clusters[choice.selected])), choice.selected.sum()
    sentence = f"It was trusted in {trusted} of {len(choice.lb_svm)} clusters ({taken} rows)."
    return {"cluster": choice.clusters, **by_row}, sentence


RULE = Rule(prepare, account, columns=("cluster", *SUMS))
METHOD = RULE.over(tsvm.METHOD)
