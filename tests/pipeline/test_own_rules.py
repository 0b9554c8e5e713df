import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier

from s3vm_ref import estimate_accuracy, guarded, induce, load_model, save_model, transduce
from s3vm_ref.estimators import S3VMUS, Guarded, LabeledKFold
from s3vm_ref.pipeline import METHODS
from s3vm_ref.pipeline.methods import RULES
from s3vm_ref.scaling import scale_columns
from s3vm_ref.testing import PaperRule

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")

WINE, KINDS = load_wine(return_X_y=True)
ORDER = np.random.default_rng(0).permutation(178)[:90]
X = scale_columns(WINE[ORDER, :4], "minmax")


def problem(classes):
    return X[:9], np.array(list("abc"))[KINDS[ORDER[:9]] % classes], X[9:]


def partly_labeled(classes):
    return np.append(KINDS[ORDER[:9]] % classes, np.full(81, -1))


def always(y_svm, y_s3vm, y, X):
    return y_s3vm


def never(y_svm, y_s3vm, y, X):
    return y_svm


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", RULES)
def test_a_papers_rule_gives_its_method_by_name_and_as_a_function(name, classes):
    options = {"k": 5, "C": 1} if name == "s3vm-c" else {"eta": 0.9, "epsilon": 0.02, "C": 0.1}
    expected = transduce(*problem(classes), name, **options)
    assert np.any(expected.labels != expected.svm_labels)  # Or any rule would pass.
    for rule in (name, PaperRule(name, **options)):
        found = transduce(*problem(classes), guarded(rule), **options)
        assert_array_equal(found.labels, expected.labels)
        assert_array_equal(found.selected, expected.selected)
        assert_allclose(found.scores, expected.scores)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("proposal", [name for name in METHODS if name != "s4vm"])
def test_the_two_extreme_rules_give_the_proposal_and_the_svm(proposal, classes):
    alone = transduce(*problem(classes), proposal, width=0.3)
    taken, kept = (
        transduce(*problem(classes), guarded(r, proposal), width=0.3) for r in (always, never)
    )
    assert_array_equal(taken.labels, alone.labels)
    assert_array_equal(kept.s3vm_labels, alone.labels)
    assert_array_equal(kept.labels, alone.svm_labels)


def test_a_proposal_does_not_change_the_rules_own_settings():
    """To propagation, `width` is that of its graph. S3VM-p's graph keeps its own."""
    over = [transduce(*problem(2), guarded("s3vm-p", p), width=3) for p in ("tsvm", "propagation")]
    assert_allclose(*(abs(result.details.choices["b"].h) for result in over))


def test_a_bare_rule_is_sent_to_guarded():
    with pytest.raises(ValueError, match="what `guarded` makes"):
        transduce(*problem(2), always)


def test_a_proposal_that_scores_a_class_0_keeps_its_label():
    L, U = [[0], [1], [60]], [[2], [59], *np.c_[3:45]]
    result = transduce(L, [0, 0, 1], U, guarded(always, "propagation"), graph_width=1)
    assert result.svm_labels[-1] == 1
    assert result.labels.tolist() == [0, 1] + [0] * 42


@pytest.mark.parametrize("classes", [2, 3])
def test_an_estimator_proposes_its_transduction_or_else_its_predictions(classes):
    spreading, self_training = LabelSpreading(), SelfTrainingClassifier(LogisticRegression())
    expected = [
        clone(spreading).fit(X, partly_labeled(classes)).transduction_[9:],
        clone(self_training).fit(X, partly_labeled(classes)).predict(X[9:]),
    ]
    for estimator, labels in zip((spreading, self_training), expected):
        result = transduce(*problem(classes), guarded(always, estimator))
        assert_array_equal(result.labels, result.classes[labels])
        assert not hasattr(estimator, "classes_")


def test_induce_and_estimate_accuracy_take_it(tmp_path):
    method, data = guarded(PaperRule("s3vm-us"), name="mine"), problem(3)
    assert estimate_accuracy(*data, method) == estimate_accuracy(*data, "s3vm-us")
    found, expected = (induce(*data, m, sample=40) for m in (method, "s3vm-us"))
    assert_array_equal(found.labels, expected.labels)
    save_model(tmp_path / "model.npz", pickle.loads(pickle.dumps(induce(*data, method))).model)
    assert load_model(tmp_path / "model.npz").method == "mine"


