"""Opening a saved model, with the columns that turn a table into its rows."""

import os

from ..model.prediction import Model
from ..model.saving import read_model
from .columns import columns_from_json


def load_model(path: str | os.PathLike[str]) -> Model:
    """The model that `save_model` or `s3vm-ref label --save` wrote."""
    return read_model(path, columns_from_json)
