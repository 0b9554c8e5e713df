"""A component's tiny cases, as a strategy for Hypothesis."""

import numpy as np
from hypothesis import strategies as st

from s3vm_ref.testing import COMPONENTS
from s3vm_ref.testing.engine.tiny import FEWEST_ROWS, MOST_ROWS


def tiny_cases(name, most_rows=MOST_ROWS, extreme=False, inputs="matrix"):
    component = COMPONENTS[name].taking(inputs)

    def build(m, seed):
        return component.arguments(component.tiny_case(np.random.default_rng(seed), m, extreme))

    return st.builds(build, st.integers(FEWEST_ROWS, most_rows), st.integers(0, 10**6))
