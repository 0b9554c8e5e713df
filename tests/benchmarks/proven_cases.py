"""Find the proven cases of the check `method`: python -m tests.benchmarks.proven_cases.

A case is proven if the SVM's labels are certain, and every local optimum of TSVM gives the
same labels. Of those that are found, each method keeps a few that show each planted bug.
"""

import argparse
import json
import math
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np

from s3vm_ref.testing.components import method as component
from s3vm_ref.testing.components.method.arguments import is_fair, parted
from s3vm_ref.testing.components.method.judge import RULES
from s3vm_ref.testing.components.method.optima import Machines
from s3vm_ref.testing.components.verdicts import EITHER
from s3vm_ref.testing.engine.invariants import Violation
from s3vm_ref.testing.engine.precision import Precision

from .planted.method.joined import BUGS, RULE_BUGS, Pair, run

FILE = Path(component.__file__).with_name("proven.jsonl")
TOLERANCE = 1.5e-3  # Half as much again as the check's, so that no proof is a near thing.
MOST_LABELINGS = 220  # A failure lists them all.
MOST_ROWS = 50  # Beyond these, S3VM-c's clusters are not known.
# Not a bug, but a case whose first labeling is no optimum. Those that show a fault in the switching
# are few among these, and are found from them.
MUST_SWITCH = "must switch"
SHOWN_BY = 5  # Each bug is to be shown by so many cases, so that its relatives are caught too.


