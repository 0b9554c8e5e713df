"""The column `audit_key`, in which a result carries all that its audit needs.

The user may sort the file, and a spreadsheet may rewrite its numbers. So each row's facts are one
text, which moves with the row. Format 1 is

    a1-ROW-ROLE-LABEL-BASELINE-CONFIDENCE        such as  a1-17-m-2-18-8312

ROW counts from 0. ROLE is g for a given label, m for a marked row, and u for any other. LABEL is
the number of the row's class. BASELINE is that of the SVM's class plus ROW, so that a glance does
not show whether the two differ. CONFIDENCE is in ten-thousandths.

Some keys go on as a URL's query does. The first given row of each class has its `name`. Row 0 has
`rows`, `column`, `method`, `source`, and any `unlabeled` and `ignored`. It ends in a `seal`: the
CRC-32 of all the keys, in order and without it. That catches accidents, and not a forger.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode

import numpy as np

from ...base.arrays import Floats, Ints, Mask

KEY_FORMAT = 1
STEPS = 10_000  # of the confidence, which has four digits in its own column too
_KEY = re.compile(r"a1-([0-9]{1,12})-([gmu])-([0-9]+)-([0-9]+)-([0-9]+)(?:\?(\S+))?")
START_AGAIN = "go back to the file that label --audit wrote, and copy your answers into it"


@dataclass(frozen=True)
class MarkedResult:
    """A result with rows marked for an audit. Each array has an entry for every row of the file."""

    method: str
    source: str  # the word for a label in which the method differs from the SVM
    label_column: str
    unlabeled: Sequence[str]  # what else means "no label" there
    ignored: Sequence[str]  # the columns that were not read as numbers, whatever they hold
    names: Sequence[str]  # of the classes
    given: Mask
    marked: Mask
    labels: Ints  # positions in `names`
    baseline: Ints
    confidence: Floats


def write_keys(result: MarkedResult) -> list[str]:
    facts = defaultdict[int, list[tuple[str, object]]](list)
    given = np.flatnonzero(result.given)
    first_of_each_class = given[np.unique(result.labels[given], return_index=True)[1]]
    for row, name in zip(first_of_each_class.tolist(), result.names, strict=True):
        facts[row].append(("name", name))
    facts[0] += [("rows", len(result.labels)), ("column", result.label_column)]
    facts[0] += [("method", result.method), ("source", result.source)]
    facts[0] += [("unlabeled", marker) for marker in result.unlabeled]
    facts[0] += [("ignored", column) for column in result.ignored]

    rows = np.arange(len(result.labels))
    roles = np.select([result.given, result.marked], ["g", "m"], "u")
    steps = np.rint(STEPS * result.confidence).astype(int)
    fields = (rows, roles, result.labels, result.baseline + rows, steps)
    keys = [
        f"a{KEY_FORMAT}-" + "-".join(map(str, row)) for row in zip(*(f.tolist() for f in fields))
    ]
    for row, pairs in facts.items():
        keys[row] += "?" + urlencode(pairs)
    keys[0] += f"&seal={_seal(keys)}"
    return keys


def is_key(cell: str) -> bool:
    return bool(re.match(r"\s*a[0-9]+-[0-9]+-", cell))


def read_keys(cells: Sequence[str], place: Callable[[int], str]) -> MarkedResult:
    """The result, with its rows in the order of `cells`. `place` says where a row is."""
    keys = [cell.strip() for cell in cells]
    numbers, roles, queries = np.empty((len(keys), 4), dtype=np.int64), [], {}
    for i, key in enumerate(keys):
        match = _KEY.fullmatch(key)
        if not match or max(map(len, match.group(3, 4, 5))) > 12:  # They must fit in int64.
            raise ValueError(f"{place(i)} {_what_is_wrong(key)}")
        numbers[i] = match.group(1, 3, 4, 5)
        roles.append(match[2])
        if match[6]:
            queries[i] = parse_qs(match[6], keep_blank_values=True)
    rows, labels, shifted_baseline, steps = numbers.T

    order = np.argsort(rows, kind="stable")
    run = queries.get(int(order[0]), {})  # Row 0 has the facts of the whole run.
    _check_whole([keys[i] for i in order], rows[order], run, lambda i: place(int(order[i])))
    names = {labels[i]: query["name"][0] for i, query in queries.items() if "name" in query}
    return MarkedResult(
        method=run["method"][0],
        source=run["source"][0],
        label_column=run["column"][0],
        unlabeled=run.get("unlabeled", []),
        ignored=run.get("ignored", []),
        names=[names[label] for label in sorted(names)],
        given=np.array(roles) == "g",
        marked=np.array(roles) == "m",
        labels=labels,
        baseline=shifted_baseline - rows,
        confidence=steps / STEPS,
    )


def _what_is_wrong(key: str) -> str:
    if not key:
        return "has no audit_key: delete a row that was added, since the audit cannot cover it"
    if is_key(key) and not key.startswith(f"a{KEY_FORMAT}-"):
        return "has an audit_key of a later format: upgrade s3vm-ref"
    return f"has an audit_key that was changed: {START_AGAIN}"


def _check_whole(
    keys: list[str], rows: Ints, run: dict[str, list[str]], place: Callable[[int], str]
) -> None:
    """Refuse these sorted keys unless they are just those that were written."""
    twice = np.flatnonzero(rows[1:] == rows[:-1])
    if len(twice):
        raise ValueError(
            f"{place(twice[0])} and {place(twice[0] + 1)} have the audit_key of the same row: "
            "delete a row that was copied"
        )
    written = run.get("rows", [""])[0]
    if rows[0] > 0 or (written.isdecimal() and int(written) > len(keys)):
        raise ValueError(
            f"rows were deleted, or saved through a filter: only {len(keys):,} are left. "
            f"The audit needs them all, so {START_AGAIN}"
        )
    first, _, seal = keys[0].rpartition("&seal=")
    if seal != _seal([first, *keys[1:]]):
        raise ValueError(f"the column audit_key was changed, or mixes two runs: {START_AGAIN}")


def _seal(keys: Sequence[str]) -> str:
    return format(zlib.crc32("\n".join(keys).encode()), "08x")
