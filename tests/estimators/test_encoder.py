"""A table goes straight into a Pipeline."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks
from sklearn.utils.estimator_checks import parametrize_with_checks

from s3vm_ref import Columns, DoubtWarning, load_model, save_model
from s3vm_ref.estimators import S3VMUS, LabeledKFold, TableEncoder

TRUTH = np.arange(40) % 2
FRAME = pd.DataFrame(
    {
        "size": np.random.default_rng(0).normal(8 * TRUTH),
        "rate": ["10%", "90%", None, "85%"] * 10,
        "colour": ["red", "blue"] * 20,
    }
)
Y = np.where(np.arange(40) < 12, TRUTH, -1)


@parametrize_with_checks([TableEncoder()])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
        "check_set_output_transform_polars",
    ],
)
@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
def test_scikit_learns_checks_of_feature_names(check):
    getattr(estimator_checks, check)("TableEncoder", TableEncoder())


@pytest.mark.parametrize("scale", [None, "standard"])
@pytest.mark.parametrize("form", [FRAME, FRAME.to_dict("list"), FRAME.to_numpy()], ids=type)
def test_its_features_are_those_of_columns(form, scale):
    expected = Columns.learn(FRAME, scale).encode(FRAME)
    assert_array_equal(TableEncoder(scale).fit_transform(form), expected)


def test_a_pipeline_fits_validates_and_is_saved(tmp_path):
    pipeline = make_pipeline(TableEncoder(), S3VMUS()).set_output(transform="pandas")
    assert cross_val_score(pipeline, FRAME, Y, cv=LabeledKFold(3)).tolist() == [1, 1, 1]
    encoder, estimator = pipeline.fit(FRAME, Y)
    assert list(encoder.transform(FRAME)) == ["size", "rate", "colour=blue", "colour=red"]
    shuffled = FRAME[["colour", "size", "rate"]].assign(other=0)
    assert_array_equal(pipeline.predict(shuffled), TRUTH)
    save_model(tmp_path / "model.npz", estimator.model_, encoder.columns_)
    assert_array_equal(load_model(tmp_path / "model.npz").predict(shuffled).labels, TRUTH)


def test_an_unseen_category_is_refused_or_missing():
    encoder, new = TableEncoder("none").fit(FRAME), FRAME[:1].assign(colour="pink")
    with pytest.raises(ValueError, match=r"'pink'.*allow_unseen=True"):
        encoder.transform(new)
    with pytest.warns(DoubtWarning, match="'pink'"):
        assert encoder.set_params(allow_unseen=True).transform(new)[0, 2:].tolist() == [0.5, 0.5]
