"""Problems on the SVM and TSVM."""

from random import Random

import numpy as np

from ...textbook.kernels import distances, gaussian_kernel, linear_kernel
from ...textbook.svm import score, svm
from ...textbook.tsvm import balance, tsvm
from ..small_inputs import floats, on_a_line
from .wording import HandProblem, in_words, point, signs

C = 10.0  # so high that no multiplier of these problems reaches it


def margin(random: Random) -> HandProblem:
    """Train an SVM on four rows in the plane, of which two are support vectors."""
    negative = floats(random.randint(-3, 3), random.randint(-3, 3))
    # From row 0 to row 1. Neither entry is 0, so neither entry of w is.
    across = floats(random.choice([-2, -1, 1, 2, 3]), random.randint(1, 3))
    along = floats(-across[1], across[0])
    # Rows 0 and 1 face each other across the band. Rows 2 and 3 lie further out.
    behind = [negative - across, negative + 2 * across]
    others = [row + random.choice([-1, 0, 1]) * along for row in behind]
    X, y = np.array([negative, negative + across, *others]), np.array([-1, 1, -1, 1])
    alpha, b = svm(linear_kernel(X), y, np.full(4, C))
    w = alpha * y @ X
    return HandProblem(
        f"Train the SVM on these rows, with C = {C:g}. Guess the support vectors, and prove your "
        "guess by showing that the gap is 0.",
        {
            "What are the four multipliers?": alpha,
            "What is w?": w,
            "What is b?": b,
            "What is the margin?": 1 / np.linalg.norm(w),
        },
        {"Row": range(4), "x": [point(row) for row in X], "y": signs(y)},
    )


def kernel(random: Random) -> HandProblem | None:
    """Train a Gaussian SVM on two rows, and score a third."""
    negative, positive, new = random.sample(range(10), 3)
    width = random.randint(2, 5)
    X, y = on_a_line(negative, positive), np.array([-1, 1])
    K = gaussian_kernel(distances(X, X), width)
    alpha, b = svm(K, y, np.full(2, C))
    f = score(gaussian_kernel(distances(on_a_line(new), X), width), y, alpha, b)[0]
    # Three decimals show little of a value below 0.05. The multipliers are 1 / (1 - K_01), which
    # the bound of 0.8 keeps below C / 2.
    if not 0.05 < K[0, 1] < 0.8 or abs(f) < 0.05:
        return None
    return HandProblem(
        f"On a line there is a negative at {negative} and a positive at {positive}. Train the SVM "
        f"with C = {C:g} and the Gaussian kernel of width {width}.",
        {
            "What is the kernel value of the two rows?": K[0, 1],
            "What are their multipliers?": alpha,
            f"What is the score of a new row at {new}?": f,
        },
    )


def transduction(random: Random) -> HandProblem | None:
    """Find the SVM's and TSVM's boundaries on a line, and the rows between them."""
    y = np.array(random.choice([[-1, 1], [-1, 1, 1], [-1, -1, 1]]))
    u = 6  # y's share of positives is 1/2, 2/3 or 1/3, and of so many rows that is a whole number.
    places = sorted(random.sample(range(25), len(y) + u))
    negatives = int(np.sum(y < 0))
    U = places[negatives : negatives + u]  # between the two classes
    L = [place for place in places if place not in U]
    X, l = on_a_line(*L, *U), len(y)
    K = linear_kernel(X)
    first_alpha, first_b = svm(K[:l, :l], y, np.full(l, C))
    C_positive, C_negative, positives = balance(y, u, C)
    assigned, alpha, b = tsvm(K, y, C, C_positive, C_negative, positives)
    f_svm = score(K[l:, :l], y, first_alpha, first_b)
    if np.any(abs(f_svm) < 1e-6):  # A row is on the SVM's boundary.
        return None
    return HandProblem(
        f"The labeled rows below lie on a line, with unlabeled rows at {in_words(U)}. Use the "
        f"linear kernel and C = {C:g}.",
        {
            "Where is the SVM's boundary?": -first_b / (first_alpha * y @ X[:l, 0]),
            "How many rows does TSVM assign +1?": positives,
            "What is the cost of an assigned positive?": C_positive,
            "Where is TSVM's boundary?": -b / (alpha * np.append(y, assigned) @ X[:, 0]),
            "Where are the rows on which the two disagree?": X[l:, 0][assigned * f_svm < 0],
        },
        {"Row at": L, "y": signs(y)},
    )


def certificate(random: Random) -> HandProblem | None:
    """Judge a claimed solution of the dual by its duality gap."""
    X, y = on_a_line(*sorted(random.sample(range(-3, 4), 2))), np.array([-1, 1])
    # The two multipliers are equal and below the cost 1, so the claim is feasible.
    multiplier, b = random.randint(1, 9) / 10, random.randint(-4, 4) / 2
    alpha, K = np.full(2, multiplier), linear_kernel(X)
    shortfall = 1 - y * score(K, y, alpha, b)
    slack, half_w_squared = np.maximum(0, shortfall), (alpha * y) @ K @ (alpha * y) / 2
    shares = slack - alpha * shortfall  # of the duality gap
    if np.any(abs(shortfall) > 3):  # The claim would be too plainly false.
        return None
    return HandProblem(
        f"On a line there is a negative at {X[0, 0]:g} and a positive at {X[1, 0]:g}, each with "
        f"the cost 1. A program claims that both multipliers are {multiplier}, and that b = {b:g}.",
        {
            "What is the primal of this answer?": half_w_squared + slack.sum(),
            "What is its dual?": alpha.sum() - half_w_squared,
            "What is each row's share of the gap?": shares,
            "Is the answer optimal?": "yes" if np.allclose(shares, 0) else "no",
        },
    )
