"""Problems on blend and the audit."""

from random import Random

import numpy as np

from ...textbook.beyond.audit import chance_of_lead, least_lead
from ...textbook.beyond.blend import regress
from ..small_inputs import floats
from .wording import HandProblem

RISK = 0.05  # as in the audit's chapter


def evidence(random: Random) -> HandProblem | None:
    """Regress two labels with each of two kernels, and weigh the two scores by their evidence."""
    noise = random.choice([0.5, 1, 2])
    # Each kernel's three entries off the diagonal, in fifths from -0.8 to 0.8.
    entries = [[random.randint(-4, 4) / 5 for _ in range(3)] for _ in range(2)]
    kernels = [floats([1, p, q], [p, 1, r], [q, r, 1]) for p, q, r in entries]
    if np.linalg.eigvalsh(kernels).min() < 0.01:  # It is no kernel, or is nearly singular.
        return None
    if entries[0][0] == entries[1][0]:  # An equal K_01 gives equal evidence.
        return None
    Y = np.eye(2) - 1 / 2  # each class's indicator, less its mean
    models = [regress(K, Y, noise) for K in kernels]
    scores = [F[0, 0] for F, _ in models]
    weights = np.exp([log_evidence for _, log_evidence in models])
    K_01, K_20, K_21 = zip(*entries)
    return HandProblem(
        "Row 0 is of class 0, row 1 is of class 1, and row 2 is unlabeled. Both kernels below "
        f"have 1 on their diagonal. Take the noise {noise}, and add no constant.",
        {
            "What is row 2's score for class 0 under each kernel?": scores,
            "What is each kernel's evidence?": weights,
            "What is the mean of the two scores, weighted by the evidence?": np.average(
                scores, weights=weights
            ),
        },
        {"Kernel": ["first", "second"], "K_01": K_01, "K_20": K_20, "K_21": K_21},
    )


def audit(random: Random) -> HandProblem | None:
    """Decide from a few checked rows whether a method's labels may replace the SVM's."""
    # A short draw that the method nearly sweeps has a chance near the risk, above or below it.
    D, d = random.randint(12, 40), random.randint(4, 8)
    losses = random.choice([0, 0, 1])
    wins = d - losses
    W = wins + (D - d) // 2  # Half of the unchecked rows are wins, rounded down.
    chance = chance_of_lead(wins - losses, D, d, W, L=D - W)
    # Keep the method's labels if it surely leads on the rows that were not drawn.
    keep = least_lead(D, d, wins, losses, RISK) > wins - losses
    # Now and then a truth with ties decides, and trying those is too much work by hand.
    if keep != (chance < RISK):
        return None
    if abs(chance - RISK) < 0.002:  # Working to three decimals could change the verdict.
        return None
    return HandProblem(
        f"A method and the SVM differ on {D} rows, of two classes. You draw {d} of those at "
        f"random, and find that the method is right on {wins}. The risk is {RISK}.",
        {
            "What is the greatest W for which the method is no better on the other rows?": W,
            "Under that truth, what is the chance of the lead you drew, or more?": chance,
            "Whose labels do you keep?": "the method's" if keep else "the SVM's",
        },
    )
