from dataclasses import replace

import pytest

from s3vm_ref.testing import COMPONENTS
from s3vm_ref.testing.engine import budget, shrink


@pytest.fixture
def small(monkeypatch):
    """The options for a check that reaches every tier, at its smallest sizes."""
    monkeypatch.setitem(budget.BUDGETS, "quick", budget.Budget(60, most_rows=30))
    return {"cases": 12, "budget": "quick"}


@pytest.fixture
def unshrunk(monkeypatch):
    monkeypatch.setattr(shrink, "SHRINK_SECONDS", 0)


@pytest.fixture
def few_proven_cases(monkeypatch):
    variants = COMPONENTS["method"].variants
    for name, one in variants.items():
        monkeypatch.setitem(variants, name, replace(one, rare_cases=one.rare_cases[::20]))
