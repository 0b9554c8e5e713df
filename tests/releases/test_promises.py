"""Programs and pickles made with a release keep working. Never regenerate its records.

stored/release-3 is that of af89ef1. Of earlier releases only the stored files are kept: those of
685af24 in release-1, and those of dc7bca9 in release-2.
"""

import json
import pickle
import pkgutil
import re

import pytest
from numpy.testing import assert_allclose, assert_array_equal

from s3vm_ref.cli.main import main
from s3vm_ref.estimators import TableEncoder

from ..helpers import ROOT
from . import promises

STORED = ROOT / "tests" / "stored"
# Each of these has an upgrade step in CHANGELOG.md.
REMOVED = {"s3vm_ref.testing.strategies:Problem"}
REMOVED_FIELDS = {
    "s3vm_ref:Transduction": {"choices", "propagation", "weighing"},
    "s3vm_ref.pipeline.contract:Method": {"matrices", "seconds"},
}
NEW_DEFAULTS = {
    ("s3vm_ref:transduce", "max_rows"): "None",
    ("s3vm_ref.estimators:Blend", "max_rows"): "None",
}


def each(part):
    """Run a test for each entry of that record, in every release that has one."""
    cases = [
        pytest.param(file.parent, name, released, id=f"{file.parent.name} {name}")
        for file in sorted(STORED.glob(f"release-*/{part}.json"))
        for name, released in json.loads(file.read_text()).items()
    ]
    return pytest.mark.parametrize(("folder", "name", "released"), cases)


@each("names")
def test_a_released_name_takes_the_same_arguments(folder, name, released):
    if name in REMOVED:
        with pytest.raises(AttributeError):
            pkgutil.resolve_name(name)
        return
    now = promises.describe(pkgutil.resolve_name(name))
    removed = REMOVED_FIELDS.get(name, set())
    assert set(released["members"]) - removed <= set(now["members"])
    if removed:  # The others are still there, but may have moved up.
        assert {p[0] for p in released["parameters"]} - removed <= {p[0] for p in now["parameters"]}
        return
    for position, parameter in enumerate(released["parameters"]):
        parameter[2] = NEW_DEFAULTS.get((name, parameter[0]), parameter[2])
        assert parameter in now["parameters"]
        assert parameter[1] == "KEYWORD_ONLY" or now["parameters"][position] == parameter
    for parameter in now["parameters"]:
        optional = parameter[2] != "required" or parameter[1].startswith("VAR_")
        assert optional or parameter in released["parameters"]


@each("flags")
def test_a_released_flag_takes_the_same_values(folder, name, released):
    now = promises.flags()[name]
    for flag, then in released.items():
        assert now[flag]["values"] == then["values"], flag
        if now[flag]["choices"] is not None:
            assert set(then["choices"]) <= set(now[flag]["choices"]), flag


@each("labels")
def test_each_method_gives_the_released_labels(folder, name, released):
    method, kernel, classes = name.split()
    if method == "blend":
        pytest.skip("its definition has changed: see CHANGELOG.md")
    assert promises.labels(method, kernel, int(classes)) == released


@each("predictions")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_released_pickle_opens_whole_and_fits_again(folder, name, released):
    model, fresh = pickle.loads((folder / f"{name}.pickle").read_bytes()), promises.fitted(name)
    assert promises.predictions(model) == released
    assert model.get_params() == fresh.get_params() | {"width": None}
    assert "".join(model.transduction_) == released[:70]
    assert "".join(model.result_.labels) == released[10:70]
    if name != "Blend":  # Its definition has changed.
        assert promises.predictions(fresh)[:70] == released[:70]  # the rows of the fit
        assert model.result_.selected.tolist() == fresh.result_.selected.tolist()
    if not fresh.width:  # A given width is also that of the SVM beside propagation.
        assert model.result_.svm_labels.tolist() == fresh.result_.svm_labels.tolist()
    if name != "TSVM":  # No rule chose, and so an old one has no details.
        assert type(model.result_.details) is type(fresh.result_.details)
    assert repr(model.result_).startswith("Transduction(")
    assert promises.predictions(pickle.loads(pickle.dumps(model))) == released
    L, y, *_ = promises.small_set(2)
    assert model.fit(L, y).transduction_.tolist() == y.tolist()


@pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_pickled_objects_keep_their_scores_for_new_rows():
    stored = pickle.loads((STORED / "release-3" / "answering.pickle").read_bytes())
    pipeline, table, scores = stored.pop("pipeline")
    assert_allclose(pipeline.decision_function(table), scores, atol=1e-9)
    for name, (induction, rows, scores) in stored.items():
        if name != "untrained svm":  # Its model is trained now, and is then the SVM itself.
            assert_allclose(induction.model.predict(rows).scores, scores, atol=1e-3)


@pytest.mark.parametrize("release", ["release-2", "release-3"])
def test_other_pickled_objects_open_whole(release):
    stored = pickle.loads((STORED / release / "others.pickle").read_bytes())
    fresh, new_rows = promises.other_objects(), promises.small_set(2)[3]
    assert stored["folds"] == fresh["folds"]
    assert stored["estimate"].method == fresh["estimate"].method
    assert repr(stored["estimate"]).startswith("Estimate(")
    assert_allclose(*(one["columns"].encode(promises.SMALL_TABLE) for one in (stored, fresh)))
    assert_array_equal(stored["induction"].labels, fresh["induction"].labels)
    assert "".join(stored["model"].predict(new_rows).labels) == "ppppnnpnnppnpnnppnppppnpppnppp"
    assert_array_equal(*(o["induction"].model.predict(new_rows).labels for o in (stored, fresh)))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_released_pickle_with_a_precomputed_kernel_keeps_its_answers():
    fitted, new_rows, scores = pickle.loads((STORED / "release-2/precomputed.pickle").read_bytes())
    assert_allclose(fitted.decision_function(new_rows), scores)
    assert_array_equal(fitted.model_.predict(new_rows).labels, fitted.predict(new_rows))


@pytest.mark.parametrize(
    ("method", "columns"),
    [
        ("svm", "svm"),
        ("tsvm", "svm,s3vm"),
        ("s3vm-c", "svm,s3vm,cluster,lb_svm,lb_s3vm,cf_svm,cf_s3vm"),
        ("s3vm-p", "svm,s3vm,h"),
        ("s3vm-us", "svm,s3vm,p,n,t"),
        ("propagation", "svm,score_a,score_b"),
        ("s4vm", "svm,s3vm,against,relaxed"),
        ("consensus", "svm,s3vm,against,t"),
        ("blend", "svm,proposal,lead,needed"),
    ],
)
def test_label_writes_the_released_columns(tmp_path, capsys, method, columns):
    (tmp_path / "in.csv").write_text("x,label\n0,a\n10,b\n1,\n9,\n")
    assert main(["label", str(tmp_path / "in.csv"), "--method", method, "--explain"]) == 0
    header, first, *_, last = capsys.readouterr().out.splitlines()
    assert header == f"x,label,predicted,source,{columns}"
    assert first.startswith("0,a,a,given,")
    assert last.startswith("9,,b,propagation," if method == "propagation" else "9,,b,svm,")


@pytest.mark.parametrize("name", [*promises.ESTIMATORS, "TableEncoder"])
def test_a_new_pickle_names_no_inner_module(name):
    fitted = TableEncoder().fit(promises.SMALL_TABLE) if "Table" in name else promises.fitted(name)
    assert set(re.findall(rb"s3vm_ref[\w.]*", pickle.dumps(fitted, 0))) == {b"s3vm_ref.estimators"}
    with pytest.raises(ValueError, match="has format 3: upgrade"):
        fitted.__setstate__({"format": 3})


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_the_sample_of_format_2_keeps_its_answers():
    for fitted, rows, scores in pickle.loads((STORED / "estimators-2.pickle").read_bytes()):
        assert_allclose(fitted.decision_function(rows), scores, atol=1e-9)
