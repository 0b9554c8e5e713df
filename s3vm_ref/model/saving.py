"""A model as a NumPy .npz file, which holds arrays and JSON, and no pickle.

docs/models.md describes the format.
"""

import json
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from ..base.arrays import Rows, is_sparse
from ..base.validation import as_rows, check_choice, check_count, check_positive
from ..base.version import VERSION
from ..base.writing import writing
from ..pipeline.kernel import KERNELS
from ..pipeline.multiclass import positive_classes
from .prediction import Encoder, Model

FORMAT = 3  # Earlier formats lack some fields, and are read as they are.
ARRAYS = ("F", "confidence", "precedence", "weights", "biases", "curve")


def save_model(path: str | os.PathLike[str], model: Model, columns: Encoder | None = None) -> None:
    """Write the model whole or not at all. `columns` says how its rows were made from a table."""
    if not isinstance(model, Model):
        raise ValueError("model must be the `model` of what induce returns, or a fit's `model_`")
    columns = columns or model.columns
    kernel_names = {kind: name for name, kind in KERNELS.items()}
    if type(model.kernel) not in kernel_names:
        raise ValueError("model has a function for its kernel, which cannot be saved")
    if columns and columns.width != model.X.shape[1]:
        raise ValueError(f"columns make {columns.width} features, not {model.X.shape[1]}")
    classes = [c.item() if isinstance(c, np.generic) else c for c in model.classes]
    if not all(isinstance(label, (str, int, float)) for label in classes):
        raise ValueError("the classes of a saved model must be texts or numbers")
    header = {
        "format": FORMAT,
        "version": VERSION,
        "method": model.method,
        "classes": classes,
        "kernel": kernel_names[type(model.kernel)],
        "width": float(model.kernel.width),
        "degree": int(model.kernel.degree),
        "shape": [int(size) for size in model.X.shape],
        "columns": columns and columns.to_json(),
        "names": model.names,
    }
    arrays = {name: getattr(model, name) for name in ARRAYS}
    if is_sparse(model.X):
        arrays |= {"X": model.X.data, "indices": model.X.indices, "indptr": model.X.indptr}
    else:
        arrays["X"] = model.X
    with writing(path) as file:
        np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)


def read_model(path: str | os.PathLike[str], encoder_from: Callable[[Any], Encoder]) -> Model:
    """The model in a file. `encoder_from` is the inverse of its encoder's `to_json`."""
    with open(path, "rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                header = json.loads(archive["header"].tobytes())
                check_count("its format", header["format"])
                if header["format"] <= FORMAT:
                    return _model(header, dict(archive), encoder_from)
        except ImportError:
            raise ValueError(f"{path} has sparse rows, which need SciPy") from None
        except MemoryError:
            raise
        except KeyError as error:
            raise ValueError(f"{path} is damaged, or is no saved model: it lacks {error}") from None
        except Exception as error:  # zipfile, zlib, NumPy and JSON each have errors of their own.
            raise ValueError(f"{path} is damaged, or is no saved model: {error}") from None
    # This stands outside the `try`, which would report it as damage.
    raise ValueError(
        f"{path} has format {header['format']}, and this release reads {FORMAT}: upgrade s3vm-ref"
    )


def _model(
    header: dict[str, Any], arrays: dict[str, Any], encoder_from: Callable[[Any], Encoder]
) -> Model:
    check_choice("its kernel", header["kernel"], KERNELS)
    check_positive("its width", header["width"])
    check_count("its degree", header["degree"])
    _check_classes(header["classes"])
    model = Model(
        classes=np.array(header["classes"]),
        X=as_rows("X", _rows(arrays, header["shape"])),
        kernel=KERNELS[header["kernel"]](header["width"], header["degree"]),
        columns=None if header["columns"] is None else encoder_from(header["columns"]),
        names=tuple(header.get("names", ())),
        method=header.get("method"),
        version=header.get("version"),
        **{name: arrays[name] for name in ARRAYS},
    )
    _check_shapes(model)
    _check_values(model)
    return model


def _check_classes(classes: Any) -> None:
    if not (isinstance(classes, list) and all(isinstance(c, (str, int, float)) for c in classes)):
        raise ValueError("its classes are no list of texts or numbers")
    if len(np.unique(classes)) < max(2, len(classes)):
        raise ValueError("it needs two classes or more, each with a name of its own")


def _check_shapes(model: Model) -> None:
    (m, d), c, svms = model.X.shape, len(model.classes), len(model.biases)
    points = max(1, model.curve.size // 2)
    if not (
        model.F.shape == (m, c)
        and model.confidence.shape == model.precedence.shape == (m,)
        and model.weights.shape == (m, svms)
        and model.biases.shape == (svms,)
        and model.curve.shape == (2, points)
        and all(np.isfinite(getattr(model, name)).all() for name in ARRAYS)
        and m >= c  # Every class has a labeled row.
        and svms in (0, len(positive_classes(c)))  # none if the neighbours decide
        and (model.columns is None or model.columns.width == d)
        and len(model.names) in (0, d)
        and (d == m or not model.kernel.rows_are_values)
    ):
        raise ValueError("its parts do not fit together")


def _check_values(model: Model) -> None:
    confidences = np.append(model.confidence, model.curve[1])
    if confidences.min() < 0 or confidences.max() > 1:
        raise ValueError("it holds a confidence outside 0 to 1")
    if np.any(np.diff(model.curve) < 0):
        raise ValueError("its confidence does not rise with the difference")
    rows = np.arange(model.X.shape[0])
    if model.precedence.dtype.kind != "i" or not np.array_equal(np.sort(model.precedence), rows):
        raise ValueError("its precedence is no order of its rows")


def _rows(arrays: dict[str, Any], shape: list[int]) -> Rows:
    if "indptr" not in arrays:
        return arrays["X"]
    from scipy.sparse import csr_matrix

    X = csr_matrix((arrays["X"], arrays["indices"], arrays["indptr"]), shape=shape)
    X.check_format()
    return X
