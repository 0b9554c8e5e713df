"""What a release promises, as plain data.

`python -m tests.releases.promises FOLDER` records it, once, when a release is made.
"""

import argparse
import dataclasses
import inspect
import json
import pickle
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import numpy as np

from s3vm_ref import Columns, estimate_accuracy, estimators, induce, transduce
from s3vm_ref.cli.arguments import build_parser
from s3vm_ref.experiments.data import load
from s3vm_ref.pipeline import METHODS

from . import files

MODULES = (
    *("", ".kernels", ".svm", ".structure", ".selection", ".scaling", ".plots", ".estimators"),
    *(".testing", ".testing.strategies", ".experiments.data", ".experiments.runner"),
    *(".textbook", ".pipeline", ".pipeline.contract"),
)
# Promised besides those modules' names: the records that functions return, and a recipe's class.
FURTHER_NAMES = (
    *("svm.separators:Separators", "svm.inductive:SVM", "svm.tsvm:TSVM", "pipeline.kernel:Kernel"),
    *("structure.lloyd:Clustering", "structure.paths:PathLengths", "pipeline.kernel:KERNELS"),
    *("structure.propagation:Propagation", "selection.by_consensus:ConsensusChoice"),
    *("selection.by_clusters:ClusterChoice", "selection.by_propagation:PropagationChoice"),
    *("selection.by_hierarchy:HierarchyChoice", "selection.by_worst_case:WorstCaseChoice"),
    "selection.by_evidence:Weighing",
)
ESTIMATORS = ("TSVM", "S3VMC", "S3VMP", "S3VMUS", "S4VM", "Consensus", "LabelPropagation", "Blend")
SMALL_TABLE = {"size": [0, 10, 1, 9], "colour": ["red", "blue", "red", "blue"]}


def public_names(module):
    """`__all__`, or else the constants, functions and classes that the module defines."""
    return getattr(module, "__all__", None) or [
        name
        for name, value in vars(module).items()
        if name[0] != "_" and (name.isupper() or getattr(value, "__module__", 0) == module.__name__)
    ]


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


def labels(method, kernel, classes):
    options = {"kernel": kernel, "C": 1, "k": 6, "eta": 0.8, "epsilon": 0.02}
    result = transduce(*small_set(classes)[:3], method, **options)
    return "".join(result.labels)


def fitted(name):
    L, y, U, _ = small_set(2)
    options = {} if name == "LabelPropagation" else {"C": 1}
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
    }


def record(folder):
    folder.mkdir()
    modules = [import_module(f"s3vm_ref{name}") for name in MODULES]
    models = {name: fitted(name) for name in ESTIMATORS}
    for name, model in models.items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(model, protocol=4))
    (folder / "others.pickle").write_bytes(pickle.dumps(other_objects(), protocol=4))
    files.record(folder)
    names = [f"{module.__name__}:{name}" for module in modules for name in public_names(module)]
    names += [f"s3vm_ref.{name}" for name in FURTHER_NAMES]
    promises = {
        "names": {name: describe(pkgutil.resolve_name(name)) for name in names},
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
