"""Blend: this project's own method, which is not in the paper.

A kernel is a guess at what makes two rows alike. Blend makes six guesses from the shape of all the
rows, lets the given labels say which to believe, and overrules the SVM where the believed ones
agree. There are c classes, numbered from 0, and y holds the class of each of the first l rows.
"""

import numpy as np

from ..kernels import distances, gaussian_kernel, mean_distance

# All these were tuned on the development sets of docs/blend.md.
CLUSTER_POWER = 4
RIDGE = 0.1  # of a mean variance. It is added to each, so that no faint noise is magnified.
MOST_WHITENED_COLUMNS = 1000  # Whitening takes time as the cube of their number.
COMPONENTS = 50  # the principal components in which the graph's distances are measured
NEIGHBOURS = 10  # of each row, in the graph
ONE_WAY = 0.2  # times the weight of an edge that only one of its ends chooses
LEAK, LEAK_NODES = 0.002, 250  # Among so many nodes, a walk on the graph lasts 1 / LEAK steps.
GRAPH_SHARE = 0.8  # of the graph's kernel, in a mixture with another
NOISES = (0.01, 0.1, 1.0)  # A label's variance: from classes that are apart, to ones that overlap.
BIASES = (0.1, 1.0)  # The variance of a class's mean score: classes of one size, or of any sizes.


def blend(X: np.ndarray, y: np.ndarray, f_svm: np.ndarray) -> np.ndarray:
    """The class of each unlabeled row. f_svm holds the SVM's score for each such row and class."""
    l, c = len(y), f_svm.shape[1]
    # Step 1: regress each class's indicator, less its mean, with every kernel, noise and bias.
    Y = np.eye(c)[y] - 1 / c
    models = [
        regress(K + bias, Y, noise)
        for K in six_kernels(X, l)
        for noise in NOISES
        for bias in BIASES
    ]
    scores = np.array([values for values, _ in models])  # models x u x c
    log_evidence = np.array([value for _, value in models])

    # Step 2: average the models, each in proportion to its evidence. The best class is proposed.
    weights = np.exp(log_evidence - log_evidence.max())
    F = 1 / c + np.average(scores, axis=0, weights=weights)
    proposals = F.argmax(axis=1)

    # A class is rare with under half of an even share of the labels. They may understate it, so its
    # share is taken to be its mean score if that is greater, but never more than an even share.
    label_shares = np.bincount(y) / l
    is_rare = label_shares < 0.5 / c
    shares = np.minimum(np.maximum(label_shares, F.mean(axis=0)), 1 / c)

    Z = principal(X)
    labels, hops = f_svm.argmax(axis=1), longest_hops(distances(Z, Z))
    for i, (svm, proposal) in enumerate(zip(labels.copy(), proposals)):
        # Step 3: see how far the proposal leads the SVM's class, and how much the models differ.
        leads = scores[:, i, proposal] - scores[:, i, svm]
        lead = np.average(leads, weights=weights)
        spread = np.sqrt(np.average((leads - lead) ** 2, weights=weights))
        # Step 4: the lead must exceed half of that spread, plus a tenth of the SVM's own lead.
        # That counts up to 2, its value at the edge of the band, where the scores are 1 and -1.
        needed = 0.5 * spread + 0.1 * min(f_svm[i, svm] - f_svm[i, proposal], 2)
        # Step 5: never move to a class that is reached only by a hop over twice as long.
        to_labels = hops[l + i, :l]
        is_far = to_labels[y == proposal].min() > 2 * to_labels[y == svm].min()
        # Step 6: never take from a rare class a row whose score for it is above that share.
        robs_rare_class = is_rare[svm] and not is_rare[proposal] and F[i, svm] > shares[svm]
        if lead > needed and not is_far and not robs_rare_class:
            labels[i] = proposal
    return labels


def regress(K: np.ndarray, Y: np.ndarray, noise: float) -> tuple[np.ndarray, float]:
    """A Gaussian process's scores for the unlabeled rows, and the logarithm of its evidence.

    It takes each column of Y for a draw from N(0, s A), where A = K_ll + noise I. The evidence is
    the likelihood of Y at the best scale s, without the factors that all models share. Each row of
    Y sums to 0, so only c - 1 columns count.
    """
    l, c = Y.shape
    A = K[:l, :l] + noise * np.eye(l)
    alpha = np.linalg.solve(A, Y)
    log_det = np.linalg.slogdet(A)[1]
    return K[l:, :l] @ alpha, -(c - 1) / 2 * (log_det + l * np.log(np.sum(Y * alpha)))


