"""An audit: check a few rows drawn at random, and learn what can be promised of all the rows.

A method and a baseline have each labeled a table. A row is *disputed* if they differ on it, and
*agreed* if not. A disputed row is a *win* if the method is right, a *loss* if the baseline is, and
a *tie* if neither is. The method's *lead* is its wins less its losses.

Every promise rests on one argument. Suppose some truth for the whole table, and call it
*plausible* if it gives a draw as good as ours, or better, with a chance of at least the risk. The
real truth is implausible with a chance below the risk. So promise what holds in every
plausible truth.
"""

from math import comb, sqrt

import numpy as np


def audit(
    labels: np.ndarray, baseline: np.ndarray, rows: np.ndarray, truth: np.ndarray, risk: float
) -> tuple[bool, np.ndarray, tuple[float, float], tuple[float, float]]:
    """Whether to trust `labels`, the final labels, and intervals for their accuracy and gain.

    `rows` holds d of the D disputed rows and a of the A agreed ones, each part drawn at random,
    and `truth` has their right labels. At least one agreed row is among them.
    """
    # Step 1: count what the draw showed.
    disputed = labels != baseline
    N, D, d = len(labels), int(np.sum(disputed)), int(np.sum(disputed[rows]))
    A, a = N - D, len(rows) - d
    wins = int(np.sum(disputed[rows] & (labels[rows] == truth)))
    losses = int(np.sum(disputed[rows] & (baseline[rows] == truth)))
    agreed_right = int(np.sum(~disputed[rows] & (labels[rows] == truth)))

    # Step 2: trust the method if, in every plausible truth, it leads on the unchecked rows too.
    trusted = least_lead(D, d, wins, losses, risk) > wins - losses
    if d == D:  # No disputed row is unchecked, so the choice changes no label: name the winner.
        trusted = wins > losses
    final = labels.copy() if trusted else baseline.copy()
    final[rows] = truth

    # Step 3: bound the right rows of the chosen labels from below, and their wrong rows likewise.
    disputed_right = wins if trusted else losses
    low = fewest(A, a, agreed_right, D, d, disputed_right, risk / 2)
    high = N - fewest(A, a, a - agreed_right, D, d, d - disputed_right, risk / 2)
    corrected = len(rows) - agreed_right - disputed_right
    accuracy = (low + corrected) / N, (high + corrected) / N

    # Step 4: the gain over the baseline is the corrected rows, and the lead if the method is kept.
    low = least_lead(D, d, wins, losses, risk / 2) if trusted else 0
    high = -least_lead(D, d, losses, wins, risk / 2) if trusted else 0
    gain = (low + corrected) / N, (high + corrected) / N
    return trusted, final, accuracy, gain


def least_lead(D: int, d: int, wins: int, losses: int, risk: float) -> int:
    """The least lead of any plausible truth, which has W wins and L losses among all D rows."""
    ties = d - wins - losses
    return min(
        W - L
        for W in range(wins, D + 1)
        for L in range(losses, D - W - ties + 1)
        if chance_of_lead(wins - losses, D, d, W, L) >= risk
    )


def chance_of_lead(lead: int, D: int, d: int, W: int, L: int) -> float:
    """The share of all draws of d rows whose w wins and l losses give this lead or more."""
    draws = sum(
        comb(W, w) * comb(L, l) * comb(D - W - L, d - w - l)
        for w in range(d + 1)
        for l in range(d - w + 1)
        if w - l >= lead
    )
    return draws / comb(D, d)


def fewest(A: int, a: int, r: int, D: int, d: int, s: int, risk: float) -> int:
    """The least R + S of any plausible truth, in which R agreed and S disputed rows are right.

    Of the drawn ones, r and s were right. A draw with i and j is as good as ours if it gives as
    high an estimate, A i / a + D j / d.

    The same draw chose between two sets of labels, and the bound must hold for either. Half of the
    risk for each would do. But the two have the agreed rows in common, so we set aside the luckiest
    draws of those rows, once for both, and halve only the risk that is left.
    """
    aside = risk * share_set_aside(A, a, D, d)

    def chance(R: int, S: int) -> float:
        """Of a draw that is as good as ours, and is not set aside."""
        total = 0.0
        for j in range(d + 1):
            as_good = [i for i in range(a + 1) if (i - r) * A * max(d, 1) + (j - s) * D * a >= 0]
            enough = sum(hypergeometric(i, A, R, a) for i in as_good)
            total += hypergeometric(j, D, S, d) * max(enough - aside, 0)
        return total

    return min(
        R + S
        for R in range(r, A - (a - r) + 1)
        for S in range(s, D - (d - s) + 1)
        if chance(R, S) >= (risk - aside) / 2
    )


def share_set_aside(A: int, a: int, D: int, d: int) -> float:
    """Any share below 1 keeps the promise. More is better when the agreed rows hold the doubt."""
    # The standard error of each group's estimate, but for a common factor.
    agreed, disputed = sqrt(A * (A - a) / a), sqrt(D * (D - d) / max(d, 1))
    return 0.99 * (agreed / (agreed + disputed)) ** 2 if agreed else 0.0


def hypergeometric(hits: int, size: int, marked: int, drawn: int) -> float:
    """The chance that a draw from `size` rows holds exactly `hits` of the `marked` ones."""
    return comb(marked, hits) * comb(size - marked, drawn - hits) / comb(size, drawn)
