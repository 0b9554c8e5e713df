"""A model as a NumPy .npz file, which holds arrays and JSON, and no pickle.

docs/models.md describes the format.
"""

import json
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from ..base.arrays import Rows, is_sparse
from ..base.validation import as_rows, check_count, check_positive
from ..base.writing import writing
from ..pipeline.kernel import KERNELS
from .prediction import Encoder, Model

FORMAT = 1
ARRAYS = ("F", "confidence", "precedence", "weights", "biases", "curve")


def save_model(path: str | os.PathLike[str], model: Model, columns: Encoder | None = None) -> None:
    """Write the model whole or not at all. `columns` says how its rows were made from a table."""
    if not isinstance(model, Model):
        raise ValueError("model must be the `model` of what induce returns, or a fit's `model_`")
    columns, names = columns or model.columns, {kind: name for name, kind in KERNELS.items()}
    if type(model.kernel) not in names:
        raise ValueError("model has a function for its kernel, which cannot be saved")
    if columns and columns.width != model.X.shape[1]:
        raise ValueError(f"columns make {columns.width} features, not {model.X.shape[1]}")
    classes = [c.item() if isinstance(c, np.generic) else c for c in model.classes]
    if not all(isinstance(label, (str, int, float)) for label in classes):
        raise ValueError("the classes of a saved model must be texts or numbers")
    header = {
        "format": FORMAT,
        "classes": classes,
        "kernel": names[type(model.kernel)],
        "width": float(model.kernel.width),
        "degree": int(model.kernel.degree),
        "shape": [int(size) for size in model.X.shape],
        "columns": columns and columns.to_json(),
        "names": model.names,
    }
    X, arrays = model.X, {name: getattr(model, name) for name in ARRAYS}
    arrays |= {"X": X.data, "indices": X.indices, "indptr": X.indptr} if is_sparse(X) else {"X": X}
    with writing(path) as file:
        np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)


def read_model(path: str | os.PathLike[str], encoder_from: Callable[[Any], Encoder]) -> Model:
    """The model in a file. `encoder_from` is the inverse of its encoder's `to_json`."""
    with open(path, "rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                header = json.loads(archive["header"].tobytes())
                if header["format"] <= FORMAT:
                    return _model(header, dict(archive), encoder_from)
        except ImportError:
            raise ValueError(f"{path} has sparse rows, which need SciPy") from None
        except Exception as error:  # zipfile, zlib, NumPy and JSON each have errors of their own.
            raise ValueError(f"{path} is damaged, or is no saved model: {error}") from None
    raise ValueError(
        f"{path} has format {header['format']}, and this release reads {FORMAT}: upgrade s3vm-ref"
    )


def _model(
    header: dict[str, Any], arrays: dict[str, Any], encoder_from: Callable[[Any], Encoder]
) -> Model:
    check_positive("width", header["width"])
    check_count("degree", header["degree"])
    kernel = KERNELS[header["kernel"]](header["width"], header["degree"])
    columns = header["columns"] and encoder_from(header["columns"])
    classes, X = np.array(header["classes"]), as_rows("X", _rows(arrays, header["shape"]))
    (m, d), c, problems = X.shape, len(classes), len(arrays["biases"])
    shapes = [(m, c), (m,), (m,), (m, problems), (problems,), (2, arrays["curve"].size // 2)]
    if not (
        [arrays[name].shape for name in ARRAYS] == shapes
        and all(np.isfinite(arrays[name]).all() for name in ARRAYS)
        and np.array_equal(np.sort(arrays["precedence"]), np.arange(m))
        and problems in (0, 1 if c == 2 else c)
        and (columns is None or columns.width == d)
    ):
        raise ValueError("its parts do not fit together")
    parts = {name: arrays[name] for name in ARRAYS}
    names = tuple(header.get("names", ()))
    return Model(classes=classes, X=X, kernel=kernel, columns=columns, names=names, **parts)


def _rows(arrays: dict[str, Any], shape: list[int]) -> Rows:
    if "indptr" not in arrays:
        return arrays["X"]
    from scipy.sparse import csr_matrix

    X = csr_matrix((arrays["X"], arrays["indices"], arrays["indptr"]), shape=shape)
    X.check_format()
    return X
