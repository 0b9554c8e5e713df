"""Columns of many categories, and categories that a model has not seen."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from s3vm_ref import Columns, DoubtWarning, load_model

TRUTH = np.arange(200) % 2


def two_classes():
    rng = np.random.default_rng(0)
    labels = np.where(np.arange(200) < 10, np.array(["p", "q"])[TRUTH], "")
    return pd.DataFrame({"a": rng.normal(6 * TRUTH), "b": rng.normal(size=200), "label": labels})


def result(done):
    assert done.status == 0, done.err
    return pd.read_csv(io.StringIO(done.out), keep_default_na=False)


def test_many_states_are_encoded_and_rare_ones_pooled(cli, label):
    states = [f"s{i}" for i in range(48)] * 4 + ["rare"] * 2 + [f"once {i}" for i in range(6)]
    text = two_classes().assign(state=states).to_csv(index=False)
    assert "7 rare value(s) share one feature" in label(text, "--save", "model.npz").err
    X = load_model("model.npz").columns.encode(
        {"a": [0] * 3, "b": [0] * 3, "state": ["s0", "Rare", "once 5"]}
    )
    assert (X.shape, np.argmax(X[:, 2:], axis=1).tolist()) == ((3, 51), [0, 48, 48])


def test_only_the_commonest_categories_get_a_feature():
    column = Columns.learn({"town": [f"t{i:03}" for i in range(150)] * 3 + ["t149"]}).columns[0]
    assert (len(column.categories), len(column.rare), column.categories[-1]) == (100, 50, "t149")


@pytest.mark.parametrize(("different", "times"), [(200, 1), (100, 2), (1000, 5)])
def test_names_and_identifiers_are_refused(different, times):
    with pytest.raises(ValueError, match=f"one of {different} different texts, which.*leave the"):
        Columns.learn({"id": [f"c{i}" for i in range(different)] * times})


def test_unseen_categories_are_listed_at_once_or_taken_as_missing(cli, label):
    label("x,hue,town,label\n0,red,A,p\n9,blue,B,q\n1,red,B,\n8,blue,A,\n", "--save", "model.npz")
    new = "x,hue,town\n1,pink,A\n8,blue,B\n9,teal,C\n2,Pink,A\n"
    Path("new.csv").write_text(new)
    refused = cli("apply", "model.npz", "new.csv")
    assert (refused.status, refused.out) == (2, "")
    for part in ("'pink' (line 2), 'teal' (line 4),", "'c' (line 4)", "--allow-unseen"):
        assert part in refused.err

    done = cli("apply", "model.npz", "new.csv", "--allow-unseen", "--confidence")
    assert result(done)["unseen"].tolist() == ["hue", "", "hue, town", "hue"]
    Path("again.csv").write_text(done.out)
    assert cli("apply", "model.npz", "again.csv", "--allow-unseen", "--confidence").out == done.out
    Path("gaps.csv").write_text("x,hue,town\n1,,A\n8,blue,B\n9,,\n2,,A\n")
    gaps = result(cli("apply", "model.npz", "gaps.csv", "--confidence"))
    assert_array_equal(result(done)[["predicted", "confidence"]], gaps[["predicted", "confidence"]])
    with pytest.warns(DoubtWarning, match="'teal'"):
        found = load_model("model.npz", allow_unseen=True).predict(pd.read_csv("new.csv"))
    assert_array_equal(found.labels, gaps["predicted"])


def test_the_notes_on_a_wide_table_fit_on_a_screen(examples):
    frame = pd.DataFrame({f"c{j}": ["u", "v", "u", None] for j in range(300)})
    notes = examples(frame.assign(label=["p", "q", "", ""]).to_csv(index=False)).notes
    assert len(notes) < 20 and max(map(len, notes)) < 200