def test_a_rule_cannot_spoil_what_it_is_given():
    def spoiling(y_svm, y_s3vm, y, X):
        answer = y_s3vm.copy()
        y_svm[:], y_s3vm[:], y[:], X[:] = 1, 1, 1, 0
        return answer

    found, expected = (induce(*problem(3), m) for m in (guarded(spoiling), "tsvm"))
    assert_array_equal(found.labels, expected.labels)
    assert_array_equal(found.model.X, X)


def test_a_label_that_is_neither_machines_stands_with_two_classes_and_is_refused_with_more():
    contrary = guarded(lambda y_svm, *_: -y_svm)
    result = transduce(*problem(2), contrary)
    assert np.all(result.labels != result.svm_labels)
    with pytest.raises(ValueError, match=r"the rule <lambda> .* neither machine's"):
        transduce(*problem(3), contrary)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda y: y[1:], "must have 81 entries, but it has 80"),
        (lambda y: y > 0, "must hold only -1 and +1"),
        (lambda y: y * np.nan, "entry 0 is nan"),
        (lambda y: y[:, None], "must have 1 dimension"),
        (lambda y: None, "must have 1 dimension"),
        (lambda y: ["yes"] * len(y), "real numbers"),
        (lambda y: SimpleNamespace(labels=y, selected=[0]), "must have 81 entries"),
        (lambda y: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_a_bad_answer_names_the_rule(answer, cause):
    def my_rule(y_svm, y_s3vm, y, X):
        return answer(y_svm)

    with pytest.raises(ValueError, match="the rule my_rule") as caught:
        transduce(*problem(2), guarded(my_rule))
    assert cause in str(caught.value)


def test_a_rule_that_fails_on_sparse_rows_is_told_so():
    L, y, U = problem(2)
    with pytest.raises(ValueError, match="on a SciPy sparse matrix"):
        transduce(sparse.csr_array(L), y, U, guarded(lambda a, b, y, X: len(X)))


class Answering:
    def __init__(self, answer):
        self.answer = answer

    def fit(self, X, y):
        pass

    def predict(self, X):
        return self.answer(len(X))


@pytest.mark.parametrize(
    ("estimator", "cause"),
    [
        (LogisticRegression(), "LogisticRegression gave the label -1"),
        (Answering(lambda u: np.full(u, 2)), "Answering gave the label 2"),
        (Answering(lambda u: np.full(u, np.nan)), "Answering gave the label nan"),
        (Answering(lambda u: [0]), "Answering must give 81 labels"),
        (LabelSpreading(gamma="wide"), "LabelSpreading raised InvalidParameterError"),
    ],
)
def test_a_bad_answer_names_the_proposal(estimator, cause):
    with pytest.raises(ValueError, match=f"the proposal {cause}"):
        transduce(*problem(2), guarded("s3vm-us", estimator))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tsvm"], "rule must"),
        ([always, "forest"], "proposal must"),
        ([always, LabelSpreading], "an instance"),
    ],
)
def test_a_bad_argument_is_refused_at_once(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        guarded(*arguments)


def test_the_proposals_limits_hold_under_a_rule():
    with pytest.raises(ValueError, match="s3vm-us over propagation cannot take class_weight"):
        transduce(*problem(2), guarded("s3vm-us", "propagation"), class_weight="balanced")
    with pytest.raises(ValueError, match="max_rows is 10,000"):
        transduce([[0], [1]], [0, 1], np.zeros((10_000, 1)), guarded("s3vm-us", "lapsvm"))


def test_the_estimator_is_the_papers_by_default_and_its_proposal_can_be_tuned():
    y = partly_labeled(3)
    assert_array_equal(Guarded().fit(X, y).transduction_, S3VMUS().fit(X, y).transduction_)
    grid = {"proposal__gamma": [1, 100]}
    search = GridSearchCV(Guarded(always, LabelSpreading()), grid, cv=LabeledKFold(2)).fit(X, y)
    alone = LabelSpreading(gamma=search.best_params_["proposal__gamma"]).fit(X, y)
    assert_array_equal(search.predict(X)[9:], alone.transduction_[9:])
    stored = pickle.dumps(search.best_estimator_, 0)
    assert b"s3vm_ref.selection" not in stored
    assert_array_equal(pickle.loads(stored).predict(X + 0.01), search.predict(X + 0.01))
