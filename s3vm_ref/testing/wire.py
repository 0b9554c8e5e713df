"""The JSON lines of requests, saved failures and test vectors. docs/protocol.md has the format."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from .component import Component
from .own_data import valid_case
from .seeded.kind import Case

FORMAT = 1


def as_line(record: object) -> bytes:
    def plain(value: object) -> object:
        return np.asarray(value).tolist() if hasattr(value, "__array__") else repr(value)

    return json.dumps(record, default=plain).encode() + b"\n"


def request(component: Component, case: Case) -> dict[str, Any]:
    form = {"inputs": "rows"} if component.made_from_rows else {}
    return {"format": FORMAT, "component": component.name, **form, "input": case}


def vector(component: Component, case: Case) -> dict[str, Any]:
    """A request together with the reference's answer."""
    return request(component, case) | {"expected": component.named(component.reference(**case))}


def case_of(component: Component, record: dict[str, Any]) -> Case:
    if record["format"] != FORMAT:
        raise ValueError(f"it has format {record['format']}, and this release reads {FORMAT}")
    if record["component"] != component.name:
        raise ValueError(f"it is for {record['component']}, not for {component.name}")
    if (inputs := record.get("inputs", "matrix")) != (
        "rows" if component.made_from_rows else "matrix"
    ):
        raise ValueError(f"it is for --inputs {inputs}")
    return valid_case(component, record["input"])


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