def drawn(rng):
    """Whole numbers, in one of three shapes. Each suits one rule."""
    shape, d = rng.choice(["few rows", "copies", "a rare class"]), rng.choice([1, 2, 2, 2, 3])
    l, u, share = rng.integers(3, 26), rng.integers(2, 8), rng.uniform(0.15, 0.85)
    if shape == "a rare class":  # S3VM-p takes a row only from 10 unlabeled ones on.
        l, u = rng.integers(4, 26), rng.choice([9, 10, 10, 10, 11, 12, 15, 19, 20, 21])
        share = rng.choice([1, 2, 2, 3] if u < 13 else [1, 2]) / u
        share = rng.choice([share, 1 - share])
    y = rng.permutation(np.where(np.arange(l) < np.clip(round(share * l), 1, l - 1), 1, -1))
    truth = np.append(y, rng.choice([1, -1], u))
    centres = rng.normal(size=(2, 2, d)) * rng.choice([2, 5, 8])
    X = centres[(truth + 1) // 2, rng.integers(2, size=l + u)]
    X = (X + rng.normal(size=(l + u, d)) * rng.uniform(1, 6, d)).round()
    if shape == "copies":  # S3VM-c takes a row only if it has labeled copies.
        for row in range(l, min(l + u, l + 3)):
            X[rng.choice(np.flatnonzero(y == truth[row]), rng.integers(2, 4))] = X[row]
    spread = max(1, np.sqrt(X.var(axis=0).sum()))
    C = 10 ** rng.uniform(-1.3, 0.9)
    if rng.random() < 0.35:
        return {
            "X": X,
            "y": y,
            "kernel": "linear",
            "width": 1.0,
            "C": float(f"{C / spread**2:.1g}"),
        }
    width = float(math.ceil(spread * rng.choice([0.5, 1, 1.5, 2.5])))
    return {"X": X, "y": y, "kernel": "gaussian", "width": width, "C": float(f"{C:.1g}")}


def is_proven(machines, y_s3vm):
    if np.any(machines.svm.labels == EITHER):
        return False
    return all(np.array_equal(one.labels, y_s3vm) for one in machines.local_optima(y_s3vm * 1.0))


def shows(case, right, method, bug):
    """Whether the bug changes the labels of the case by more than a tie can."""
    if bug == MUST_SWITCH:
        start = Pair(**case, bug="never switches").tsvm[0]
        if method == "svm" or np.array_equal(start, right.tsvm[0]):
            return False
        return bool(
            Machines(**case, tolerance=TOLERANCE).with_assigned(start).pair_to_switch(start)
        )
    pair = right if bug in RULE_BUGS.get(method, ()) else Pair(**case, bug=bug)
    same_svm = pair is not right and np.array_equal(pair.y_svm, right.y_svm)
    if same_svm and (method == "svm" or np.array_equal(pair.tsvm[1], right.tsvm[1])):
        return False
    labels = run(method, pair, bug)["labels"]
    differs = not np.array_equal(labels, run(method, right, None)["labels"])
    if not differs or method not in RULES:
        return differs
    rule = RULES[method](
        Machines(**case, tolerance=TOLERANCE), {"labels": labels}, Precision(TOLERANCE)
    )
    try:
        rule(right.y_svm, right.tsvm[1])
    except Violation:
        return True
    return False


def bugs_shown(case, method, wanted):
    """The bugs that a case shows. None, unless it is proven and shows one that is wanted."""
    right, machines = Pair(**case, bug=None), Machines(**case, tolerance=TOLERANCE)
    if math.comb(machines.u, machines.positives) > MOST_LABELINGS or not is_fair(method, case):
        return []
    if np.array_equal(right.y_svm, right.tsvm[1]):
        return []
    if not any(shows(case, right, method, bug) for bug in wanted):
        return []
    if not is_proven(machines, right.tsvm[1]):
        return []
    return [bug for bug in (*BUGS[method], MUST_SWITCH) if shows(case, right, method, bug)]


def choose(found, method):
    """Again and again, the case that shows the most bugs that are still seldom shown."""
    shown, chosen = Counter(), []
    left = {i: bugs.get(method, []) for i, (_, bugs) in enumerate(found)}

    def gain(i):
        return sum(max(0, SHOWN_BY - shown[bug]) for bug in left[i])

    while gain(best := max(left, key=gain)):
        shown.update(left.pop(best))
        chosen.append(best)
    rare = {bug: shown[bug] for bug in BUGS[method] if shown[bug] < SHOWN_BY}
    print(f"{method}: {len(chosen)} cases. Shown by fewer than {SHOWN_BY}: {rare}")
    return chosen


def write(found):
    chosen = {method: choose(found, method) for method in BUGS}
    with FILE.open("w", encoding="utf-8") as file:
        for i in sorted(set().union(*chosen.values()), key=lambda i: (len(found[i][0]["X"]), i)):
            case = parted(found[i][0] | {"X": found[i][0]["X"].astype(int)})
            record = {"methods": [one for one in BUGS if i in chosen[one]], "input": case}
            print(json.dumps(record, default=np.ndarray.tolist, separators=(",", ":")), file=file)


def outpost(rng):
    """A rare class has a label far out, with an unlabeled row beside it, which S3VM-p may take."""
    l, u, rare = rng.integers(8, 22), rng.choice([10, 10, 11, 12, 15, 19, 20]), rng.choice([1, -1])
    y = np.where(np.arange(l) < rng.integers(2, 4), rare, -rare)
    X = (rng.normal(size=(l + u, 2)) * 4).round()
    X[[0, *range(l, l + rng.integers(1, 4))], 0] += rng.integers(8, 20)
    kernel, C = ("linear", 0.01) if rng.random() < 0.5 else ("gaussian", 1.0)
    return {"X": X, "y": y, "kernel": kernel, "width": 20.0, "C": C * rng.choice([0.3, 0.5, 1, 2])}


def lone_label(rng):
    """One label of its class among so many that TSVM assigns that class to no row."""
    u, rare = rng.integers(4, 14), rng.choice([1, -1])
    l = 2 * u + rng.integers(1, 6)
    X = (rng.normal(size=(l + u, 2)) * 3).round()
    X[0, 0] += 16
    X[l:, 0] += rng.integers(rng.integers(6, 16), 18, u)
    y = np.where(np.arange(l) == 0, rare, -rare)
    return {"X": X, "y": y, "kernel": "gaussian", "width": 12.0, "C": float(rng.choice([2, 5, 9]))}


def changed(case, rng):
    """The case with a row moved, added or dropped, or with another cost or width."""
    X, y, l = case["X"].copy(), case["y"], len(case["y"])
    change = rng.choice(["move", "move", "move", "add", "add", "drop", "C", "width", "refine"])
    row = rng.integers(l) if rng.random() < 0.5 else rng.integers(l, len(X))
    step = (rng.normal(size=X.shape[1]) * rng.choice([0.3, 1, 3, 6])).round()
    if change == "refine" and abs(X).max() < 100:  # the same problem, on a finer grid
        C = case["C"] / 4 if case["kernel"] == "linear" else case["C"]
        return case | {"X": 2 * X, "width": 2 * case["width"], "C": C}
    if change in ("move", "refine"):
        X[row] += step
    elif change == "add":
        near = row if rng.random() < 0.7 else rng.integers(len(X))
        X = np.insert(X, row, X[near] + step, axis=0)
        y = np.insert(y, row, y[row]) if row < l else y
    elif change == "drop":
        X, y = np.delete(X, row, axis=0), np.delete(y, row) if row < l else y
    else:
        return case | {str(change): float(f"{case[change] * rng.uniform(0.6, 1.6):.2g}")}
    valid = len(set(y)) == 2 and len(y) < len(X) <= MOST_ROWS
    return case | {"X": X, "y": y} if valid else case


def search(found, method, tries, rng):
    """Proven cases are rare, so most tries change one that is found, and shows rare bugs."""
    for _ in range(tries):
        shown = Counter(bug for _, bugs in found for bug in bugs.get(method, ()))
        wanted = [bug for bug in BUGS[method] if shown[bug] < 2 * SHOWN_BY]
        if not wanted:
            return
        worth = np.array([sum(shown[b] ** -1.5 for b in bugs.get(method, ())) for _, bugs in found])
        wanted = rng.permutation(wanted)[:5].tolist()
        if "never switches" in wanted and rng.random() < 0.7:
            wanted = ["never switches", MUST_SWITCH] if rng.random() < 0.1 else ["never switches"]
            worth *= 1e-3
            worth += [MUST_SWITCH in chain(*bugs.values()) for _, bugs in found]
            if shown[MUST_SWITCH] < SHOWN_BY:
                wanted = [MUST_SWITCH]
        if rng.random() < 0.2 or not worth.any():
            case = rng.choice([outpost if method == "s3vm-p" else drawn, lone_label], p=[0.8, 0.2])(
                rng
            )
        else:
            case = found[rng.choice(len(found), p=worth / worth.sum())][0]
            for _ in range(rng.integers(2, 7)):
                case = changed(case, rng)
        if bugs := bugs_shown(case, method, wanted):
            found.append((case, {method: bugs}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tries", type=int, default=8000, help="for each method")
    tries, all_found = parser.parse_args().tries, []
    for name in BUGS:
        search(all_found, name, tries, np.random.default_rng(0))
    write(all_found)
