"""Programs that are right, and unlike the reference: libraries, the textbook, and plain ones.

PEERS holds each with its component and the options that it is checked under.
"""

import warnings
from functools import partial

import cvxopt
import fastcluster
import numpy as np
from scipy.cluster import hierarchy
from scipy.sparse.linalg import cg
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import KMeans
from sklearn.semi_supervised import LabelPropagation
from sklearn.svm import SVC

from s3vm_ref import DoubtWarning, transduce
from s3vm_ref.testing import COMPONENTS, FLOAT32
from s3vm_ref.textbook import kmeans, linkage, paths, propagation, rules, svm, tsvm

ROWS, SINGLE = {"inputs": "rows"}, {"tolerance": FLOAT32}


def svc(X, y, C, kernel="precomputed", width=1.0, factor=1, tol=1e-3):
    kernel = "rbf" if kernel == "gaussian" else kernel
    model = SVC(kernel=kernel, gamma=1 / (factor * width**2), tol=tol).fit(X, y, sample_weight=C)
    alpha = np.zeros(len(y))
    alpha[model.support_] = abs(model.dual_coef_[0])
    return alpha, model.intercept_[0]


def plain_qp(K, y, C):
    """cvxopt at its default tolerances, with the bias that it finds."""
    m, matrix = len(y), cvxopt.matrix
    G = cvxopt.spmatrix([-1.0] * m + [1.0] * m, range(2 * m), [*range(m), *range(m)])
    problem = matrix(np.outer(y, y) * K), matrix(-np.ones(m)), G, matrix(np.append(0 * C, C))
    found = cvxopt.solvers.qp(
        *problem, matrix(y[None] * 1.0), matrix(0.0), options={"show_progress": False}
    )
    return np.ravel(found["x"]), found["y"][0]


def smo(K, y, C, tolerance=1e-3):
    """The most violating pair at each step, all in the precision of K."""
    y = y.astype(K.dtype)
    # beta = y alpha lies between low and high, and g = y - K beta is the dual's gradient.
    beta, g, low, high = 0 * y, y.copy(), np.minimum(0, y * C), np.maximum(0, y * C)
    while True:
        up, down = np.where(beta < high, g, -np.inf), np.where(beta > low, g, np.inf)
        i, j = up.argmax(), down.argmin()
        if up[i] - down[j] < tolerance:
            return y * beta, (up[i] + down[j]) / 2
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-20)
        room = high[i] - beta[i], beta[j] - low[j]
        t = min((g[i] - g[j]) / curvature, *room)
        beta[i] = high[i] if t == room[0] else beta[i] + t
        beta[j] = low[j] if t == room[1] else beta[j] - t
        g -= t * (K[i] - K[j])


def joachims(K, y, C, C_positive, C_negative, positives, solve=svc, s=1e-5):
    """The loop of 1999, which switches a pair only if both slacks are positive and exceed 2."""
    l = len(y)
    alpha, bias = solve(K[:l, :l], y, np.full(l, C, K.dtype))
    rank = np.argsort(np.argsort(-K[l:, :l] @ (y * alpha)))  # 0 for the highest score
    assigned = np.where(rank < positives, 1, -1)
    while True:
        labels = np.append(y, assigned)
        costs = np.append([C] * l, s * np.where(assigned > 0, C_positive, C_negative))
        alpha, bias = solve(K, labels, costs.astype(K.dtype))
        slack = 1 - assigned * (K[l:] @ (labels * alpha) + bias)
        pair = [np.where(assigned == label, slack, -np.inf).argmax() for label in (1, -1)]
        # The margin is the solver's error, within which a pair could be switched for ever.
        if 0 < positives < len(slack) and slack[pair].min() > 0 and slack[pair].sum() > 2.002:
            assigned[pair] *= -1
        elif s < 1:
            s = min(2 * s, 1)
        else:
            return assigned, alpha, bias


def scikit_kmeans(X, centres, algorithm="lloyd"):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about a single centre, or fewer clusters than centres
        model = KMeans(len(centres), init=centres, n_init=1, tol=0, algorithm=algorithm)
        return model.fit(X).labels_


def lloyd_by_products(X, centres):
    """The later centre wins a tie, and a centre without rows stays where it is."""
    X, centres, clusters = X - X.mean(axis=0), centres - X.mean(axis=0), None
    for _ in range(500):
        squares = np.square(centres).sum(axis=1) - 2 * X @ centres.T
        before, clusters = clusters, len(centres) - 1 - squares[:, ::-1].argmin(axis=1)
        if np.array_equal(before, clusters):
            break
        for cluster in set(clusters):
            centres[cluster] = X[clusters == cluster].mean(axis=0)
    return clusters


def distances_by_products(X):
    X = X - X.mean(axis=0)
    norms = np.square(X).sum(axis=1)
    D = np.sqrt(np.maximum(0, norms[:, None] + norms - 2 * X @ X.T))
    np.fill_diagonal(D, 0)
    return np.maximum(D, D.T)


