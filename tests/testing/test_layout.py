"""The engine knows no component, and no judge leans on the code that it judges."""

import ast
import sys
from dataclasses import replace

import numpy as np
import pytest

from s3vm_ref.testing import COMPONENTS, Check, CheckFailure
from s3vm_ref.testing.engine.component import Component
from s3vm_ref.testing.engine.invariants import Requirement
from s3vm_ref.testing.engine.samples import usual_kinds
from s3vm_ref.testing.engine.tiny import tiny_problem

from ..helpers import ROOT
from ..test_layers import imports, syntax

TESTING = ROOT / "s3vm_ref" / "testing"


def files(pattern):
    found = sorted(path.relative_to(ROOT) for path in TESTING.glob(pattern))
    assert found
    return found


@pytest.mark.parametrize("path", files("engine/*.py"), ids=str)
def test_the_engine_names_no_component(path):
    assert not [name for name in imports(path) if ".components" in name]
    strings = {node.value for node in ast.walk(syntax(path)) if isinstance(node, ast.Constant)}
    assert not strings & set(COMPONENTS)


@pytest.mark.parametrize("path", files("components/*/judge.py"), ids=str)
def test_no_judge_imports_the_fast_code(path):
    allowed = ("base.arrays", "textbook", "testing.engine", "testing.components")
    for name in imports(path):
        if name.startswith("s3vm_ref."):
            assert name.removeprefix("s3vm_ref.").startswith(allowed), name
            assert ".inputs." not in name


@pytest.mark.parametrize("name", COMPONENTS)
def test_a_component_has_its_judge_and_inputs_in_its_folder(name):
    folder = f"s3vm_ref.testing.components.{name.replace('-', '_')}"
    assert f"{folder}.judge" in sys.modules
    assert f"{folder}.inputs" in sys.modules


def test_a_new_component_needs_nothing_from_the_engine_but_its_contract(small):
    class Own(Requirement):
        MEAN = "The centre is the mean of the rows", "its definition"

    def judge(X, centre, precision):
        mean = X.mean(axis=0)
        Own.MEAN.require(np.allclose(centre, mean, rtol=precision.tolerance, atol=0), mean, centre)
        return True

    def on(rng, sample):
        return {"X": sample.X}

    component = Component(
        "centre",
        inputs=("X",),
        outputs=("centre",),
        shapes=lambda X, **_: {"centre": X.shape[1:]},
        reference=lambda X: X.mean(axis=0),
        judge=judge,
        non_trivial="always",
        tiny_case=lambda rng, m, extreme: {"X": tiny_problem(rng, m, extreme)[0]},
        kinds=usual_kinds(on, offset=1e6),
        case_on=on,
    )
    assert len(Check(component)(component.reference, **small).covered) == 4
    only_seeded = replace(component, tiny_case=lambda rng, m, extreme: {"X": [[0], [1]]})
    with pytest.raises(CheckFailure, match="centre breaks MEAN") as caught:
        Check(only_seeded)(lambda X: np.median(X, axis=0), **small)
    assert caught.value.case["X"].shape == (3, 1)
