"""Import paths of earlier releases, which stored pickles and older programs still name.

Python looks a module up in `sys.modules` before it looks for a file. So each old path gets an entry
there, which fetches a name from its new home when somebody asks for it.
"""

import sys
from pkgutil import resolve_name
from types import ModuleType

# For each old module of s3vm_ref, its names and where they are now.
NEW_HOMES = {
    "accuracy": {
        "Accuracy": "s3vm_ref.advice.interval:Interval",
        "Estimate": "s3vm_ref:Estimate",
        "estimate_accuracy": "s3vm_ref:estimate_accuracy",
    },
    "cells": {
        "CellError": "s3vm_ref.tables.values:CellError",
        "Decimals": "s3vm_ref.tables.values:Decimals",
    },
    "columns": {
        "Column": "s3vm_ref.tables.column:Column",
        "Columns": "s3vm_ref:Columns",
        "SparseColumns": "s3vm_ref.tables.sparse_columns:SparseColumns",
    },
    "cross_validation": {"LabeledKFold": "s3vm_ref.estimators:LabeledKFold"},
    "induction": {
        "Inducer": "s3vm_ref:Model",
        "Model": "s3vm_ref:Model",
        "Prediction": "s3vm_ref:Prediction",
    },
    "progress": {"Progress": "s3vm_ref.base.progress:Progress"},
    "sampling": {
        "Induction": "s3vm_ref:Induction",
        "induce": "s3vm_ref:induce",
        "_train": "s3vm_ref.model.induction:_train",  # in a pickled Induction
    },
    "saving": {"load_model": "s3vm_ref:load_model", "save_model": "s3vm_ref:save_model"},
    "suggestions": {"suggest": "s3vm_ref:suggest"},
    "validation": {
        "ConvergenceWarning": "s3vm_ref:ConvergenceWarning",
        "DoubtWarning": "s3vm_ref:DoubtWarning",
    },
}


class MovedModule(ModuleType):
    def __getattr__(self, name: str) -> object:
        new_homes = NEW_HOMES[self.__name__.removeprefix("s3vm_ref.")]
        if name not in new_homes:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return resolve_name(new_homes[name])


def keep_old_paths() -> None:
    for name in NEW_HOMES:
        module = MovedModule(f"s3vm_ref.{name}")
        sys.modules[module.__name__] = module
        setattr(sys.modules["s3vm_ref"], name, module)
