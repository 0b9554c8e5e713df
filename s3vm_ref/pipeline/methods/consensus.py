"""Consensus: TSVMs at five class ratios, guarded by their agreement and a dendrogram."""

import numpy as np

from ...base.arrays import Floats, Ints, exact, sign
from ...base.progress import Meter, Progress
from ...selection.by_consensus import ConsensusChoice, by_consensus, quorum, ratio_quantiles
from ..contract import OneVsRest, Problem
from ..guard import Account, GuardedResult, guard, guarded_method
from ..multiclass import class_scores


def run(problem: Problem) -> GuardedResult[ConsensusChoice]:
    tree, epsilon = problem.geometry.tree, problem.settings.epsilon
    f = {
        binary.positive: _tsvms(binary, progress)
        for binary, progress in problem.binaries_with_progress()
    }

    def agreed(binary: OneVsRest) -> Floats:
        """The SVM's score, drawn as far up or down as a quorum of the TSVMs is."""
        ranked = np.sort(f[binary.positive][:, len(binary.y) :], axis=0)
        enough = quorum(len(ranked))
        # That many TSVMs score a row at least `floor`, and that many at most `ceiling`.
        floor, ceiling = ranked[-enough], ranked[enough - 1]
        return problem.svm_scores[:, binary.positive].clip(floor, ceiling)

    def rule(binary: OneVsRest, y_svm: Ints, y_s3vm: Ints) -> ConsensusChoice:
        return by_consensus(y_svm, sign(f[binary.positive]), binary.y, tree, epsilon)

    return guard(problem, class_scores([agreed(binary) for binary in problem.binaries]), rule)


def _tsvms(binary: OneVsRest, progress: Progress) -> Floats:
    """5 x m: TSVM's scores at the expected class ratio, and at four that are also plausible."""
    # Shares that the caller knows are as sure as if they were counted on all the rows.
    geometry = binary.geometry
    counted = len(binary.y) if geometry.settings.class_shares is None else len(geometry.K)
    plausible = ratio_quantiles(float(binary.ratio * counted), float((1 - binary.ratio) * counted))
    ratios = [binary.ratio, *map(exact, plausible)]
    phases = Meter(progress).phases(len(ratios))
    return np.array([binary.tsvm(ratio, phase) for ratio, phase in zip(ratios, phases)])


def account(choice: ConsensusChoice) -> Account:
    if choice.credible and choice.substantial:
        case = "made a strong case, so the dendrogram only had to leave a row unopposed"
    else:
        weakness = "fit the given labels poorly" if choice.substantial else "agreed on few changes"
        case = f"{weakness}, so the dendrogram had to support a row confidently"
    sentence = f"The five TSVMs {case}: {choice.selected.sum()} of {choice.S.sum()} passed."
    return {"against": choice.against, "t": choice.t}, sentence


METHOD = guarded_method(run, account, columns=("against", "t"), sample=1000)
