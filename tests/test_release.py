"""Programs and pickles made with release 685af24 keep working. Never regenerate its records."""

import json
import pickle
import pkgutil

import pytest

from s3vm_ref.cli.main import main

from . import release
from .helpers import ROOT

RECORDS = ROOT / "tests" / "stored" / "release-1"


def each(part):
    entries = json.loads((RECORDS / f"{part}.json").read_text())
    return pytest.mark.parametrize(("name", "released"), entries.items(), ids=list(entries))


@each("names")
def test_a_released_name_takes_the_same_arguments(name, released):
    now = release.describe(pkgutil.resolve_name(name))
    assert set(released["members"]) <= set(now["members"])
    for position, parameter in enumerate(released["parameters"]):
        assert parameter in now["parameters"]
        assert parameter[1] == "KEYWORD_ONLY" or now["parameters"][position] == parameter
    for parameter in now["parameters"]:
        optional = parameter[2] != "required" or parameter[1].startswith("VAR_")
        assert optional or parameter in released["parameters"]


@each("flags")
def test_a_released_flag_takes_the_same_values(name, released):
    now = release.flags()[name]
    for flag, then in released.items():
        assert now[flag]["values"] == then["values"], flag
        if now[flag]["choices"] is not None:
            assert set(then["choices"]) <= set(now[flag]["choices"]), flag


@each("labels")
def test_each_method_gives_the_released_labels(name, released):
    method, kernel, classes = name.split()
    assert release.labels(method, kernel, int(classes)) == released


@each("predictions")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_released_pickle_opens_whole_and_fits_again(name, released):
    model, fresh = pickle.loads((RECORDS / f"{name}.pickle").read_bytes()), release.fitted(name)
    assert release.predictions(model) == release.predictions(fresh) == released
    assert model.get_params() == fresh.get_params()
    assert "".join(model.transduction_) == released[:70]
    for part in ("labels", "svm_labels", "selected"):
        assert getattr(model.result_, part).tolist() == getattr(fresh.result_, part).tolist()
    assert model.result_.choices.keys() == fresh.result_.choices.keys()
    assert repr(model.result_).startswith("Transduction(")
    assert release.predictions(pickle.loads(pickle.dumps(model))) == released
    L, y, *_ = release.small_set(2)
    assert model.fit(L, y).transduction_.tolist() == y.tolist()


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
    ],
)
def test_label_writes_the_released_columns(tmp_path, capsys, method, columns):
    (tmp_path / "in.csv").write_text("x,label\n0,a\n10,b\n1,\n9,\n")
    assert main(["label", str(tmp_path / "in.csv"), "--method", method, "--explain"]) == 0
    header, first, *_, last = capsys.readouterr().out.splitlines()
    assert header == f"x,label,predicted,source,{columns}"
    assert first.startswith("0,a,a,given,")
    assert last.startswith("9,,b,propagation," if method == "propagation" else "9,,b,svm,")
