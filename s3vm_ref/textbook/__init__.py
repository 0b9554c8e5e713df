"""Li and Zhou's S3VM-us paper, written plainly: no validation and no speed, so keep inputs small.

Read the files in this order: kernels, svm, tsvm, kmeans, propagation, linkage, paths, rules, and
methods, which ties them together. quadratic only talks to the solver, cvxopt, and beyond/ holds
what is not in the paper.

The data are m = l + u rows, one for each instance x_i. The first l have the labels y, each -1 or
+1, and the other u are unlabeled. Every matrix keeps that order, so [:l] is L, the labeled
rows, and [l:] is U, the unlabeled ones.
"""

from .methods import predict

__all__ = ["predict"]
