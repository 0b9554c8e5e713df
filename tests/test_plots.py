import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.decomposition import PCA

from s3vm_ref import transduce
from s3vm_ref.kernels import distances
from s3vm_ref.plots import plot_annealing, plot_dendrogram, plot_labels, plot_methods
from s3vm_ref.structure import single_linkage
from s3vm_ref.svm import train_tsvm

from .helpers import column, gaussian, real_rows


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.mark.parametrize(("shape", "kind"), [((20, 5), np.asarray), ((510, 520), sparse.csr_array)])
def test_many_features_are_drawn_on_principal_components(ax, shape, kind):
    X = np.random.default_rng(0).normal(3, np.r_[9, 5, np.ones(shape[1] - 2)], shape)
    assert plot_labels(kind(X[:2]), ["a", "b"], kind(X[2:]), ["a"] * (len(X) - 2), ax=ax) is ax
    expected = PCA(2, svd_solver="full").fit_transform(X)[2:]
    assert_allclose(abs(ax.lines[0].get_xydata()), abs(expected), atol=1e-6)


def test_a_class_without_a_given_label_is_drawn_too(ax):
    plot_labels(column(0), ["_a"], column(1, 2), ["_a", "b"], ax=ax)
    assert sum(len(line.get_xdata()) for line in ax.lines) == 3
    assert ax.get_legend().get_texts()[-1].get_text() == "b"


def test_methods_stand_side_by_side(ax):
    problem = column(0, 10), [0, 1], column(1, 9)
    results = {method: transduce(*problem, method) for method in ("svm", "tsvm")}
    assert plot_methods(*problem, results, ax=ax) is ax
    assert [panel.get_title() for panel in ax.child_axes] == ["svm", "tsvm"]


def test_the_two_paths_climb_to_p_and_n(ax):
    assert plot_dendrogram(single_linkage(distances(column(0, 7, 1, 3))), [1, -1], 2, ax=ax) is ax
    paths = {line.get_label(): list(line.get_ydata()) for line in ax.lines[-2:]}
    assert paths == {"p = 1": [0, 1], "n = 3": [0, 1, 2, 3]}


def test_annealing_shows_every_solve_and_makes_its_own_axes():
    X, y, _ = real_rows("house", u=30)
    tsvm = train_tsvm(gaussian(X), y, 1)
    ax = plot_annealing(tsvm)
    pyplot.close(ax.figure)
    assert list(ax.lines[0].get_ydata()) == [step.objective for step in tsvm.trace]
    assert len(ax.lines[1].get_xdata()) == 18
