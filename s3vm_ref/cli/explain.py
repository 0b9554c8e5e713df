"""Say why each row got its label, as columns and in words. Labels here are positions in `names`."""

import numpy as np

from ..arrays import Array
from ..pipeline import Transduction
from ..selection.by_clusters import ClusterChoice
from ..selection.by_consensus import ConsensusChoice
from ..selection.by_hierarchy import HierarchyChoice
from ..selection.by_propagation import PropagationChoice
from ..selection.by_worst_case import WorstCaseChoice
from ..selection.choice import Choice


def deciding_values(result: Transduction, names: Array) -> dict[str, Array]:
    columns = {"svm": names[result.svm_labels]}
    if result.propagation:
        columns |= {f"score_{name}": F for name, F in zip(names, result.propagation.F.T)}
    if result.s3vm_labels is not None:
        columns["s3vm"] = names[result.s3vm_labels]
        # With more than two classes, a row shows the problem of the class that was proposed for it.
        for positive, choice in result.choices.items():
            rows = (result.s3vm_labels == positive) | (len(result.choices) == 1)
            for name, values in _values(choice).items():
                columns[name] = np.where(rows, values, columns.get(name, values))
    return columns


def summary(method: str, result: Transduction, names: Array) -> str:
    u, changed = len(result.labels), np.sum(result.labels != result.svm_labels)
    if u == 0:
        return "warning: every row has a label already; see --label-column and --unlabeled"
    lines = []
    if result.propagation:
        unreached = u - result.selected.sum()
        lines.append(f"No label reached {unreached} of {u} rows; such rows get the SVM's label.")
    if result.s3vm_labels is not None:
        disputed = np.sum(result.s3vm_labels != result.svm_labels)
        lines.append(f"The S3VM disputed {disputed} of the SVM's {u} labels.")
    for positive, choice in result.choices.items():
        problem = f"{names[positive]} against the rest: " if len(result.choices) > 1 else ""
        lines.append(problem + _words(choice))
    counts = ", ".join(f"{name} ({np.sum(result.labels == c)})" for c, name in enumerate(names))
    return "\n".join(
        [*lines, f"{method} changed {changed} of the SVM's labels. Predicted: {counts}."]
    )


def _values(choice: Choice) -> dict[str, Array]:
    match choice:
        case HierarchyChoice():
            return {"p": choice.p, "n": choice.n, "t": choice.t}
        case ClusterChoice():
            sums = ("lb_svm", "lb_s3vm", "cf_svm", "cf_s3vm")
            by_row = {name: getattr(choice, name)[choice.clusters] for name in sums}
            return {"cluster": choice.clusters, **by_row}
        case PropagationChoice():
            return {"h": choice.h}
        case ConsensusChoice():
            return {"against": choice.against, "t": choice.t}
        case WorstCaseChoice():
            return {"against": choice.against, "relaxed": choice.relaxed.round(4) + 0.0}
    raise TypeError(choice)


def _words(choice: Choice) -> str:
    taken = choice.selected.sum()
    match choice:
        case HierarchyChoice() if not choice.B.any():
            return "The dendrogram was confident about no disputed row, so there was no vote."
        case HierarchyChoice():
            return (
                f"The dendrogram was confident about {choice.B.sum()} of {choice.S.sum()} disputed "
                f"rows, and their vote went to the {'S3VM' if taken else 'SVM'} "
                f"(S3VM {choice.s3vm_vote}, SVM {choice.svm_vote})."
            )
        case ClusterChoice():
            trusted = len(np.unique(choice.clusters[choice.selected]))
            return f"It was trusted in {trusted} of {len(choice.lb_svm)} clusters ({taken} rows)."
        case PropagationChoice():
            return (
                f"Propagation agreed with it on {choice.c} rows, and the {taken} most confident "
                f"were taken; no label reached {np.sum(~choice.reached)} rows."
            )
        case ConsensusChoice():
            weakness = (
                "fit the given labels poorly" if choice.substantial else "agreed on few changes"
            )
            case = (
                "made a strong case, so the dendrogram only had to leave a row unopposed"
                if choice.credible and choice.substantial
                else f"{weakness}, so the dendrogram had to support a row confidently"
            )
            return f"The five TSVMs {case}: {taken} of {choice.S.sum()} passed."
        case WorstCaseChoice():
            outcome = "stands" if choice.worst_gain >= 0 else "was refused"
            return (
                f"The safest answer gains {choice.worst_gain:g} in the worst case, and {outcome}."
            )
    raise TypeError(choice)
