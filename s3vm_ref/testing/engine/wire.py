"""The JSON lines of requests, saved failures and test vectors. docs/protocol.md has the format."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ...base.arrays import Floats, dense, is_sparse
from .cases import Case
from .component import Component
from .user_cases import valid_case

FORMAT = 1


def as_line(record: object) -> bytes:
    def plain(value: object) -> object:
        is_array = hasattr(value, "__array__") or is_sparse(value)
        return dense(value).tolist() if is_array else repr(value)

    return json.dumps(record, default=plain).encode() + b"\n"


def heading(component: Component) -> dict[str, Any]:
    """What a request says of the check that it is from."""
    record: dict[str, Any] = {"format": FORMAT, "component": component.name}
    if component.variant:
        record[component.name] = component.variant  # such as "method": "tsvm"
    if component.made_from_rows:
        record["inputs"] = "rows"
    if component.claims:
        record["claims"] = sorted(component.claims)
    return record


def as_headed(component: Component, record: dict[str, Any]) -> Component:
    """The component in the form that a request's heading gives."""
    chosen = component.choosing(record.get(component.name)).taking(record.get("inputs", "matrix"))
    return chosen.claiming(**dict.fromkeys(record.get("claims", ()), True))


def request(component: Component, case: Case) -> dict[str, Any]:
    compressed = {name: _compressed(case[name]) for name in component.sparse_inputs}
    return heading(component) | {"input": case | compressed}


def _compressed(matrix: Floats) -> dict[str, Any]:
    """Compressed sparse rows, under SciPy's names."""
    rows, columns = np.nonzero(matrix)
    starts = np.searchsorted(rows, np.arange(len(matrix) + 1))
    values = matrix[rows, columns]
    return {"shape": matrix.shape, "indptr": starts, "indices": columns, "data": values}


def _expanded(value: Any) -> Any:
    """The dense matrix that `_compressed` was given. Any other value stays as it is."""
    if not isinstance(value, dict):
        return value
    matrix = np.zeros(value["shape"])
    rows = np.repeat(np.arange(len(matrix)), np.diff(value["indptr"]))
    matrix[rows, np.array(value["indices"], dtype=np.int64)] = value["data"]
    return matrix


def vector(component: Component, case: Case) -> dict[str, Any]:
    """A request together with the reference's answer."""
    return request(component, case) | {"expected": component.named(component.reference(**case))}


def case_of(component: Component, record: dict[str, Any]) -> Case:
    """The input of a saved request, which must come from a check with the same options."""
    ours = heading(component)
    if record["format"] != FORMAT:
        raise ValueError(f"it has format {record['format']}, and this release reads {FORMAT}")
    if record["component"] != component.name:
        raise ValueError(f"it is for {record['component']}, not for {component.name}")
    if record.get(component.name) != ours.get(component.name):
        raise ValueError(f"it is for --{component.name} {record[component.name]}")
    if record.get("inputs", "matrix") != ours.get("inputs", "matrix"):
        raise ValueError(f"it is for --inputs {record.get('inputs', 'matrix')}")
    if missing := sorted(set(record.get("claims", ())) - component.claims):
        raise ValueError(f"it is for --{missing[0]}")
    given = dict(record["input"])
    return valid_case(component, {name: _expanded(value) for name, value in given.items()})


def read_cases(component: Component, path: Path) -> list[tuple[Case, float | None]]:
    """Each input in a file, with the tolerance that was saved beside it."""
    cases = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if line.strip():
            try:
                record = json.loads(line)
                case = case_of(component, record)
            except (LookupError, TypeError, ValueError) as error:
                cause = f"it lacks {error}" if isinstance(error, KeyError) else error
                raise ValueError(f"{path}, line {number} cannot be replayed: {cause}") from None
            cases.append((case, record.get("tolerance")))
    if not cases:
        raise ValueError(f"{path} holds no case to replay")
    return cases
