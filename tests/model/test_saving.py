import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from s3vm_ref import Columns, induce, load_model, save_model
from s3vm_ref.base.version import VERSION

from ..helpers import ROOT, column, real_rows

X, y, _ = real_rows("wdbc", u=60)


@pytest.fixture
def saved(tmp_path):
    save_model(tmp_path / "model", induce(column(0, 10), [3, 7], column(1, 9)).model)
    return tmp_path / "model"


def rewrite(path, header=(), **changes):
    arrays = dict(np.load(path))
    text = json.dumps(json.loads(arrays["header"].tobytes()) | dict(header))
    with path.open("wb") as file:
        np.savez(file, **arrays | {"header": np.frombuffer(text.encode(), np.uint8)} | changes)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kernel": "linear"},
        {"kernel": "poly", "degree": 2},
        {"method": "propagation", "class_mass": True},
    ],
)
def test_a_loaded_model_predicts_as_the_saved_one(tmp_path, kind, options):
    model = induce(kind(X[:10]), y, kind(X[10:40]), **options).model
    save_model(tmp_path / "model.npz", model)
    before, after = model.predict(kind(X)), load_model(tmp_path / "model.npz").predict(kind(X))
    for part in ("labels", "scores", "confidence"):
        assert_array_equal(getattr(after, part), getattr(before, part))


def test_the_stored_samples_of_format_1():
    """Never regenerate these files."""
    table = load_model(ROOT / "tests/stored/model-1/table.npz")
    rows = {"Height": ["low", "tall"], "Petal width": [0.3, None], "Petal length": [2, 4.4]}
    assert table.predict(rows).labels.tolist() == ["setosa", "versicolor"]
    assert_allclose(table.predict(rows).scores[:, 1], [-0.9602, 0.833], atol=1e-4)
    words = load_model(ROOT / "tests/stored/model-1/sparse.npz")
    assert words.predict(sparse.csr_array([[0, 4.5, 0], [0, 0, 1.5]])).labels.tolist() == [
        "1",
        "-1",
    ]


def test_a_saved_model_names_its_method_and_our_version(saved):
    assert (load_model(saved).method, load_model(saved).version) == ("s3vm-us", VERSION)
    older = load_model(ROOT / "tests/stored/model-1/table.npz")
    assert (older.method, older.version) == (None, None)


def test_a_damaged_file_is_refused_or_still_right(saved):
    whole, refused = saved.read_bytes(), 0
    cut = [whole[:n] for n in range(0, len(whole), 97)]
    flipped = [whole[:n] + bytes([whole[n] ^ 8]) + whole[n + 1 :] for n in range(0, len(whole), 7)]
    expected = load_model(saved).predict(column(2, 8)).scores
    for data in cut + flipped:
        saved.write_bytes(data)
        try:
            assert_array_equal(load_model(saved).predict(column(2, 8)).scores, expected)
        except ValueError as error:
            assert "is damaged, or is no saved model" in str(error)
            refused += 1
    assert refused > len(cut)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"header": {"format": 4}}, "has format 4, and this release reads 3"),
        ({"header": {"format": "2"}}, "damaged.*its format must be a whole number"),
        ({"header": {"kernel": "cosine"}}, "damaged.*its kernel must be one of"),
        ({"header": {"kernel": "precomputed"}}, "do not fit"),
        ({"header": {"classes": ["a", "a"]}}, "damaged.*a name of its own"),
        ({"header": {"classes": [1, "1"]}}, "damaged.*a name of its own"),
        ({"header": {"classes": [None, 1]}}, "damaged.*no list of texts or numbers"),
        ({"header": {"names": ["a", "b"]}}, "do not fit"),
        ({"confidence": np.array([1, 1, -7, 0.5])}, "damaged.*confidence outside 0 to 1"),
        ({"curve": np.array([[0, 1], [0.5, 2]])}, "damaged.*confidence outside 0 to 1"),
        ({"curve": np.array([[1, 0], [0.5, 0.6]])}, "damaged.*does not rise"),
        ({"curve": np.empty((2, 0))}, "do not fit"),
        ({"precedence": np.arange(4.0)}, "damaged.*no order of its rows"),
        ({"biases": np.ones(2)}, "do not fit"),
        ({"F": np.full((4, 2), np.nan)}, "do not fit"),
        ({"F": np.array([{}], dtype=object)}, "damaged"),
    ],
)
def test_a_later_or_altered_file_is_named(saved, changes, message):
    rewrite(saved, **changes)
    with pytest.raises(ValueError, match=message):
        load_model(saved)


def test_a_failed_save_leaves_the_old_file(saved, monkeypatch):
    def full(file, **_):
        file.write(b"half")
        raise OSError("no space")

    before, model = saved.read_bytes(), load_model(saved)
    with pytest.raises(ValueError, match="columns make 2 features"):
        save_model(saved, model, Columns.learn({"a": [0, 1], "b": [0, 1]}))
    with pytest.raises(ValueError, match="texts or numbers"):
        save_model(saved, replace(model, classes=np.array([b"a", b"b"])))
    with pytest.raises(ValueError, match="function for its kernel"):
        save_model(saved, induce(X[:10], y, X[10:], "svm", kernel=lambda A, B: A @ B.T).model)
    monkeypatch.setattr(np, "savez", full)
    with pytest.raises(OSError, match="no space"):
        save_model(saved, model)
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [before]