def scipy_linkage(D, library=hierarchy):
    return library.linkage(squareform(D), "single")


def label_propagation(X, y, width=None, steps=10**6):
    """Without a width, X is W. A row's weight to itself does not change the harmonic solution."""
    kernel = "rbf" if width else lambda *_: X + np.eye(len(X))
    model = LabelPropagation(kernel=kernel, gamma=(width or 1) ** -2, tol=1e-9, max_iter=steps)
    model.fit(X, np.r_[y, [-1] * (len(X) - len(y))])
    return model.label_distributions_[len(y) :]


def harmonic(W, y, solve=np.linalg.solve):
    l, U = len(y), propagation.reached_rows(W, len(y))
    given = np.eye(y.max() + 1, dtype=W.dtype)[y]
    F = np.zeros((len(W), given.shape[1]))
    if len(U):
        F[U] = solve((np.diag(W.sum(axis=1)) - W)[np.ix_(U, U)], W[U, :l] @ given)
    return F[l:]


def jacobi(A, B, tolerance=1e-9):
    F, step = 0 * B, np.inf
    while np.max(abs(step)) > tolerance:
        step = (B - A @ F) / A.diagonal()[:, None]
        F += step
    return F


def conjugate_gradients(A, B):
    return np.transpose([cg(A, b, atol=0, maxiter=10**5, rtol=1e-10)[0] for b in B.T])


