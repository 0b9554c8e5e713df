"""Consensus: TSVMs at five class ratios, guarded by their agreement and a dendrogram."""

import numpy as np

from ...base.arrays import Floats, Ints, exact, sign
from ...base.progress import Meter, Progress
from ...selection.by_consensus import ConsensusChoice, by_consensus, quorum, ratio_quantiles
from ..contract import Method, Problem, Side
from ..guard import GUARDED_SOURCES, Account, Guarded, explained_by, guard
from ..multiclass import class_scores


def run(problem: Problem) -> Guarded[ConsensusChoice]:
    tree, epsilon = problem.geometry.tree, problem.settings.epsilon
    f = {side.positive: _tsvms(side, progress) for side, progress in problem.sides_with_progress()}

    def agreed(side: Side) -> Floats:
        """The SVM's score, drawn as far up or down as a quorum of the TSVMs is."""
        ranked = np.sort(f[side.positive][:, len(side.y) :], axis=0)
        enough = quorum(len(ranked))
        # That many TSVMs score a row at least `floor`, and that many at most `ceiling`.
        floor, ceiling = ranked[-enough], ranked[enough - 1]
        return side.svm.clip(floor, ceiling)

    def rule(side: Side, y_svm: Ints, y_s3vm: Ints) -> ConsensusChoice:
        return by_consensus(y_svm, sign(f[side.positive]), side.y, tree, epsilon)

    return guard(problem, class_scores([agreed(side) for side in problem.sides]), rule)


def _tsvms(side: Side, progress: Progress) -> Floats:
    """5 x m: TSVM's scores at the expected class ratio, and at four that are also plausible."""
    # Shares that the caller knows are as sure as if they were counted on all the rows.
    counted = len(side.y if side.settings.class_shares is None else side.geometry.K)
    plausible = ratio_quantiles(float(side.ratio * counted), float((1 - side.ratio) * counted))
    ratios = [side.ratio, *map(exact, plausible)]
    phases = Meter(progress).phases(len(ratios))
    return np.array([side.tsvm(ratio, phase) for ratio, phase in zip(ratios, phases)])


def account(choice: ConsensusChoice) -> Account:
    weakness = "fit the given labels poorly" if choice.substantial else "agreed on few changes"
    case = (
        "made a strong case, so the dendrogram only had to leave a row unopposed"
        if choice.credible and choice.substantial
        else f"{weakness}, so the dendrogram had to support a row confidently"
    )
    sentence = f"The five TSVMs {case}: {choice.selected.sum()} of {choice.S.sum()} passed."
    return {"against": choice.against, "t": choice.t}, sentence


METHOD = Method(
    run,
    explained_by(account),
    sample=1000,
    columns=("s3vm", "against", "t"),
    sources=GUARDED_SOURCES,
    takes_class_weight=True,
)
