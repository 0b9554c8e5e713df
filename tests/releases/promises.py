"""What a release promises, as plain data.

`python -m tests.releases.promises FOLDER` records it, once, when a release is made.
"""

import argparse
import dataclasses
import inspect
import json
import pickle
import pkgutil
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from s3vm_ref import Columns, estimate_accuracy, estimators, induce, plan_audit, transduce
from s3vm_ref.cli.arguments import build_parser
from s3vm_ref.experiments.data import load
from s3vm_ref.kernels import distances, mean_distance
from s3vm_ref.pipeline import METHODS

from ..helpers import ROOT
from . import files

ESTIMATORS = ("TSVM", "S3VMC", "S3VMP", "S3VMUS", "S4VM", "Consensus", "LabelPropagation", "Blend")
IMPORT = r"from (s3vm_ref[\w.]*) import ([\w, ]+)"
SMALL_TABLE = {"size": [0, 10, 1, 9], "colour": ["red", "blue", "red", "blue"]}


def documented_names():
    """Each name that the docs show, with the members that they show of it."""
    names = {}
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        for module, imported in re.findall(IMPORT, page.read_text("utf-8")):
            names |= {f"{module}:{name}": [] for name in imported.split(", ")}
    for path in re.findall(r"^::: (.*)", (ROOT / "docs/api.md").read_text("utf-8"), re.M):
        for name in offered(path):
            value = pkgutil.resolve_name(name)
            names[name] = members(value) if inspect.isclass(value) else []
    return names


def offered(path):
    """The names that an entry of the API reference stands for: a class, or all of a module."""
    found = pkgutil.resolve_name(path)
    if inspect.isclass(found):
        return [f"{found.__module__}:{found.__name__}"]
    own = [
        name
        for name, value in vars(found).items()
        if name[0] != "_" and getattr(value, "__module__", None) == path
    ]
    names = getattr(found, "__all__", own)
    return [f"{path}:{name}" for name in names if not inspect.ismodule(getattr(found, name))]


def parameters(function):
    def default(value):
        if value is inspect.Parameter.empty:
            return "required"
        return "a function" if callable(value) else repr(value)

    found = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name, default(p.default)] for p in found]


def members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("s3vm_ref")]
    fields = [f.name for f in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    names = {*fields, *(name for base in ours for name in vars(base))}
    return sorted(name for name in names if name[0] != "_" and not name.startswith("set_"))


def describe(value):
    plain_class = inspect.isclass(value) and (
        issubclass(value, BaseException) or hasattr(value, "__members__")
    )
    return {
        "parameters": parameters(value) if callable(value) and not plain_class else [],
        "members": members(value) if inspect.isclass(value) else [],
    }


def promise(name, shown_members):
    found = describe(pkgutil.resolve_name(name))
    return found | {"members": [member for member in found["members"] if member in shown_members]}


def flags():
    """For each command, the number of values and the choices of each flag."""
    (commands,) = (a for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction))
    return {
        command: {
            flag: {"values": action.nargs, "choices": action.choices and list(action.choices)}
            for action in parser._actions
            for flag in action.option_strings or [action.dest]
        }
        for command, parser in commands.choices.items()
    }


def small_set(classes):
    """10 labeled rows, their labels, 60 unlabeled rows, and 30 rows that no fit has seen."""
    data = load("wdbc").as_in_paper()
    L, U = data.split(10, 1)  # a split on which no two methods give the same labels
    U = U[::6]
    y = np.where(data.y[L] > 0, "p", "n")
    if classes == 3:
        y[data.X[L, 0] > np.quantile(data.X[L, 0], 0.7)] = "o"
    return data.X[L], y, data.X[U[:60]], data.X[U[60:90]]


def graph_width():
    """The releases' default, which CHANGELOG.md says how to keep."""
    L, _, U, _ = small_set(2)
    return mean_distance(distances(np.r_[L, U])) / 4


def labels(method, kernel, classes):
    options = {"kernel": kernel, "C": 1, "k": 6, "eta": 0.8, "epsilon": 0.02}
    L, y, U, _ = small_set(classes)
    result = transduce(L, y, U, method, graph_width=graph_width(), **options)
    return "".join(result.labels)


def fitted(name):
    L, y, U, _ = small_set(2)
    options = {"width": graph_width()} if name == "LabelPropagation" else {"C": 1}
    return getattr(estimators, name)(**options).fit(np.r_[L, U], [*y, *[None] * len(U)])


def predictions(model):
    L, _, U, new = small_set(2)
    return "".join(model.predict(np.r_[L, U, new]))


def other_objects():
    """What a user may have pickled besides an estimator."""
    L, y, U, _ = small_set(2)
    return {
        "induction": induce(L, y, U, "s3vm-us"),  # Its model is not trained yet.
        "model": induce(L, y, U, "blend", sample=30).model,
        "estimate": estimate_accuracy(L, y, U, "svm"),
        "columns": Columns.learn(SMALL_TABLE),
        "folds": estimators.LabeledKFold(3),
        "verdict": plan_audit(y, y[::-1], 5).conclude(y[:5]),
    }


def answering_objects():
    """Objects that label new rows, each with such rows and its scores for them."""
    L, y, U, new = small_set(3)
    found = {}
    for method in ("svm", "s3vm-us", "propagation"):
        scores = induce(L, y, U, method).model.predict(new).scores
        found[f"untrained {method}"] = induce(L, y, U, method), new, scores
    table, new_table = (pd.DataFrame(files.parcels(*size)) for size in ((120, 12, 0), (40, 0, 1)))
    pipeline = make_pipeline(estimators.TableEncoder(), estimators.S3VMUS())
    pipeline.fit(table.drop(columns="label"), table["label"])
    return found | {"pipeline": (pipeline, new_table, pipeline.decision_function(new_table))}


def record(folder):
    folder.mkdir()
    models = {name: fitted(name) for name in ESTIMATORS}
    for name, model in models.items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(model, protocol=4))
    (folder / "others.pickle").write_bytes(pickle.dumps(other_objects(), protocol=4))
    files.record(folder)
    (folder / "answering.pickle").write_bytes(pickle.dumps(answering_objects(), protocol=4))
    promises = {
        "names": {name: promise(name, shown) for name, shown in documented_names().items()},
        "flags": flags(),
        "labels": {
            f"{method} {kernel} {classes}": labels(method, kernel, classes)
            for method in METHODS
            for kernel, classes in (("gaussian", 2), ("linear", 2), ("gaussian", 3))
        },
        "predictions": {name: predictions(model) for name, model in models.items()},
    }
    for part, entries in promises.items():
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        (folder / f"{part}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