def s3vm_p_by(propagate):
    def s3vm_p(y_svm, y_s3vm, y, W, eta):
        F = propagate(W, (y + 1) // 2)
        # A row's scores sum to 1 if a label reaches it, and else to 0.
        h = np.where(F.sum(axis=1) > 0.5, y_s3vm * (F[:, 1] - F[:, 0]), -1)
        top = np.argsort(h)[::-1][: min(int(round(float(eta) * len(h), 4)), np.sum(h >= 0))]
        return np.where(np.isin(range(len(h)), top), y_s3vm, y_svm)

    return s3vm_p


def single(function):
    """The function on arrays of single precision."""

    def rounded(value):
        is_float = isinstance(value, np.ndarray) and value.dtype.kind == "f"
        return value.astype(np.float32) if is_float else value

    return lambda *arguments: function(*map(rounded, arguments))


def kernel_by_products(X, width, kernel="gaussian"):
    """Uncentred, and in the precision of X."""
    K, norms = X @ X.T, np.square(X).sum(axis=1)
    squares = np.maximum(0, norms[:, None] + norms - 2 * K)
    return K if kernel == "linear" else np.exp(-squares / X.dtype.type(width**2))


def s3vm_us_on(distances):
    reference = COMPONENTS["s3vm-us"].reference
    return lambda y_svm, y_s3vm, y, X, epsilon: reference(y_svm, y_s3vm, y, distances(X), epsilon)


LIBRARIES = {
    "SVC": ("dual", svc, {}),
    "SVC at a tight tolerance": ("dual", partial(svc, tol=1e-8), {}),
    "SVC on rows": ("dual", svc, ROWS),
    "KMeans, Lloyd": ("kmeans", scikit_kmeans, {"extreme_scales": True}),
    "KMeans, Elkan": ("kmeans", partial(scikit_kmeans, algorithm="elkan"), {}),
    "KMeans in float32": ("kmeans", single(scikit_kmeans), SINGLE),
    "LabelPropagation": ("propagation", label_propagation, {}),
    "LabelPropagation on rows": ("propagation", label_propagation, ROWS),
    "SciPy": ("linkage", scipy_linkage, {"extreme_scales": True}),
    "SciPy on rows": ("linkage", lambda X: hierarchy.linkage(X, "single"), ROWS),
    "fastcluster": ("linkage", partial(scipy_linkage, library=fastcluster), {}),
    "fastcluster on rows": ("linkage", fastcluster.linkage_vector, ROWS),
}
TEXTBOOK = {
    f"textbook {name}": (name, function, {})
    for name, function in {
        "dual": svm.svm,
        "tsvm": tsvm.tsvm,
        "kmeans": kmeans.kmeans,
        "linkage": linkage.single_linkage,
        "paths": lambda Z, y: paths.path_lengths([(int(a), int(b), h, n) for a, b, h, n in Z], y),
        "propagation": lambda W, y: propagation.harmonic(W, np.eye(y.max() + 1)[y]),
        "s3vm-c": rules.s3vm_c,
        "s3vm-p": rules.s3vm_p,
        "s3vm-us": rules.s3vm_us,
    }.items()
}
PLAIN = {
    "cvxopt's defaults": ("dual", plain_qp, {}),
    "first-order SMO": ("dual", smo, {}),
    "SMO in float32": ("dual", single(smo), SINGLE),
    "SMO on rows in float32": (
        "dual",
        single(lambda X, y, C, kernel, width: smo(kernel_by_products(X, width, kernel), y, C)),
        ROWS | SINGLE,
    ),
    "Joachims' rule": ("tsvm", joachims, {}),
    "Joachims' rule in float32": ("tsvm", single(partial(joachims, solve=smo)), SINGLE),
    "Lloyd by dot products": ("kmeans", lloyd_by_products, {}),
    "Lloyd in float32": ("kmeans", single(lloyd_by_products), SINGLE),
    "linkage in float32": ("linkage", single(scipy_linkage), SINGLE),
    "linkage by dot products": ("linkage", lambda X: scipy_linkage(distances_by_products(X)), ROWS),
    "linkage by dot products in float32": (
        "linkage",
        single(lambda X: scipy_linkage(distances_by_products(X))),
        ROWS | SINGLE,
    ),
    "paths in float32": ("paths", single(COMPONENTS["paths"].reference), SINGLE),
    "Jacobi": ("propagation", partial(harmonic, solve=jacobi), {}),
    "conjugate gradients": ("propagation", partial(harmonic, solve=conjugate_gradients), {}),
    "Jacobi in float32": (
        "propagation",
        single(partial(harmonic, solve=partial(jacobi, tolerance=2e-6))),
        SINGLE,
    ),
    "a direct solve on rows in float32": (
        "propagation",
        single(lambda X, y, width: harmonic(kernel_by_products(X, width), y)),
        ROWS | SINGLE,
    ),
    "S3VM-p by Jacobi": ("s3vm-p", s3vm_p_by(partial(harmonic, solve=jacobi)), {}),
    "S3VM-p in float32": ("s3vm-p", single(s3vm_p_by(harmonic)), SINGLE),
    "S3VM-us on rows": ("s3vm-us", s3vm_us_on(lambda X: cdist(X, X)), ROWS),
    "S3VM-us by dot products": ("s3vm-us", s3vm_us_on(distances_by_products), ROWS),
    "S3VM-us in float32": ("s3vm-us", single(COMPONENTS["s3vm-us"].reference), SINGLE),
    "S3VM-us on rows in float32": (
        "s3vm-us",
        single(s3vm_us_on(distances_by_products)),
        ROWS | SINGLE,
    ),
}
PEERS = LIBRARIES | TEXTBOOK | PLAIN


def method_by(method, solve=svc, search=joachims, propagate=harmonic):
    """A whole method from peers' parts. It returns the labels alone."""

    def label(X_labeled, y, X_unlabeled, *, kernel, width, C):
        X, l, u = np.vstack([X_labeled, X_unlabeled]), len(y), len(X_unlabeled)
        D, centred = cdist(X, X).astype(X.dtype), X - X.mean(axis=0)
        K = centred @ centred.T if kernel == "linear" else np.exp(-np.square(D / width))
        alpha, bias = solve(K[:l, :l], y, np.full(l, C, K.dtype))
        y_svm = svm.sign(K[l:, :l] @ (y * alpha) + bias)
        if method == "svm":
            return y_svm
        assigned, alpha, bias = search(K, y, C, *tsvm.balance(y, u, C))
        y_s3vm = svm.sign(K[l:] @ (np.append(y, assigned) * alpha) + bias)
        if method == "s3vm-c":
            centres = kmeans.random_centres(X, 50, seed=1)
            return rules.s3vm_c(y_svm, y_s3vm, y, scikit_kmeans(X, centres))
        if method == "s3vm-p":
            W = np.exp(-np.square(4 * D / squareform(D).mean())) * (1 - np.eye(l + u))
            return s3vm_p_by(propagate)(y_svm, y_s3vm, y, W, 0.1)
        if method == "s3vm-us":
            return COMPONENTS["s3vm-us"].reference(y_svm, y_s3vm, y, D, 0.1)
        return y_s3vm

    return label


def by_transduce(method):
    def label(X_labeled, y, X_unlabeled, **settings):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DoubtWarning)
            return transduce(X_labeled, y, X_unlabeled, method, **settings).labels

    return label


def single_method(method):
    label = method_by(method, smo, partial(joachims, solve=smo))
    return lambda L, y, U, **settings: label(np.float32(L), y, np.float32(U), **settings)


METHODS = COMPONENTS["method"].variants
# Each with its method, in place of a component.
WHOLE_PEERS = {
    **{f"{name} by transduce": (name, by_transduce(name), {}) for name in METHODS},
    **{f"{name} by SVC and Joachims' rule": (name, method_by(name), {}) for name in METHODS},
    "svm by cvxopt's defaults": ("svm", method_by("svm", plain_qp), {}),
    "tsvm without annealing": ("tsvm", method_by("tsvm", search=partial(joachims, s=1)), {}),
    "s3vm-us by the textbook": ("s3vm-us", method_by("s3vm-us", svm.svm, tsvm.tsvm), {}),
    "s3vm-us in float32": ("s3vm-us", single_method("s3vm-us"), SINGLE),
    "s3vm-us on sparse rows": ("s3vm-us", by_transduce("s3vm-us"), {"sparse": True}),
    "s3vm-p by Jacobi": (
        "s3vm-p",
        method_by("s3vm-p", propagate=partial(harmonic, solve=jacobi)),
        {},
    ),
}