def six_kernels(X: np.ndarray, l: int) -> list[np.ndarray]:
    """The Gaussian, cluster and whitened kernels, each alone and mixed with the graph's."""
    gaussian = centred_gaussian(X)
    # A power raises each eigenvalue to that power, so the data's main directions drown the rest.
    alone = [gaussian, np.linalg.matrix_power(gaussian, CLUSTER_POWER)]
    if X.shape[1] <= MOST_WHITENED_COLUMNS:
        alone.append(centred_gaussian(whitened(X)))

    # Equal rows are one node of the graph: row i is node number nodes[i].
    _, different, nodes = np.unique(X, axis=0, return_index=True, return_inverse=True)
    Z, nodes = principal(X)[different], nodes.ravel()
    graph = centred(graph_kernel(distances(Z, Z))[np.ix_(nodes, nodes)])
    factors = np.ones(len(X))
    factors[:l] = variance_factors(graph.diagonal()[:l])
    graph = unit_size(graph * np.outer(factors, factors), l)

    kernels = []
    for K in alone:
        kernels.append(unit_size(K, l))
        kernels.append((1 - GRAPH_SHARE) * unit_size(K, l) + GRAPH_SHARE * graph)
    return kernels


def centred_gaussian(X: np.ndarray) -> np.ndarray:
    D = distances(X, X)
    return centred(gaussian_kernel(D, mean_distance(D)))


def graph_kernel(D: np.ndarray) -> np.ndarray:
    """S (L + leak I)^-2 S: two nodes are alike if a walk among neighbours often joins them.

    W holds the edges' weights, S is diag(W's row sums)^-1/2, and L = I - S W S is the normalised
    Laplacian. The inverse of L + leak I sums over all walks, and counts the longer ones less.
    """
    n = len(D)
    # Each node's distance to its tenth neighbour. Place 0 is the node itself.
    reach = np.sort(D, axis=1)[:, [min(NEIGHBOURS, n - 1)]]
    near = np.where(reach >= D, 1.0, 0.0)  # 1 if i chooses j. Each node also chooses itself.
    W = near * np.exp(-4 * (D / reach) ** 2)
    # Many edges are accidents. One is more likely to be real if its ends choose each other, and if
    # they choose many of the same nodes, which near @ near.T counts.
    W = W * np.where(near.T == 1, 1, ONE_WAY) * (near @ near.T)
    np.fill_diagonal(W, 0)
    W = (W + W.T) / 2
    S = np.diag(W.sum(axis=1) ** -0.5)
    L = np.eye(n) - S @ W @ S
    walks = np.linalg.inv(L + leak(n, ratios=(D / reach)[(D > 0) & (near == 1)]) * np.eye(n))
    return S @ walks @ walks @ S


def leak(n: int, ratios: np.ndarray) -> float:
    """A walk lasts about 1 / leak steps: as many as cover the same ground, however many the nodes.

    Among n nodes in d dimensions, t steps lead as far as sqrt(t) n^(-1/d). So the steps that are
    needed grow as n^(2/d). `ratios` has each edge's length over its start's reach, and shows d. In
    d dimensions ratio^d is uniform, so the mean of -log(ratio) is 1 / d. We take d to be 2 or more.
    """
    inverse_dimension = min(-np.log(ratios).mean(), 1 / 2)
    return LEAK * (LEAK_NODES / n) ** (2 * inverse_dimension)


def variance_factors(variances: np.ndarray) -> np.ndarray:
    """Factors on the labeled rows that leave none with over three times their median variance.

    A walk cannot leave a small, detached group. So a label there has a huge variance in the graph's
    kernel, and would drown all the others.
    """
    return np.sqrt(np.minimum(1, 3 * np.median(variances) / variances))


def principal(X: np.ndarray) -> np.ndarray:
    """The rows' first principal components, each divided by the square root of its deviation.

    Two directions with deviations of 9 and 1 end with about 3 and 1. So one strong direction, such
    as an image's brightness, no longer decides alone which rows are neighbours.
    """
    Z = X - X.mean(axis=0)
    variances, directions = np.linalg.eigh(Z.T @ Z / len(Z))  # The greatest come last.
    variances, directions = variances[-COMPONENTS:], directions[:, -COMPONENTS:]
    deviations = np.sqrt(variances + RIDGE * variances.mean())
    return Z @ directions / np.sqrt(deviations)


def whitened(X: np.ndarray) -> np.ndarray:
    """Rows in which no unit of measure matters, and columns that say the same count only once."""
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    variances, directions = np.linalg.eigh(Z.T @ Z / len(Z))
    return Z @ directions / np.sqrt(variances + RIDGE)


def centred(K: np.ndarray) -> np.ndarray:
    """The kernel of the same features less their mean, so that each row and column sums to 0."""
    H = np.eye(len(K)) - 1 / len(K)
    return H @ K @ H


def unit_size(K: np.ndarray, l: int) -> np.ndarray:
    """Scaled so that K_ii is 1 on average over the labeled rows, as NOISES and BIASES assume."""
    return K / K.diagonal()[:l].mean()


def longest_hops(D: np.ndarray) -> np.ndarray:
    """For each two rows, the longest hop on the path between them where that hop is shortest."""
    hops = D
    for via in range(len(D)):  # Floyd and Warshall: allow one more row as a stop on the way.
        hops = np.minimum(hops, np.maximum(hops[:, [via]], hops[[via], :]))
    return hops
