"""A row gets one label, whichever way it is asked for."""

import pickle
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from s3vm_ref import Columns, induce, load_model, save_model
from s3vm_ref.cli.main import main
from s3vm_ref.estimators import S3VMC, S3VMUS, TSVM, Blend, LabelPropagation

pytestmark = pytest.mark.filterwarnings("ignore::s3vm_ref.DoubtWarning")

ROWS, SAMPLE = 40, 12


def made_table(seed, classes):
    """Overlapping classes, with the labeled rows anywhere among the others."""
    rng = np.random.default_rng(seed)
    truth = np.arange(ROWS) % classes
    table = pd.DataFrame((rng.normal(size=(ROWS, 2)) + truth[:, None]).round(3), columns=["a", "b"])
    table["colour"] = rng.permutation(np.resize(["red", "green", "blue"], ROWS))
    labels = np.array(list("xyz"), dtype=object)[truth]
    labels[2 * classes :] = None
    order = rng.permutation(ROWS)
    return table.iloc[order].reset_index(drop=True), labels[order]


def by_command(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.csv")
        assert main([*map(str, arguments), "--confidence", "-o", str(out)]) == 0
        return pd.read_csv(out)


@pytest.mark.parametrize("estimator", [TSVM, S3VMC, S3VMUS, Blend, LabelPropagation])
@settings(max_examples=4, deadline=None)
@given(seed=st.integers(0, 10**6), classes=st.integers(2, 3))
def test_the_commands_the_model_and_the_estimator_agree(estimator, seed, classes):
    table, labels = made_table(seed, classes)
    U, method = pd.isna(labels), estimator._method
    columns = Columns.learn(table)
    X = columns.encode(table)
    found = induce(X[~U], labels[~U], X[U], method, sample=SAMPLE)
    fitted = pickle.loads(pickle.dumps(estimator(sample=SAMPLE).fit(X, labels)))

    with tempfile.TemporaryDirectory() as folder:
        file, from_command, from_python = (Path(folder, n) for n in ("t.csv", "a.npz", "b.npz"))
        table.assign(label=labels).to_csv(file, index=False)
        options = ["--method", method, "--sample", SAMPLE, "--save", from_command]
        save_model(from_python, found.model, columns)
        written = [
            by_command("label", file, *options),
            by_command("apply", from_command, file),
            by_command("apply", from_python, file),
        ]
        loaded = load_model(from_command)

    for result in written:
        assert result["predicted"][U].tolist() == found.labels.tolist()
        assert_allclose(result["confidence"][U], found.confidence, atol=1e-3)
    for prediction in (
        found.model.predict(X[U]),
        found.model.predict(sparse.csr_array(X[U])),
        fitted.model_.predict(X[U]),
        loaded.predict(table[U].iloc[:, ::-1]),
    ):
        assert prediction.labels.tolist() == found.labels.tolist()
        assert_allclose(prediction.confidence, found.confidence)
    assert_array_equal(fitted.predict(X), fitted.transduction_)
    assert [fitted.predict([row])[0] for row in X[U]] == found.labels.tolist()
