"""The finished cells of a `reproduce` folder, so that an interrupted run can resume.

cells.jsonl has one JSON object a line: {"format": 1, "key": ..., "accuracy": {method: percent}}.
It may also have "definitions".
"""

import json
from collections import defaultdict
from pathlib import Path

from ..base.writing import naming

FORMAT = 1
# A method whose definition has changed, with the number of the present one. Only its accuracies
# are computed again.
DEFINITIONS = {"blend": 2}


class Journal:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "cells.jsonl"
        self.accuracy: dict[str, dict[str, float]] = defaultdict(dict)
        text = self.path.read_text(encoding="utf-8") if self.path.exists() else ""
        # A run that was killed may have left half a line. That cell is simply computed again.
        self._line_break = "\n" if text and not text.endswith("\n") else ""
        for line in text.splitlines():
            try:
                record = json.loads(line)
            except json.JSONDecodeError:
                continue
            if not isinstance(record, dict) or record.get("format") != FORMAT:
                raise ValueError(
                    f"{self.path} is not in format {FORMAT}: is it from a newer release?"
                )
            for method, accuracy in record["accuracy"].items():
                learner = method.split(" over ")[-1]  # "s3vm-us over blend" changes with blend.
                if record.get("definitions", {}).get(learner) == DEFINITIONS.get(learner):
                    self.accuracy[record["key"]][method] = accuracy

    def add(self, key: str, accuracy: dict[str, float]) -> None:
        self.accuracy[key] |= accuracy
        record = json.dumps(
            {"format": FORMAT, "key": key, "accuracy": accuracy, "definitions": DEFINITIONS}
        )
        with naming(self.path), self.path.open("a", encoding="utf-8") as file:
            file.write(f"{self._line_break}{record}\n")
        self._line_break = ""
