"""A problem, and how its numbers are written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class HandProblem:
    setting: str
    answers: Mapping[str, Any]  # by question; the textbook's code has worked them out
    table: Mapping[str, Any] = field(default_factory=dict)  # more of the setting, line by line


def in_words(value: Any) -> str:
    """A number to three decimals, or a list of them. A list inside a list gets brackets."""
    if isinstance(value, str):
        return value
    if np.isscalar(value):
        return f"{np.round(np.asarray(value, dtype=float), 3) + 0:g}"  # + 0 turns -0.0 into 0.0.
    entries = [in_words(entry) if np.isscalar(entry) else point(entry) for entry in value]
    return ", ".join(entries) or "none"


def point(coordinates: Any) -> str:
    return f"({in_words(coordinates)})"


def signs(labels: Any) -> list[str]:
    return [f"{label:+d}" for label in labels]
